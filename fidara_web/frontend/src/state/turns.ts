// Every way of adding a message to the conversation.
import { ApiError, hasStatus } from "../api/http";
import { api, streamChat } from "../api/routes";
import type { AskOption, Favorite, Order, PartAddress, Schemas } from "../api/types";
import { showLinkedDashboard } from "../dashboards/state";
import { shareTokenIn } from "../host/protocol";
import { takeFiles } from "../sheets/state";
import { words } from "../words";
import { newChat, run } from "./chat";
import { takeAgent } from "./switches";

export function ask(message: string): Promise<void> {
  const share = shareTokenIn(message);
  if (share) return openShare(share);
  const agent = takeAgent();
  const file_ids = takeFiles();
  return run(
    message,
    (setting, signal, onStep) => streamChat({ ...setting, agent, file_ids, message }, signal, onStep),
    "typed",
  );
}

export const choose = ({ id, label }: AskOption) =>
  run(label, (setting, signal, onStep) => streamChat({ ...setting, choice: id }, signal, onStep));

export const drill = (at: PartAddress, row: number, order: Order | null, label: string) =>
  run(words.turn.drill(label), (setting, signal) => api.drill(at, row, order, setting, signal));

export const why = (at: PartAddress, figure: Omit<Schemas["WhyRequest"], "part">, label: string) =>
  run(words.turn.why(label), (setting, signal) => api.why(at, figure, setting, signal));

export const lift = (at: PartAddress, name: string, note: string) =>
  run(words.turn.lift(note), (setting, signal) => api.lift(at, name, setting, signal));

export const rerun = (id: string, question: string) =>
  run(question, (setting, signal) => api.rerun(id, setting, signal));

export function runFavorite({ id, title }: Favorite): Promise<void> {
  newChat();
  return run(title, (setting, signal) => api.runFavorite(id, setting, signal));
}

export async function openShare(token: string): Promise<void> {
  if (await showLinkedDashboard(token)) return;
  newChat();
  return run(
    words.turn.shared,
    (setting, signal) =>
      api.openShare(token, setting, signal).catch((error) => {
        throw hasStatus(error, 404) ? new ApiError(words.turn.shareGone, 404) : error;
      }),
    "link",
  );
}
