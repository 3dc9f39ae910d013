// What the chat and the page that frames it say to each other through postMessage.

export type Shell = "full" | "docked" | "launcher";

/** None of these holds data, so the chat sends them to its parent whatever its origin. */
export type ChatMessage =
  { fidara: "ready" } | { fidara: "token-needed" } | { fidara: "layout"; open: boolean; title: string };

export type HostMessage =
  | { fidara: "token"; token: string | null }
  | { fidara: "theme"; theme: "light" | "dark" | "system" }
  | { fidara: "share"; share: string }
  | { fidara: "open" }
  | { fidara: "close" };

/** A colleague link is the host page's address with this key in its fragment. */
export const SHARE_KEY = "fidara-share";

export function shareTokenIn(link: string): string | null {
  return new RegExp(`^\\S*[#&]${SHARE_KEY}=([\\w-]+)$`).exec(link.trim())?.[1] ?? null;
}
