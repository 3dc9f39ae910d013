// The chat's side of the bridge to agent.js.
import { call } from "../api/http";
import type { Answer } from "../api/types";
import { notify } from "../state/notices";
import { words } from "../words";
import type { Action, Outcome, Place, Probe, ProbeMessage, ReplyMessage } from "./protocol";

const PATIENCE_MS = 3000;

let nextId = 0;

/** Null where no script answers. Only the parent is heard, and frame-ancestors decides who that can be. */
function probe<Result>(request: Probe): Promise<Result | null> {
  if (window.parent === window) return Promise.resolve(null);
  const message: ProbeMessage = { ...request, fidara: "probe", id: nextId++ };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return new Promise((resolve) => {
    const hear = ({ source, data }: MessageEvent<ReplyMessage | null>) => {
      if (source === window.parent && data?.fidara === "probed" && data.id === message.id)
        resolve(data.result as Result);
    };
    window.addEventListener("message", hear, { signal });
    signal.addEventListener("abort", () => resolve(null));
    window.parent.postMessage(message, "*");
  });
}

/** If the reading is lost, the turn stops waiting and says so itself. */
export async function deliverPage(id: string): Promise<void> {
  const places = await probe<Place[]>({ action: "read" });
  await call("POST", "/page", { body: { probe: id, places } }).catch(() => {});
}

export async function act(action: Action, place: Place): Promise<void> {
  const outcome = (await probe<Outcome>({ action, place })) ?? "silent";
  if (outcome !== "shown" && outcome !== "pressed") notify(words.guide.outcomes[outcome]);
}

/** Only for an answer that has just arrived. One that is read again from the history never presses. */
export function followPointer(pointer: Answer["pointer"]): void {
  const [first] = pointer?.places ?? [];
  if (first) void act(pointer?.press ? "press" : "show", first);
}
