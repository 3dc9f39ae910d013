// Lays the tiles out, and lets an editor move and resize them by pointer or by keyboard.
import { GripHorizontal } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { language } from "../i18n";
import { announcement } from "../state/notices";
import type { Tile, TileChange } from "./api";
import { arranged, COLUMNS, GAP, ROW_PITCH, sized } from "./layout";
import { TileCard } from "./TileCard";
import type { Board } from "./useDashboard";
import { text as all } from "./words";

const text = all.tile;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** A drag this near the top or the bottom scrolls the page. */
const EDGE = 48;
const SCROLL_STEP = 12;

const forward = () => (language.value.rtl ? -1 : 1);

/** Calls `onMove` as the pointer moves or the page scrolls under it. Escape cancels. */
function follow(
  start: PointerEvent,
  page: Element,
  onMove: (at: PointerEvent) => void,
  onEnd: (kept: boolean) => void,
) {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let last = start;

  function scroll() {
    if (listening.signal.aborted) return;
    const { top, bottom } = page.getBoundingClientRect();
    const way = Number(last.clientY > bottom - EDGE) - Number(last.clientY < top + EDGE);
    if (way && last !== start) {
      page.scrollBy(0, way * SCROLL_STEP);
      onMove(last);
    }
    requestAnimationFrame(scroll);
  }

  function move(event: PointerEvent) {
    last = event;
    onMove(event);
  }

  function end(event: Event) {
    if (event instanceof KeyboardEvent && event.key !== "Escape") return;
    event.stopPropagation();
    listening.abort();
    onEnd(event.type === "pointerup");
  }

  addEventListener("pointermove", move, options);
  for (const name of ["pointerup", "pointercancel", "keydown"]) addEventListener(name, end, options);
  start.preventDefault();
  scroll();
}

export function Grid({ board }: { board: Board }) {
  const { tiles, can_edit } = board.dashboard;
  const grid = useRef<HTMLOListElement>(null);
  const focused = useRef<HTMLElement | null>(null);
  const [drag, setDrag] = useState<{ id: string; change: TileChange } | null>(null);
  const shown = drag ? arranged(tiles, drag.id, drag.change) : tiles;

  // An element that is moved in the page loses the focus.
  useLayoutEffect(() => {
    focused.current?.focus();
    focused.current = null;
  }, [tiles]);

  // A tile that a message adds may be out of sight.
  const count = useRef(tiles.length);
  useLayoutEffect(() => {
    const page = grid.current?.parentElement;
    if (tiles.length > count.current) page?.scrollTo({ top: page.scrollHeight });
    count.current = tiles.length;
  }, [tiles.length]);

  function commit(tile: Tile, change: TileChange) {
    const { position, width = tile.width, height = tile.height } = change;
    if (position === tiles.indexOf(tile) || (position ?? 0) < 0 || (position ?? 0) >= tiles.length) return;
    focused.current = document.activeElement as HTMLElement;
    board.arrange(tile.id, change);
    announcement.value =
      typeof position === "number"
        ? text.moved(position + 1, tiles.length)
        : text.resized(width ?? 0, height ?? 0);
  }

  function startDrag(start: PointerEvent, tile: Tile, changeAt: (at: PointerEvent) => TileChange | null) {
    const page = grid.current?.parentElement;
    if (start.button !== 0 || !page) return;
    let change: TileChange | null = null;
    setDrag({ id: tile.id, change: {} });
    follow(
      start,
      page,
      (at) => {
        change = changeAt(at) ?? change;
        if (change) setDrag({ id: tile.id, change });
      },
      (kept) => {
        setDrag(null);
        if (kept && change) commit(tile, change);
      },
    );
  }

  function startMove(start: PointerEvent, tile: Tile) {
    let passed: Element | undefined;
    startDrag(start, tile, ({ clientX, clientY }) => {
      const cells = [...(grid.current?.children ?? [])];
      const under = cells.find((cell) => cell.contains(document.elementFromPoint(clientX, clientY)));
      // A large tile may still be under the pointer once it has made way, and must not swap back.
      if (!under || under === passed) return null;
      passed = under;
      return under.matches(".dragged") ? null : { position: cells.indexOf(under) };
    });
  }

  function startResize(start: PointerEvent, tile: Tile) {
    const box = grid.current?.getBoundingClientRect();
    if (!box) return;
    const columnPitch = (box.width + GAP) / COLUMNS;
    startDrag(start, tile, ({ clientX, clientY }) => {
      const scrolled = box.top - (grid.current?.getBoundingClientRect().top ?? 0);
      return sized(
        tile.width + (forward() * (clientX - start.clientX)) / columnPitch,
        tile.height + (clientY + scrolled - start.clientY) / ROW_PITCH,
      );
    });
  }

  const onArrow =
    (tile: Tile, changeBy: (across: number, down: number) => TileChange) => (event: KeyboardEvent) => {
      const [across, down] = ARROWS[event.key] ?? [];
      if (across === undefined || down === undefined) return;
      event.preventDefault();
      commit(tile, changeBy(across * forward(), down));
    };

  const handles = (tile: Tile, place: number) => (title: string) => (
    <>
      <button
        type="button"
        class="tile-move"
        aria-label={text.move(title)}
        title={text.move(title)}
        onPointerDown={(event) => startMove(event, tile)}
        onKeyDown={onArrow(tile, (across, down) => ({ position: place + across + down }))}
      >
        <GripHorizontal aria-hidden />
      </button>
      <button
        type="button"
        class="tile-resize"
        aria-label={text.resize(title)}
        title={text.resize(title)}
        onPointerDown={(event) => startResize(event, tile)}
        onKeyDown={onArrow(tile, (across, down) => sized(tile.width + across, tile.height + down))}
      />
    </>
  );

  return (
    <ol class={drag ? "tiles dragging" : "tiles"} ref={grid}>
      {shown.map((tile, place) => (
        <li
          key={tile.id}
          class={tile.id === drag?.id ? "dragged" : undefined}
          data-small={tile.width <= 4 && tile.height <= 2}
          data-large={tile.height > 2}
          style={{ "--columns": tile.width, "--rows": tile.height }}
        >
          <TileCard
            board={board}
            tile={tile}
            place={place}
            handles={can_edit ? handles(tile, place) : undefined}
            onMove={(position) => commit(tile, { position })}
          />
        </li>
      ))}
    </ol>
  );
}
