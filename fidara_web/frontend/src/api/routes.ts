import { createParser } from "eventsource-parser";
import { deliverPage, followPointer } from "../guide/page";
import { words } from "../words";
import { ApiError, call, send } from "./http";
import type { Answer, ExportFormat, Order, PartAddress, Preferences, Rating, Schemas, Step } from "./types";

export const MAX_PAGE_ROWS = 1000;

/** What a request that adds a message says of where it belongs. */
export interface Setting {
  conversation_id: string | null;
  timezone: string;
}

export const api = {
  me: () => call("GET", "/me"),
  setPreferences: (body: Partial<Preferences>) => call("PATCH", "/me/preferences", { body }),
  starters: async () => (await call("GET", "/suggestions")).questions,

  conversations: async (q: string, offset: number, limit: number) =>
    (await call("GET", "/conversations", { query: { q, offset, limit } })).conversations,
  conversation: (id: string, limit: number, before?: string) =>
    call("GET", "/conversations/{id}", { path: { id }, query: { limit, ...(before && { before }) } }),
  rename: (id: string, title: string) =>
    call("PATCH", "/conversations/{id}", { path: { id }, body: { title } }),
  deleteConversation: (id: string) => call("DELETE", "/conversations/{id}", { path: { id } }),

  message: (id: string, signal?: AbortSignal) => call("GET", "/messages/{id}", { path: { id }, signal }),
  stop: (id: string) => call("POST", "/messages/{id}/stop", { path: { id } }),
  async rows({ message: id, part }: PartAddress, offset: number, limit: number, order: Order | null) {
    // Large cells make a reply shorter than was asked.
    const rows: Schemas["Rows"]["rows"] = [];
    for (let next: number | null = offset; next !== null && rows.length < limit; ) {
      const query: Record<"part" | "offset" | "limit", number> = {
        part,
        offset: next,
        limit: limit - rows.length,
      };
      const page = await call("GET", "/messages/{id}/rows", { path: { id }, query: { ...query, ...order } });
      rows.push(...page.rows);
      next = page.next_offset;
    }
    return rows;
  },
  plan: async ({ message: id, part }: PartAddress) =>
    (await call("GET", "/messages/{id}/plan", { path: { id }, query: { part } })).plan,
  followUps: async (message_id: string) =>
    (await call("GET", "/messages/{message_id}/follow-ups", { path: { message_id } })).questions,
  rate: (id: string, rating: Rating | null, comment = "") =>
    call("PUT", "/messages/{id}/feedback", { path: { id }, body: { rating, comment } }),
  exportFile: ({ message: message_id, part }: PartAddress, format: ExportFormat) =>
    format === "csv"
      ? send("GET", "/export/{message_id}.csv", { path: { message_id }, query: { part } })
      : send("GET", `/export/{message_id}.${format}`, { path: { message_id } }),

  drill: (
    { message: id, part }: PartAddress,
    row: number,
    order: Order | null,
    { timezone }: Setting,
    signal: AbortSignal,
  ) =>
    call("POST", "/messages/{id}/drill", { path: { id }, body: { part, row, timezone, ...order }, signal }),
  why: (
    { message: id, part }: PartAddress,
    figure: Schemas["WhyRequest"],
    { timezone }: Setting,
    signal: AbortSignal,
  ) => call("POST", "/messages/{id}/why", { path: { id }, body: { ...figure, part, timezone }, signal }),
  lift: ({ message: id, part }: PartAddress, lift: string, { timezone }: Setting, signal: AbortSignal) =>
    call("POST", "/messages/{id}/lift", { path: { id }, body: { part, lift, timezone }, signal }),
  rerun: (id: string, { timezone }: Setting, signal: AbortSignal) =>
    call("POST", "/messages/{id}/rerun", { path: { id }, body: { timezone }, signal }),

  favorites: async () => (await call("GET", "/favorites")).favorites,
  addFavorite: (message_id: string) => call("POST", "/favorites", { body: { message_id } }),
  renameFavorite: (id: string, title: string) =>
    call("PATCH", "/favorites/{id}", { path: { id }, body: { title } }),
  deleteFavorite: (id: string) => call("DELETE", "/favorites/{id}", { path: { id } }),
  runFavorite: (id: string, body: Setting, signal: AbortSignal) =>
    call("POST", "/favorites/{id}/run", { path: { id }, body, signal }),

  shares: async () => (await call("GET", "/shares")).shares,
  addShare: (message_id: string) => call("POST", "/shares", { body: { message_id } }),
  deleteShare: (token: string) => call("DELETE", "/shares/{token}", { path: { token } }),
  openShare: (token: string, body: Setting, signal: AbortSignal) =>
    call("POST", "/shares/{token}/open", { path: { token }, body, signal }),

  verify: (question: string, message_id: string, confirm: boolean) =>
    call("POST", "/admin/verified", { body: { question, message_id, confirm, new: true } }),
};

export async function streamChat(
  body: Schemas["ChatRequest"],
  signal: AbortSignal,
  onStep: (step: Step) => void,
): Promise<Answer> {
  const response = await send("POST", "/chat/stream", { body, signal });
  let answer: Answer | undefined;
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === "step") onStep(JSON.parse(data));
      if (event === "page") void deliverPage(JSON.parse(data).probe);
      if (event === "answer") answer = JSON.parse(data);
    },
  });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }))
    .catch(() => {}); // A stream that breaks is told apart only by the lack of an answer.
  if (!answer) throw new ApiError(words.problems.unreachable, 0);
  followPointer(answer.pointer);
  return answer;
}
