// The files of the open chat, those waiting to be sent, and the one in the panel.
import { computed, effect, signal } from "@preact/signals";
import { problemOf } from "../api/http";
import type { FileTaker } from "../api/types";
import { conversationId, entries } from "../state/chat";
import { me } from "../state/session";
import { type FileLink, files, type StoredFile } from "./api";
import { text } from "./wording";

const MOST_BYTES = 50 * 2 ** 20;
/** Whether the panel fits beside the chat. Where it would cover it, it opens only when asked to. */
export const roomForPanel = matchMedia("(min-width: 900px)");

export const takers = computed(() => me.value?.file_takers ?? []);
export const waiting = signal<StoredFile[]>([]);
export const uploading = signal("");
export const uploadProblem = signal("");
export const chatFiles = signal<StoredFile[]>([]);
export const shown = signal<Pick<FileLink, "file_id" | "name"> | null>(null);
/** Goes up whenever a file may have changed on the server. */
export const revision = signal(0);

export function filesChanged(): void {
  revision.value = revision.peek() + 1;
}

/** The agent that a file of this name goes to, by the server's rule. */
export function takerOf(name: string): FileTaker | undefined {
  const listing = (extension: string) => takers.value.find((each) => each.extensions.includes(extension));
  return listing(/\.[^.]*$/.exec(name.toLowerCase())?.[0] ?? "*") ?? listing("*");
}

/** Why a file is not worth sending to the server, or "". */
function objection(file: File): string {
  if (file.size > MOST_BYTES) return text.tooLarge;
  const taker = takerOf(file.name);
  return taker && waiting.value.some(({ name }) => takerOf(name) !== taker) ? text.otherKind : "";
}

/** Gives the stored file, unless it was turned down. */
export async function attach(file: File): Promise<StoredFile | undefined> {
  uploadProblem.value = objection(file);
  if (uploadProblem.value || uploading.value) return;
  uploading.value = file.name;
  try {
    const stored = await files.upload(file);
    waiting.value = [stored, ...waiting.value];
    if (roomForPanel.matches && takerOf(stored.name)?.sheet_panel) shown.value = stored;
    return stored;
  } catch (error) {
    uploadProblem.value = problemOf(error);
    return;
  } finally {
    uploading.value = "";
  }
}

export async function remove(id: string): Promise<void> {
  await files.remove(id);
  waiting.value = waiting.value.filter(({ file_id }) => file_id !== id);
  if (shown.value?.file_id === id) shown.value = null;
  filesChanged();
}

/** The files for the message that is being sent. */
export function takeFiles(): string[] {
  const taken = waiting.value;
  waiting.value = [];
  uploadProblem.value = "";
  return taken.map(({ file_id }) => file_id);
}

const lastAboutFiles = computed(
  () => entries.value.findLast(({ answer }) => takers.value.some(({ agent }) => agent === answer?.agent))?.id,
);
effect(() => {
  if (lastAboutFiles.value) filesChanged();
});

let listed: string | null = null;
effect(() => {
  const [id, round] = [conversationId.value, revision.value];
  if (id !== listed) {
    chatFiles.value = [];
    if (listed !== null) shown.value = null;
    listed = id;
  }
  if (!id || !lastAboutFiles.value) return;
  // The list is a convenience: each answer links to its own file too.
  files.ofChat(id).then(
    (found) => {
      if (id === conversationId.peek() && round === revision.peek()) chatFiles.value = found;
    },
    () => undefined,
  );
});
