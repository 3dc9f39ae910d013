// The user's dashboards, and the one that stands in the chat's place.
import { batch, signal } from "@preact/signals";
import { recall, remember } from "../host/storage";
import { draft, entries, opening, ownKey } from "../state/chat";
import { me } from "../state/session";
import { boards, type Summary } from "./api";

const CHAT = "chat";

export const dashboards = signal<Summary[]>([]);
export const startPage = signal<string | null>(null);
export const shownDashboard = signal<string | null>(null);
/** The dashboard that a chat was opened from. */
export const cameFrom = signal<{ conversation: string | null; id: string; title: string } | null>(null);

export const hasDashboards = () => Boolean(me.value?.plugins.includes("watch"));

/** With null, the chat. A reload comes back to it. */
export function showDashboard(id: string | null): void {
  shownDashboard.value = id;
  remember(ownKey("dashboard"), id ?? CHAT);
}

let round = 0;

/** A failure leaves the list as it was. */
export async function loadDashboards(): Promise<void> {
  const mine = ++round;
  const list = hasDashboards() && (await boards.list().catch(() => null));
  if (!list || mine !== round) return;
  batch(() => {
    dashboards.value = list.dashboards;
    startPage.value = list.start;
  });
}

export function forgetDashboards(): void {
  [dashboards.value, startPage.value, shownDashboard.value, cameFrom.value] = [[], null, null, null];
}

/** Goes back to where this tab was. A new tab opens on the start page, unless the user has begun to chat. */
export function resumeDashboard(): void {
  const last = recall(ownKey("dashboard"));
  const chatting = entries.value.length > 0 || draft.value !== "" || opening.value !== null;
  const id = last ?? (chatting ? null : startPage.value);
  if (dashboards.value.some((each) => each.id === id)) showDashboard(id);
}

/** The same user id can come back under another tenant or role, where the open dashboard does not exist. */
export function dropForeignDashboard(): void {
  const shown = shownDashboard.value;
  if (shown && !dashboards.value.some(({ id }) => id === shown)) showDashboard(null);
}

/** False where the link is to an answer, or is dead. The chat is then shown. */
export async function showLinkedDashboard(token: string): Promise<boolean> {
  const id = hasDashboards() ? await boards.visit(token).catch(() => null) : null;
  showDashboard(id);
  return id !== null;
}
