import { Check, LoaderCircle, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Message } from "../api/types";
import { Button } from "../controls/buttons";
import { directionOf } from "../i18n";
import { type Entry, update } from "../state/chat";
import { announcement, attempt } from "../state/notices";
import type { Job } from "./api";
import { text } from "./words";

const POLL_MS = 1000;
const ICONS = { running: LoaderCircle, done: Check, failed: X };

/** A job's steps as they happen. The chat stays free meanwhile, and the job's answer replaces this. */
export function Progress({ entry, job }: { entry: Entry; job: Job }) {
  const [offline, setOffline] = useState(false);

  function show({ state, answer }: Message) {
    update(entry.key, { state, answer });
    if (answer?.job?.state !== "running") announcement.value = answer?.text ?? "";
  }

  useEffect(() => {
    const leaving = new AbortController();
    void (async () => {
      while (!leaving.signal.aborted) {
        const message = await api.message(job.id, leaving.signal).catch(() => null);
        if (leaving.signal.aborted) return;
        setOffline(!message);
        if (message) show(message);
        await new Promise((resolve) => setTimeout(resolve, message ? POLL_MS : 5 * POLL_MS));
      }
    })();
    return () => leaving.abort();
  }, [job.id]);

  const steps: Job["steps"] = job.steps.length ? job.steps : [{ text: text.starting, state: "running" }];
  return (
    <section class="job" aria-label={text.progress}>
      <p dir={directionOf(entry.answer?.text)}>{entry.answer?.text}</p>
      <ol>
        {steps.map((step, index) => {
          const Icon = ICONS[step.state];
          return (
            <li key={index} data-state={step.state}>
              <Icon aria-hidden class={step.state === "running" ? "spinner" : undefined} />
              <span dir={directionOf(step.text)}>{step.text}</span>
              <span class="unseen">{text.states[step.state]}</span>
            </li>
          );
        })}
      </ol>
      {offline && <p class="muted">{text.offline}</p>}
      <Button onClick={() => attempt(async () => show(await api.stop(job.id)))}>{text.cancel}</Button>
    </section>
  );
}
