import { ArrowUp, Square } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { expired } from "../api/token";
import { useCompletions } from "../complete/useCompletions";
import { Notice } from "../controls/states";
import { directionOf } from "../i18n";
import { AttachButton, Attachments, takesDrops } from "../sheets/Attach";
import { chatFiles, uploading, waiting } from "../sheets/state";
import { busy, draft, entries, stop } from "../state/chat";
import { me } from "../state/session";
import { activeSwitch } from "../state/switches";
import { ask } from "../state/turns";
import { words } from "../words";
import { Switches } from "./Switches";

/** Keeps the keyboard's place when the focused control goes away. A tap must not raise the phone's keyboard. */
export function focusComposer(cause?: MouseEvent): void {
  if ((cause as PointerEvent | undefined)?.pointerType === "touch") return;
  requestAnimationFrame(() => document.getElementById("question")?.focus({ preventScroll: true }));
}

export function Composer({ limit }: { limit: number }) {
  const input = useRef<HTMLTextAreaElement>(null);
  const text = draft.value.trim();
  const tooLong = [...text].length > limit;
  const running = entries.value.some(({ state }) => state === "pending");
  const prompt =
    entries.value.length && me.value?.model_set ? words.composer.followUp : words.composer.placeholder;
  const sendable = text !== "" && !tooLong && !busy.value && !uploading.value;

  useLayoutEffect(() => {
    const box = input.current;
    if (!box) return;
    box.style.height = "";
    if (box.value) box.style.height = `${box.scrollHeight}px`;
  });

  function send(question: string) {
    if (!sendable) return;
    void ask(question);
    draft.value = "";
  }

  function submit(event: Event) {
    event.preventDefault();
    send(text);
  }

  // A message for a switch's agent, or about a file, is not one that code would answer from the app.
  const completions = useCompletions(
    sendable && !activeSwitch.value && !waiting.value.length && !chatFiles.value.length,
    send,
  );

  return (
    <div class="composer" {...takesDrops}>
      {expired.value && (
        <Notice tone="locked" title={words.session.expiredTitle} text={words.session.expired} alert />
      )}
      {tooLong && <Notice tone="error" text={words.composer.tooLong(limit)} alert />}
      <Attachments />
      <form onSubmit={submit}>
        {completions.list}
        <AttachButton />
        <textarea
          id="question"
          ref={input}
          rows={1}
          dir={text ? directionOf(text) : undefined}
          enterkeyhint="send"
          aria-label={words.composer.label}
          placeholder={activeSwitch.value?.placeholder || prompt}
          {...completions.box}
          value={draft.value}
          onInput={(event) => {
            draft.value = event.currentTarget.value;
            completions.onTyped();
          }}
          onKeyDown={(event) =>
            !completions.takesKey(event) &&
            event.key === "Enter" &&
            !event.shiftKey &&
            !event.isComposing &&
            submit(event)
          }
        />
        <Switches />
        <button
          type="button"
          class="send"
          aria-label={running ? words.composer.stop : words.composer.send}
          aria-disabled={!running && !sendable}
          onClick={(event) => (running ? event.detail < 2 && stop() : submit(event))}
        >
          {running ? <Square aria-hidden class="stop" /> : <ArrowUp aria-hidden />}
        </button>
      </form>
    </div>
  );
}
