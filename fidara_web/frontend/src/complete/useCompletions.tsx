import { useEffect, useId, useState } from "preact/hooks";
import { call } from "../api/http";
import { useSettled } from "../controls/useSettled";
import { draft, entries } from "../state/chat";
import { text } from "./words";

const PAUSE_MS = 160;
const LONGEST_TEXT = 200;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** How much of a question is what was typed. */
function typedLength(question: string, typed: string): number {
  const [whole, start] = [question.toLowerCase(), typed.trimStart().toLowerCase()];
  let length = 0;
  while (length < start.length && whole[length] === start[length]) length++;
  return length;
}

/**
 * Questions that complete the draft, as a list above the composer. The focus stays in the text box, and Enter
 * sends what was typed unless an arrow key has picked a question.
 */
export function useCompletions(wanted: boolean, send: (question: string) => void) {
  const id = useId();
  const typed = draft.value;
  const [open, setOpen] = useState(false);
  const [found, setFound] = useState({ q: "", questions: [] as string[] });
  const [picked, setPicked] = useState<string>();
  const asks = wanted && open && typed.trim() !== "" && typed.length <= LONGEST_TEXT && !typed.includes("\n");
  const q = useSettled(asks ? typed : "", PAUSE_MS);
  const last = entries.value.findLast(({ answer }) => answer?.columns.length || answer?.parts.length);
  const after = last?.id ?? "";

  useEffect(() => {
    if (!q) return setFound({ q, questions: [] });
    const request = new AbortController();
    call("GET", "/suggestions", { query: { q, after }, signal: request.signal }).then(
      ({ questions }) => setFound({ q, questions }),
      () => {}, // They are a nicety.
    );
    return () => request.abort();
  }, [q, after]);

  // While newer ones are on their way, those that still fit stay.
  const stillFits = (question: string) =>
    found.q === typed || typedLength(question, typed) === typed.trimStart().length;
  const questions = asks ? found.questions.filter(stillFits) : [];
  const place = picked === undefined ? -1 : questions.indexOf(picked);

  function close() {
    setOpen(false);
    setPicked(undefined);
  }

  function take(question: string) {
    close();
    send(question);
  }

  /** Whether the key was the list's. */
  function takesKey(event: KeyboardEvent): boolean {
    if (!questions.length || event.isComposing || event.shiftKey) return false;
    const [move, question, stops] = [MOVES[event.key], questions[place], questions.length + 1];
    if (move) setPicked(questions[((place + 1 + move + stops) % stops) - 1]);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && question) take(question);
    else if (event.key === "Tab" && question) {
      draft.value = `${question} `;
      setPicked(undefined);
    } else return false;
    event.preventDefault();
    event.stopPropagation();
    return true;
  }

  const list = (
    <div class="completions">
      <span class="unseen" aria-live="polite">
        {questions.length > 0 && text.count(questions.length)}
      </span>
      {questions.length > 0 && (
        <div id={id} role="listbox" aria-label={text.list}>
          {questions.map((question, at) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the text box keeps the focus, and has the keys
            <div
              key={question}
              id={`${id}-${at}`}
              role="option"
              tabIndex={-1}
              dir="auto"
              aria-selected={at === place}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => take(question)}
            >
              {question.slice(0, typedLength(question, typed))}
              <b>{question.slice(typedLength(question, typed))}</b>
            </div>
          ))}
        </div>
      )}
    </div>
  );

  return {
    list,
    takesKey,
    onTyped() {
      setOpen(true);
      setPicked(undefined);
    },
    box: {
      "aria-autocomplete": "list" as const,
      "aria-controls": questions.length ? id : undefined,
      "aria-activedescendant": place < 0 ? undefined : `${id}-${place}`,
      onBlur: close,
    },
  };
}
