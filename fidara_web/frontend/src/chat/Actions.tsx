import {
  BadgeCheck,
  Download,
  FileSpreadsheet,
  FileText,
  Link,
  RotateCw,
  Sheet,
  Star,
  ThumbsDown,
  ThumbsUp,
} from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Answer, ExportFormat, Rating } from "../api/types";
import { IconButton } from "../controls/buttons";
import { ChangeDialog } from "../controls/ChangeDialog";
import { FormDialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { Menu, type MenuItem } from "../controls/Menu";
import { PinButton } from "../dashboards/entries";
import { PublicLink } from "../research/PublicLink";
import { busy, type Entry, update } from "../state/chat";
import { addFavorite, favorites, libraryChanged, removeFavorite } from "../state/library";
import { attempt, notify } from "../state/notices";
import { me } from "../state/session";
import { rerun } from "../state/turns";
import { ScheduleButton } from "../watch/entries";
import { words } from "../words";
import { download } from "./download";
import { ShareDialog } from "./ShareDialog";

const text = words.actions;

function exportsOf({ message_id: message, parts, report }: Answer): MenuItem[] {
  const save =
    (format: ExportFormat, part = 0) =>
    () =>
      attempt(() => download({ message, part }, format));
  // A CSV file holds one table, so each part has its own.
  const tables = parts.length
    ? parts.flatMap(({ reading, columns }, part) =>
        columns.length
          ? [{ label: text.csvOf(report?.sources[part]?.label ?? reading ?? String(part + 1)), part }]
          : [],
      )
    : [{ label: text.formats.csv, part: 0 }];
  return [
    { label: text.formats.xlsx, icon: FileSpreadsheet, act: save("xlsx") },
    { label: text.formats.docx, icon: FileText, act: save("docx") },
    { label: text.formats.pdf, icon: FileText, act: save("pdf") },
    ...tables.map(({ label, part }) => ({ label, icon: Sheet, act: save("csv", part) })),
  ];
}

export function Actions({ entry, answer }: { entry: Entry; answer: Answer }) {
  const id = answer.message_id;
  const [dialog, setDialog] = useState<"feedback" | "verify" | { token: string } | null>(null);
  const working = useRef(false);
  const favorite = favorites.value.find(({ message_id }) => message_id === id);
  const close = () => setDialog(null);

  /** A double click must not save or share twice. */
  const once = (action: () => Promise<unknown>) => async () => {
    if (working.current) return;
    working.current = true;
    await attempt(action);
    working.current = false;
  };

  const rate = (rating: Rating) =>
    once(async () => {
      const feedback = entry.feedback === rating ? null : rating;
      await api.rate(id, feedback);
      update(entry.key, { feedback });
      if (feedback === "down") setDialog("feedback");
    });

  const share = once(async () => {
    setDialog(await api.addShare(id));
    libraryChanged();
  });

  return (
    <div class="actions">
      <IconButton
        icon={ThumbsUp}
        label={text.up}
        aria-pressed={entry.feedback === "up"}
        onClick={rate("up")}
      />
      <IconButton
        icon={ThumbsDown}
        label={text.down}
        aria-pressed={entry.feedback === "down"}
        onClick={rate("down")}
      />
      {answer.replayable && (
        <>
          <IconButton
            icon={Star}
            label={text.favorite}
            aria-pressed={Boolean(favorite)}
            onClick={once(() => (favorite ? removeFavorite(favorite.id) : addFavorite(id)))}
          />
          <IconButton icon={Link} label={text.share} onClick={share} />
          <PinButton answer={answer} />
          <ScheduleButton
            subject={
              answer.card?.kind === "dashboard"
                ? { dashboard_id: String(answer.card.id) }
                : { message_id: id }
            }
          />
        </>
      )}
      {answer.report && me.value?.public_shares && <PublicLink id={id} />}
      {[answer, ...answer.parts].some(({ row_count }) => row_count > 0) && (
        <Menu icon={Download} label={text.export} items={exportsOf(answer)} />
      )}
      {answer.replayable && (
        <IconButton
          icon={RotateCw}
          label={text.rerun}
          aria-disabled={busy.value}
          onClick={() => rerun(id, entry.question)}
        />
      )}
      {answer.replayable && me.value?.is_admin && (
        <IconButton icon={BadgeCheck} label={text.verify} onClick={() => setDialog("verify")} />
      )}

      {dialog === "feedback" && (
        <FormDialog
          title={text.feedbackTitle}
          action={text.sendFeedback}
          onClose={close}
          onSubmit={(read) => api.rate(id, "down", read("comment")).then(() => notify(text.thanks))}
        >
          <TextField
            label={text.comment}
            name="comment"
            hint={text.feedbackHint}
            lines={3}
            maxLength={2000}
          />
        </FormDialog>
      )}
      {dialog === "verify" && (
        <ChangeDialog
          title={text.verify}
          onClose={close}
          onSubmit={(read, confirm) =>
            api.verify(read("question"), id, confirm).then(() => notify(text.verified))
          }
        >
          <TextField
            label={words.admin.fields.question}
            name="question"
            initial={entry.question}
            hint={answer.reading ?? undefined}
            maxLength={500}
            required
          />
        </ChangeDialog>
      )}
      {dialog && typeof dialog === "object" && <ShareDialog token={dialog.token} onClose={close} />}
    </div>
  );
}
