import { batch, computed, effect, signal } from "@preact/signals";
import { locale, me } from "../state/session";
import { type Item, type Schedule, watch } from "./api";

const LOOK_MS = 20_000;

export const available = signal(false);
export const schedules = signal<Schedule[]>([]);
export const items = signal<Item[]>([]);
export const unread = computed(() => items.value.filter((item) => item.unread).length);
/** The tab on which the inbox is open. */
export const shownTab = signal<"inbox" | "schedules" | null>(null);

let round = 0;

export async function refresh(): Promise<void> {
  const mine = ++round;
  // In this order, a run that has moved its schedule on is always in the inbox.
  const list = await watch.list();
  const delivered = await watch.inbox();
  if (mine !== round) return;
  batch(() => {
    available.value = list.available;
    schedules.value = list.schedules;
    items.value = delivered;
  });
}

export async function markRead(ids: string[]): Promise<void> {
  items.value = await watch.markRead(ids);
}

export const formatRun = (iso: string, timeZone: string): string =>
  new Date(iso).toLocaleString(locale.value, {
    weekday: "short",
    day: "numeric",
    month: "short",
    year: new Date(iso).getFullYear() === new Date().getFullYear() ? undefined : "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZone,
  });

/** The server is asked at each sign-in, and then only while a run is due. A failure leaves the mark as it was. */
export function followInbox(): void {
  const look = () => void refresh().catch(() => {});
  let owner: string | undefined;
  effect(() => {
    if (me.value?.user_id !== owner) {
      round++;
      owner = me.value?.user_id;
      [items.value, schedules.value, shownTab.value] = [[], [], null];
    }
    if (me.value?.plugins.includes("watch")) look();
  });
  setInterval(() => {
    const isDue = ({ next_run }: Schedule) => next_run && Date.parse(next_run) <= Date.now();
    if (!document.hidden && schedules.value.some(isDue)) look();
  }, LOOK_MS);
}
