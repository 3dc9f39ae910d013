import { CircleAlert, EyeOff, Info, Lock, RotateCw, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { problemOf } from "../api/http";
import type { Order, Part, Row } from "../api/types";
import { Button } from "../controls/buttons";
import { Contained, Empty, Skeleton } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { SEPARATOR, splitReading } from "../format/reading";
import { Sheet } from "../format/sheet";
import { directionOf } from "../i18n";
import { ResultBody, type View, viewsOf } from "../results/Result";
import { locale } from "../state/session";
import { words } from "../words";
import { type Tile, type TileResult, tiles } from "./api";
import { rowsThatFit } from "./layout";
import { sortedRows } from "./sorting";
import { TileMenu } from "./TileMenu";
import { type Click, tileInChat } from "./toChat";
import type { Board } from "./useDashboard";
import { text } from "./words";

/** A chart or a pivot of only the first rows would add up wrongly. */
const viewsIn = (part: Part): View[] => (part.rows.length < part.row_count ? ["table"] : viewsOf(part));

interface BodyProps {
  part: Part;
  view?: View;
  height: number;
  onDrill: (row: Row, label: string) => void;
}

/** A long list has only its first rows here. Sorting those would not give the list's highest or lowest. */
function Body({ part: whole, view, height, onDrill }: BodyProps) {
  const language = locale.value;
  const part = useMemo(() => ({ ...whole, row_count: whole.rows.length }), [whole]);
  const sheet = useMemo(() => new Sheet(part.columns, language), [part, language]);
  const rows = (order: Order | null) => sortedRows(part, order, language);
  return (
    <>
      <ResultBody
        part={part}
        sheet={sheet}
        at={{ message: "", part: 0, rows }}
        view={view ?? viewsIn(whole)[0]}
        pageRows={rowsThatFit(height, part)}
        fixedOrder={part.row_count < whole.row_count || !whole.complete}
        onDrill={
          part.component.drillable
            ? (row, label, order = null) => onDrill(rows(order)[row] ?? [], label)
            : undefined
        }
      />
      {part.row_count < whole.row_count && (
        <p class="shortfall">{text.tile.firstRows(part.row_count, whole.row_count)}</p>
      )}
    </>
  );
}

/** All that bears on how its figures are to be read. */
function Notes({ result: { unfit, parts } }: { result: TileResult }) {
  const cut = parts.filter((part) => !part.complete).map((part) => words.result.incomplete(part.row_count));
  const kinds = [
    { Icon: TriangleAlert, look: "warning", notes: [...unfit, ...cut] },
    { Icon: EyeOff, look: undefined, notes: parts.flatMap((part) => part.access_notes) },
    { Icon: Info, look: undefined, notes: parts.flatMap((part) => part.notes) },
  ];
  return (
    <ul class="tile-notes">
      {kinds.flatMap(({ Icon, look, notes }) =>
        [...new Set(notes)].map((note) => (
          <li key={note} class={look}>
            <Icon aria-hidden />
            <span dir={directionOf(note)}>{note}</span>
          </li>
        )),
      )}
    </ul>
  );
}

function Failure({ reason, retry }: { reason: string; retry?: () => void }) {
  return (
    <Empty icon={retry ? CircleAlert : Lock} text={reason}>
      {retry && (
        <Button tone="quiet" icon={RotateCw} onClick={retry}>
          {words.retry}
        </Button>
      )}
    </Empty>
  );
}

interface TileProps {
  board: Board;
  tile: Tile;
  place: number;
  handles?: (title: string) => ComponentChildren;
  onMove: (position: number) => void;
}

/** Each tile loads by itself, so a slow or broken one holds up no other. */
export function TileCard({ board, tile, place, handles, onMove }: TileProps) {
  const { dashboard, controls } = board;
  const inForce = [controls.period, controls.filters?.filter(({ values }) => values?.length)];
  const loaded = useLoad(
    async () => ({ ...(await tiles.open(dashboard.id, tile.id, controls)), controls, key: Math.random() }),
    [tile.revision, inForce, board.round, locale.value],
  );
  const result = loaded.value;
  const [first] = result?.parts ?? [];
  const views = first ? viewsIn(first) : [];
  const [picked, pick] = useState<View>();
  const view = views.find((each) => each === picked) ?? views[0];
  const title = result?.title || text.tile.numbered(place + 1);
  const details = splitReading({
    reading: first?.reading ?? null,
    defaults: first?.defaults ?? [],
    filters: [],
  })
    .flat()
    .filter((each) => each && !title.split(SEPARATOR).includes(each))
    .join(SEPARATOR);
  const caption = details && (
    <p class="tile-details" dir={directionOf(details)} title={first?.reading ?? undefined}>
      {details}
    </p>
  );
  // Figures line up across a row of tiles only if nothing of varying length stands above them.
  const isFigure = first?.component.kind === "stat";
  // A click is on the figures that are shown, even while others load.
  const inChat = (click?: Click) =>
    void tileInChat(dashboard, { id: tile.id, title }, result?.controls ?? controls, click);

  function body() {
    if (loaded.error) return <Failure reason={problemOf(loaded.error)} retry={loaded.reload} />;
    if (!result) return <Skeleton />;
    if (result.status !== "success")
      return <Failure reason={result.text} retry={result.status === "error" ? loaded.reload : undefined} />;
    return result.parts.map((part, index) => (
      <Contained key={result.key + index}>
        {index > 0 && <h4 dir={directionOf(part.title)}>{part.title}</h4>}
        <Body
          part={part}
          view={index ? undefined : view}
          height={tile.height}
          onDrill={(row, label) => inChat({ part: index, row, label })}
        />
      </Contained>
    ));
  }

  return (
    <article
      class="tile"
      aria-label={title}
      aria-busy={loaded.loading}
      data-grouped={first?.columns.some(({ role }) => role !== "measure")}
    >
      <header>
        <hgroup>
          <h3 dir={directionOf(title)} class={result || loaded.error ? undefined : "unseen"}>
            {title}
          </h3>
          {!isFigure && caption}
        </hgroup>
        <TileMenu
          board={board}
          tile={tile}
          title={title}
          place={place}
          parts={result?.parts ?? []}
          views={views.filter((each) => each !== view)}
          onView={pick}
          onMove={onMove}
          onChat={() => inChat()}
        />
      </header>
      <div class="tile-body">{body()}</div>
      {isFigure && caption}
      {result && <Notes result={result} />}
      {handles?.(title)}
    </article>
  );
}
