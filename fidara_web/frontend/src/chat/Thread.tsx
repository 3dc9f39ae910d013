import { Check, LoaderCircle } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Me } from "../api/types";
import { Button } from "../controls/buttons";
import { Contained, Notice, Skeleton } from "../controls/states";
import { directionOf } from "../i18n";
import {
  conversationId,
  type Entry,
  entries,
  hasEarlier,
  openChat,
  opening,
  showEarlier,
} from "../state/chat";
import { attempt } from "../state/notices";
import { rerun } from "../state/turns";
import { words } from "../words";
import { Composer } from "./Composer";
import { Reply } from "./Reply";
import { Welcome } from "./Welcome";

function Steps({ steps }: { steps: string[] }) {
  const shown = steps.length ? steps : [words.turn.working];
  return (
    <ol class="steps">
      {shown.map((step, index) => (
        <li key={index}>
          {index === shown.length - 1 ? <LoaderCircle aria-hidden class="spinner" /> : <Check aria-hidden />}
          <bdi dir={directionOf(step)}>{step}</bdi>
        </li>
      ))}
    </ol>
  );
}

function Outcome({ entry, latest }: { entry: Entry; latest: boolean }) {
  const { id, state, answer, failure, question } = entry;
  if (state === "pending") return <Steps steps={entry.steps} />;
  if (state === "failed" && failure) {
    return (
      <Notice
        tone={failure.text === words.turn.stopped ? "info" : "error"}
        text={failure.text}
        onAct={failure.retry}
      />
    );
  }
  if (state === "withheld" && id) {
    return (
      <Notice
        tone="locked"
        title={words.turn.withheldTitle}
        text={words.turn.withheld}
        action={words.actions.rerun}
        onAct={() => rerun(id, question)}
      />
    );
  }
  return answer && <Reply entry={entry} answer={answer} latest={latest} />;
}

export function Thread({ user }: { user: Me }) {
  const scroller = useRef<HTMLDivElement>(null);
  const all = entries.value;
  const latest = all.at(-1);
  const [id, problem] = [conversationId.value, opening.value?.problem];

  // Each new question goes to the top, and its answer grows below it. scrollIntoView would move the host page too.
  useLayoutEffect(() => {
    const turn = latest?.key && scroller.current?.querySelector<HTMLElement>(".turn:last-child");
    scroller.current?.scrollTo({ top: turn ? turn.offsetTop : 0 });
  }, [latest?.key]);

  // Earlier messages go in above, and the one that was first stays where it is.
  const anchor = useRef<{ turn: HTMLElement; top: number } | null>(null);
  useLayoutEffect(() => {
    const kept = anchor.current;
    anchor.current = null;
    if (!kept?.turn.isConnected) return;
    scroller.current?.scrollBy({ top: kept.turn.getBoundingClientRect().top - kept.top });
    scroller.current?.focus({ preventScroll: true });
  }, [all[0]?.key]);

  function loadEarlier() {
    const turn = scroller.current?.querySelector<HTMLElement>(".turn");
    anchor.current = turn ? { turn, top: turn.getBoundingClientRect().top } : null;
    void attempt(showEarlier);
  }

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="thread" ref={scroller} tabIndex={0} aria-label={words.turn.conversation}>
        {opening.value && (
          <div class="turn">
            {problem && id ? (
              <Notice tone="error" text={problem} onAct={() => openChat(id)} alert />
            ) : (
              <Skeleton />
            )}
          </div>
        )}
        {!opening.value && !latest && <Welcome user={user} />}
        {hasEarlier.value && (
          <div class="earlier">
            <Button tone="quiet" onClick={loadEarlier}>
              {words.turn.earlier}
            </Button>
          </div>
        )}
        {all.map((entry) => (
          <article key={entry.key} class="turn" aria-busy={entry.state === "pending"}>
            <p class="question" dir={directionOf(entry.question)}>
              {entry.question}
            </p>
            <Contained>
              <Outcome entry={entry} latest={entry === latest} />
            </Contained>
          </article>
        ))}
      </section>
      <Composer limit={user.max_message_characters} />
    </>
  );
}
