import {
  Download,
  Ellipsis,
  FileSpreadsheet,
  FileText,
  Link,
  ListX,
  Pencil,
  RotateCw,
  Trash2,
  Users,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { save as saveFile } from "../chat/download";
import { ShareDialog } from "../chat/ShareDialog";
import { IconButton } from "../controls/buttons";
import { FormDialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { Menu } from "../controls/Menu";
import { directionOf } from "../i18n";
import { libraryChanged } from "../state/library";
import { attempt, notify, toast } from "../state/notices";
import { me } from "../state/session";
import { ScheduleButton } from "../watch/entries";
import { words } from "../words";
import { boards } from "./api";
import { LONGEST_TITLE } from "./PinDialog";
import { PublishDialog } from "./PublishDialog";
import { loadDashboards, showDashboard } from "./state";
import type { Board } from "./useDashboard";
import { text as all } from "./words";

const text = all.actions;

/** The title, and what can be done with the dashboard as a whole. */
export function Heading({ board }: { board: Board }) {
  const { id, title, origin, can_edit, tiles } = board.dashboard;
  const [dialog, setDialog] = useState<"rename" | "publish" | "delete" | { token: string } | null>(null);
  const close = () => setDialog(null);

  const exportAs = (format: "pdf" | "xlsx") => () =>
    attempt(async () => {
      notify(text.exporting);
      await saveFile(await boards.export(id, board.controls, format), `dashboard.${format}`);
      toast.value = "";
    });

  const share = () =>
    attempt(async () => {
      setDialog(await boards.share(id));
      libraryChanged();
    });

  async function remove() {
    await boards.remove(id);
    await loadDashboards();
    libraryChanged();
    showDashboard(null);
  }

  const options = [
    can_edit && { label: text.rename, icon: Pencil, act: () => setDialog("rename") },
    can_edit && me.value?.is_admin && { label: text.publish, icon: Users, act: () => setDialog("publish") },
    can_edit && { label: text.delete, icon: Trash2, act: () => setDialog("delete") },
    origin === "link" && { label: text.forget, icon: ListX, act: () => attempt(remove) },
  ].filter((item) => typeof item === "object");

  return (
    <header class="board-heading">
      <hgroup>
        <h2 dir={directionOf(title)}>{title}</h2>
        {origin !== "own" && <p class="badge">{all.origins[origin]}</p>}
      </hgroup>
      <div class="board-actions">
        <IconButton icon={RotateCw} label={text.refresh} onClick={board.refresh} />
        {tiles.length > 0 && <ScheduleButton subject={{ dashboard_id: id }} />}
        {can_edit && <IconButton icon={Link} label={text.share} onClick={share} />}
        {tiles.length > 0 && (
          <Menu
            icon={Download}
            label={text.export}
            items={[
              { label: words.actions.formats.pdf, icon: FileText, act: exportAs("pdf") },
              { label: words.actions.formats.xlsx, icon: FileSpreadsheet, act: exportAs("xlsx") },
            ]}
          />
        )}
        {options.length > 0 && <Menu icon={Ellipsis} label={text.more} items={options} />}
      </div>

      {dialog === "rename" && (
        <FormDialog
          title={text.rename}
          onClose={close}
          onSubmit={(read) => board.save(() => boards.change(id, { title: read("title") }))}
        >
          <TextField label={all.name} name="title" initial={title} maxLength={LONGEST_TITLE} required />
        </FormDialog>
      )}
      {dialog === "publish" && <PublishDialog board={board} onClose={close} />}
      {dialog === "delete" && (
        <FormDialog title={text.delete} action={words.delete} danger onClose={close} onSubmit={remove}>
          <p>{text.deleteWarning(title)}</p>
        </FormDialog>
      )}
      {dialog && typeof dialog === "object" && (
        <ShareDialog token={dialog.token} title={text.share} hint={text.shareHint} onClose={close} />
      )}
    </header>
  );
}
