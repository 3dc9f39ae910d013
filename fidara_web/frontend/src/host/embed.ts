// Served as /embed.js, for host pages: makes the chat's iframe, sizes it and keeps its token fresh.
import { type ChatMessage, type HostMessage, type Shell, shareTokenIn } from "./protocol";

interface EmbedOptions {
  token: string | (() => string | Promise<string>);
  shell?: Shell;
  presentation?: "centered";
  container?: Element;
  theme?: "light" | "dark";
  title?: string;
  /** Where colleague links lead. It must be a page that embeds the chat. */
  page?: string;
}

const chatUrl = new URL(".", (document.currentScript as HTMLScriptElement).src);

const FLOATING = "position:fixed;z-index:2147483000;";
const SHADOW = "0 0 0 1px #8883,0 12px 40px #0003";
const LAYOUTS = {
  inline: "display:block;width:100%;height:100%",
  bubble: `${FLOATING}bottom:20px;inset-inline-end:20px;width:56px;height:56px;border-radius:50%;box-shadow:0 4px 16px #0004`,
  screen: `${FLOATING}inset:0;width:100%;height:100%`,
  docked: `${FLOATING}top:0;inset-inline-end:0;width:440px;height:100%;box-shadow:${SHADOW}`,
  corner: `${FLOATING}bottom:20px;inset-inline-end:20px;width:440px;height:min(720px,100% - 40px);border-radius:16px;box-shadow:${SHADOW}`,
  centered: `${FLOATING}inset:0;margin:auto;width:min(840px,100% - 40px);height:min(760px,100% - 40px);border-radius:16px;box-shadow:${SHADOW},0 0 0 100vmax #0006`,
};

export function embed(options: EmbedOptions) {
  const { container, presentation, theme, shell = container ? "full" : "launcher" } = options;
  const inline = container && shell !== "launcher";
  const closable = !inline && shell !== "full";
  const phone = matchMedia("(max-width: 520px)");
  const frame = document.createElement("iframe");
  const listening = new AbortController();
  let source = options.token;
  let open = shell !== "launcher";
  let waiting: HostMessage[] | null = [];

  function layout(): keyof typeof LAYOUTS {
    if (inline) return "inline";
    if (!open) return "bubble";
    if (phone.matches || shell === "full") return "screen";
    return shell === "docked" ? "docked" : (presentation ?? "corner");
  }

  function resize() {
    frame.style.cssText = `border:0;color-scheme:normal;${LAYOUTS[layout()]}`;
  }

  function post(message: HostMessage) {
    if (waiting) waiting.push(message);
    else frame.contentWindow?.postMessage(message, chatUrl.origin);
  }

  async function handOverToken() {
    let token: string | null = null;
    try {
      token = typeof source === "string" ? source : await source();
    } finally {
      post({ fidara: "token", token });
    }
  }

  function hear(event: MessageEvent<ChatMessage>) {
    if (event.source !== frame.contentWindow || event.origin !== chatUrl.origin) return;
    const message = event.data;
    if (message.fidara === "ready") {
      const early = waiting ?? [];
      waiting = null;
      early.forEach(post);
    }
    if (message.fidara === "ready" || message.fidara === "token-needed") void handOverToken();
    if (message.fidara === "layout") {
      open = message.open;
      frame.title = options.title ?? message.title;
      resize();
    }
  }

  function openLinkedShare() {
    const share = shareTokenIn(location.href);
    if (!share) return;
    history.replaceState(history.state, "", location.pathname + location.search);
    post({ fidara: "share", share });
  }

  const page = options.page ?? location.origin + location.pathname;
  const settings = { shell, presentation, theme, page, scripted: "1", closable: closable && "1" };
  frame.src = `${chatUrl}#${new URLSearchParams(Object.entries(settings).filter(([, value]) => value) as string[][])}`;
  frame.title = options.title ?? "Chat";
  frame.allow = "clipboard-write";
  window.addEventListener("message", hear, { signal: listening.signal });
  phone.addEventListener("change", resize, { signal: listening.signal });
  window.addEventListener("hashchange", openLinkedShare, { signal: listening.signal });
  openLinkedShare();
  resize();
  (container ?? document.body).append(frame);

  return {
    frame,
    open: () => post({ fidara: "open" }),
    close: () => post({ fidara: "close" }),
    setTheme: (next: "light" | "dark" | "system") => post({ fidara: "theme", theme: next }),
    setToken(next: EmbedOptions["token"]) {
      source = next;
      void handOverToken();
    },
    destroy() {
      listening.abort();
      frame.remove();
    },
  };
}
