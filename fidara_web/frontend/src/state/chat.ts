// The open conversation, and the life of one turn: sent, followed, then answered, stopped or failed.
import { batch, computed, effect, signal } from "@preact/signals";
import { hasStatus, problemOf } from "../api/http";
import { api, type Setting } from "../api/routes";
import { expired } from "../api/token";
import type { Answer, Message, Rating, Step } from "../api/types";
import { canRemember, recall, remember } from "../host/storage";
import { words } from "../words";
import { libraryChanged } from "./library";
import { announcement, attempt } from "./notices";
import { browserZone, me } from "./session";

const POLL_MS = 700;
const THREAD_PAGE = 20;
const RECENT_MS = 15 * 60_000;

/** A message on screen. It has no `id` until the server has stored it. */
export interface Entry {
  key: string;
  id: string | null;
  question: string;
  state: Message["state"] | "failed";
  answer: Answer | null;
  feedback: Rating | null;
  steps: string[];
  failure?: { text: string; retry: () => void };
}

export type Request = (
  setting: Setting,
  signal: AbortSignal,
  onStep: (step: Step) => void,
) => Promise<Answer>;

export const conversationId = signal<string | null>(null);
export const entries = signal<Entry[]>([]);
export const hasEarlier = signal(false);
export const draft = signal("");
export const opening = signal<{ problem?: string } | null>(null);
export const busy = computed(
  () => opening.value !== null || entries.value.some(({ state }) => state === "pending"),
);

/** Aborted on leaving a conversation. Its turn goes on at the server. */
let watching = new AbortController();
let nextKey = 0;

export const ownKey = (name: string) => `${name}.${me.peek()?.user_id}`;

effect(() => {
  const unsent = entries.value.findLast((entry) => entry.id === null && entry.key.startsWith("typed"));
  const [id, text] = [conversationId.value, draft.value || unsent?.question];
  if (!me.peek()) return;
  remember(ownKey("conversation"), id);
  remember(ownKey("draft"), text ?? null);
});

export function update(key: string, change: Partial<Entry>): void {
  entries.value = entries.value.map((entry) => (entry.key === key ? { ...entry, ...change } : entry));
}

function watch(): AbortSignal {
  watching.abort();
  watching = new AbortController();
  return watching.signal;
}

function settle(key: string, message: Pick<Message, "id" | "state" | "answer">): void {
  update(key, message);
  announcement.value = message.answer?.text ?? "";
  libraryChanged();
}

function fail(key: string, text: string, retry: () => void): void {
  update(key, { state: "failed", failure: { text, retry } });
  // An expired session has its own alert.
  announcement.value = expired.value ? "" : text;
}

/** Waits for a stored turn whose stream is gone. Trying again only looks again, and never asks twice. */
async function follow(key: string, id: string): Promise<void> {
  const signal = watch();
  update(key, { state: "pending" });
  try {
    let message = await api.message(id, signal);
    while (message.state === "pending") {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      message = await api.message(id, signal);
    }
    settle(key, message);
  } catch (error) {
    if (!signal.aborted) fail(key, problemOf(error), () => follow(key, id));
  }
}

/** Adds a message and runs it. The words for a link or an edit are known only once it has run. */
export async function run(
  question: string,
  request: Request,
  origin: "typed" | "click" | "link" | "edit" = "click",
): Promise<void> {
  if (busy.value) return;
  const key = `${origin}-${nextKey++}`;
  const signal = watch();
  const steps: string[] = [];
  let id: string | null = null;
  const retry = () => {
    entries.value = entries.value.filter((entry) => entry.key !== key);
    void run(question, request, origin);
  };
  const failure = { text: words.turn.stopped, retry };
  entries.value = [
    ...entries.value,
    { key, id, question, state: "pending", answer: null, feedback: null, steps, failure },
  ];

  function onStep(step: Step) {
    if (signal.aborted) return;
    if (!id) libraryChanged();
    id = step.message_id;
    steps.push(step.text);
    conversationId.value = step.conversation_id;
    announcement.value = step.text;
    update(key, { id, steps: [...steps] });
  }

  try {
    const answer = await request(
      { conversation_id: conversationId.value, timezone: browserZone },
      signal,
      onStep,
    );
    if (signal.aborted) return;
    conversationId.value = answer.conversation_id;
    settle(key, { id: answer.message_id, state: "done", answer });
    if (origin === "link" || origin === "edit")
      void attempt(async () => update(key, { question: (await api.message(answer.message_id)).question }));
  } catch (error) {
    if (signal.aborted) return;
    if (id) await follow(key, id);
    else fail(key, problemOf(error), retry);
  }
}

export async function stop(): Promise<void> {
  const entry = entries.value.findLast(({ state }) => state === "pending");
  if (!entry) return;
  const { key, id } = entry;
  if (id) return attempt(async () => settle(key, await api.stop(id)));
  watching.abort();
  update(key, { state: "failed" });
}

export function newChat(): void {
  watch();
  batch(() => {
    conversationId.value = null;
    entries.value = [];
    hasEarlier.value = false;
    opening.value = null;
  });
}

export async function openChat(id: string): Promise<void> {
  const signal = watch();
  batch(() => {
    conversationId.value = id;
    entries.value = [];
    hasEarlier.value = false;
    opening.value = {};
  });
  try {
    const { messages, has_earlier } = await api.conversation(id, THREAD_PAGE);
    if (signal.aborted) return;
    batch(() => {
      entries.value = messages.map(entryOf);
      hasEarlier.value = has_earlier;
      opening.value = null;
    });
    void followAll(messages);
  } catch (error) {
    if (signal.aborted) return;
    if (hasStatus(error, 404)) newChat();
    else opening.value = { problem: problemOf(error) };
  }
}

const entryOf = (message: Message): Entry => ({ ...message, key: message.id, steps: [] });

/** Puts the previous page of messages above those on screen. */
export async function showEarlier(): Promise<void> {
  const [id, first] = [conversationId.value, entries.value[0]?.id];
  if (!id || !first) return;
  const { messages, has_earlier } = await api.conversation(id, THREAD_PAGE, first);
  // The user has opened another chat meanwhile, or asked twice.
  if (entries.value[0]?.id !== first) return;
  batch(() => {
    entries.value = [...messages.map(entryOf), ...entries.value];
    hasEarlier.value = has_earlier;
  });
  void followAll(messages);
}

async function followAll(messages: Message[]): Promise<void> {
  for (const { id, state, conversation_id } of messages) {
    if (state === "pending" && conversationId.value === conversation_id) await follow(id, id);
  }
}

/** Brings back the conversation and the unsent text that this user had in this tab. */
export async function resume(): Promise<void> {
  const [id, text] = [recall(ownKey("conversation")), recall(ownKey("draft"))];
  newChat();
  draft.value = text ?? "";
  if (id) await openChat(id);
  else if (!canRemember()) await attempt(resumeRecent);
}

/** Without storage, the chat that was in use a moment ago is taken to be this tab's. */
async function resumeRecent(): Promise<void> {
  const { signal } = watching;
  const [newest] = await api.conversations("", 0, 1);
  if (newest && !signal.aborted && Date.now() - Date.parse(newest.updated_at) < RECENT_MS)
    await openChat(newest.id);
}

/** Takes away rows that were on screen when the user's access changed. */
export function withhold(id: string): void {
  const entry = entries.value.find((entry) => entry.id === id);
  if (entry) update(entry.key, { state: "withheld" });
}
