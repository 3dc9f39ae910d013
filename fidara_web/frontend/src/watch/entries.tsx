// The ways in: the bell under an answer, the card that a message gives, and the inbox's buttons.
import "./watch.css";
import { Bell, Inbox } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Answer } from "../api/types";
import { Button, IconButton } from "../controls/buttons";
import { Dialog } from "../controls/Dialog";
import { notify } from "../state/notices";
import { ManageButton, type Mode, ScheduleForm, type Start } from "./ScheduleForm";
import { available, items, schedules, shownTab, unread } from "./state";
import { text } from "./words";

/** `subject` is a `message_id` or a `dashboard_id`. */
export function ScheduleButton({ subject }: { subject: Start }) {
  const [open, setOpen] = useState(false);
  if (!available.value) return null;

  function created(mode: Mode) {
    setOpen(false);
    notify(text.form.created[mode]);
  }

  return (
    <>
      <IconButton icon={Bell} label={text.button} onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={text.button} onClose={() => setOpen(false)}>
          <ScheduleForm start={subject} onCreated={created} />
        </Dialog>
      )}
    </>
  );
}

export function ScheduleCard({ answer: { card, message_id } }: { answer: Answer }) {
  if (card?.kind === "schedules")
    return (
      <div>
        <ManageButton />
      </div>
    );
  if (card?.kind !== "schedule" && card?.kind !== "alert") return null;
  const start = card as Start;
  return (
    <section class="schedule-card" aria-label={text.button}>
      <ScheduleForm start={start.message_id || start.dashboard_id ? start : { ...start, message_id }} />
    </section>
  );
}

export function UnreadMark() {
  return unread.value ? (
    <span class="unread-mark" aria-hidden>
      {unread.value > 9 ? "9+" : unread.value}
    </span>
  ) : null;
}

export const withUnread = (label: string) =>
  unread.value ? text.launcherWithUnread(label, unread.value) : label;

/** It appears with the user's first schedule. */
export function InboxButton({ compact }: { compact?: boolean }) {
  if (!schedules.value.length && !items.value.length) return null;
  const label = unread.value ? text.inboxWithUnread(unread.value) : text.inbox;
  const open = () => {
    shownTab.value = items.value.length ? "inbox" : "schedules";
  };
  return (
    <span class={compact ? "inbox-button compact" : "inbox-button"}>
      {compact ? (
        <IconButton icon={Inbox} label={label} onClick={open} />
      ) : (
        <Button icon={Inbox} onClick={open}>
          <span aria-hidden>{text.inbox}</span>
          <span class="unseen">{label}</span>
        </Button>
      )}
      <UnreadMark />
    </span>
  );
}
