import { ArrowDown, ArrowUp, Ellipsis, Info, MessageSquareText, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Part } from "../api/types";
import { Dialog, FormDialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { Menu } from "../controls/Menu";
import { directionOf } from "../i18n";
import { Provenance } from "../results/Provenance";
import { ICONS, type View } from "../results/Result";
import { attempt } from "../state/notices";
import { words } from "../words";
import { type Tile, tiles } from "./api";
import { LONGEST_TITLE } from "./PinDialog";
import type { Board } from "./useDashboard";
import { text as all } from "./words";

const text = all.tile;
const SAVED_VIEWS = ["table", "bar", "line", "area", "pie", "scatter"] as const;

interface MenuProps {
  board: Board;
  tile: Tile;
  title: string;
  place: number;
  parts: Part[];
  /** The other ways to show it. */
  views: View[];
  onView: (view: View) => void;
  onMove: (position: number) => void;
  onChat: () => void;
}

function About({ part }: { part: Part }) {
  const defaults = part.defaults.map((each) => ({ ...each, lift: null }));
  return (
    <div class="tile-about">
      <p dir={directionOf(part.reading)}>{part.reading}</p>
      <Provenance part={{ ...part, defaults }} at={{ message: "", part: 0, derived: true }} />
    </div>
  );
}

export function TileMenu({ board, tile, title, place, parts, views, onView, onMove, onChat }: MenuProps) {
  const { id, can_edit, tiles: siblings } = board.dashboard;
  const [dialog, setDialog] = useState<"about" | "rename" | "remove" | null>(null);
  const close = () => setDialog(null);

  function show(next: View) {
    onView(next);
    const view = SAVED_VIEWS.find((each) => each === next);
    if (can_edit && view) void attempt(() => board.save(() => tiles.change(id, tile.id, { view })));
  }

  const items = [
    parts.length > 0 && { label: text.inChat, icon: MessageSquareText, act: onChat },
    parts.length > 0 && { label: text.about, icon: Info, act: () => setDialog("about") },
    ...views.map((view) => ({
      label: text.showAs(words.result.view[view]),
      icon: ICONS[view],
      act: () => show(view),
    })),
    can_edit && { label: text.rename, icon: Pencil, act: () => setDialog("rename") },
    can_edit && place > 0 && { label: text.earlier, icon: ArrowUp, act: () => onMove(place - 1) },
    can_edit &&
      place < siblings.length - 1 && { label: text.later, icon: ArrowDown, act: () => onMove(place + 1) },
    can_edit && { label: text.remove, icon: Trash2, act: () => setDialog("remove") },
  ].filter((item) => item !== false);

  return (
    <>
      {items.length > 0 && <Menu icon={Ellipsis} label={text.options(title)} items={items} />}
      {dialog === "about" && (
        <Dialog title={title} onClose={close}>
          {parts.map((part, index) => (
            <About key={index} part={part} />
          ))}
        </Dialog>
      )}
      {dialog === "rename" && (
        <FormDialog
          title={text.rename}
          onClose={close}
          onSubmit={(read) => board.save(() => tiles.change(id, tile.id, { title: read("title") }))}
        >
          <TextField
            label={all.name}
            name="title"
            initial={title}
            hint={text.renameHint}
            maxLength={LONGEST_TITLE}
          />
        </FormDialog>
      )}
      {dialog === "remove" && (
        <FormDialog
          title={text.remove}
          action={text.remove}
          danger
          onClose={close}
          onSubmit={() => board.save(() => tiles.remove(id, tile.id))}
        >
          <p>{text.removeWarning(title)}</p>
        </FormDialog>
      )}
    </>
  );
}
