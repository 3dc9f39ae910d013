// From a dashboard into the chat, where a result is stored and so can be drilled into and asked about.
import { api, MAX_PAGE_ROWS } from "../api/routes";
import type { Answer, Part, Row } from "../api/types";
import { conversationId, entries, newChat, run } from "../state/chat";
import { attempt, notify } from "../state/notices";
import { ask, drill } from "../state/turns";
import { boards, type Controls, type Dashboard, tiles } from "./api";
import { cameFrom, showDashboard } from "./state";
import { text } from "./words";

/** A clicked row of one of a tile's results. */
export interface Click {
  part: number;
  row: Row;
  label: string;
}

/** Gives the new chat's answer, unless it failed or the user has moved on. */
async function begin(
  { id, title }: Dashboard,
  question: string,
  request: (signal: AbortSignal) => Promise<Answer>,
): Promise<Answer | undefined> {
  let answer: Answer | undefined;
  newChat();
  showDashboard(null);
  await run(question, async (_, signal) => {
    answer = await request(signal);
    return answer;
  });
  if (!answer || answer.conversation_id !== conversationId.value) return undefined;
  cameFrom.value = { conversation: answer.conversation_id, id, title };
  return answer;
}

/** The tile is run again, and its rows may have moved meanwhile. So a row is found by its group, not its place. */
function placeOf(row: Row, rows: Row[], { columns }: Part): number {
  return rows.findIndex((other) =>
    columns.every(({ role }, place) => role === "measure" || other[place] === row[place]),
  );
}

export async function tileInChat(
  dashboard: Dashboard,
  tile: { id: string; title: string },
  controls: Controls,
  click?: Click,
): Promise<void> {
  const answer = await begin(dashboard, tile.title, (signal) =>
    tiles.inChat(dashboard.id, tile.id, controls, signal),
  );
  if (!click || answer?.status !== "success") return;
  const [at, part] = [{ message: answer.message_id, part: click.part }, answer.parts[click.part] ?? answer];
  await attempt(async () => {
    const rows = part.rows.length < part.row_count ? await api.rows(at, 0, MAX_PAGE_ROWS, null) : part.rows;
    const place = placeOf(click.row, rows, part);
    if (place < 0) notify(text.tile.rowGone);
    else if (conversationId.value === answer.conversation_id) await drill(at, place, null, click.label);
  });
}

/** Asks with the dashboard as the chat's first answer. If that changes the dashboard, it is shown again. */
export async function askAbout(dashboard: Dashboard, controls: Controls, message: string): Promise<void> {
  const first = await begin(dashboard, dashboard.title, (signal) =>
    boards.inChat(dashboard.id, controls, signal),
  );
  if (!first) return;
  await ask(message);
  const answer = entries.value.at(-1)?.answer;
  if (answer?.conversation_id !== first.conversation_id || answer.card?.id !== dashboard.id) return;
  showDashboard(dashboard.id);
  notify(answer.text);
}
