import { signal } from "@preact/signals";
import { hasStatus, problemOf } from "../api/http";

const TOAST_MS = 4000;

export const toast = signal("");
/** Read out by screen readers, and not shown. */
export const announcement = signal("");

let timer: number | undefined;

export function notify(text: string): void {
  toast.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    toast.value = "";
  }, TOAST_MS);
}

/** Runs a small action whose failure needs no more than a toast. */
export async function attempt(action: () => Promise<unknown>, done?: string): Promise<void> {
  try {
    await action();
    if (done) notify(done);
  } catch (error) {
    if (!hasStatus(error, 401)) notify(problemOf(error)); // An expired session has its own notice.
  }
}
