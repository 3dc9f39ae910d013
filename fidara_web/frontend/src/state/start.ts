// Signs in with each token that arrives, and acts on what the host page says.
import { effect, signal } from "@preact/signals";
import { hasStatus, problemOf } from "../api/http";
import { api } from "../api/routes";
import { expired, token } from "../api/token";
import { dropForeignDashboard, forgetDashboards, loadDashboards, resumeDashboard } from "../dashboards/state";
import { address, takeAddress } from "../host/address";
import { listenToHost, tellHost } from "../host/bridge";
import { speak } from "../i18n/load";
import { followInbox } from "../watch/state";
import { words } from "../words";
import { conversationId, newChat, resume } from "./chat";
import { favorites, libraryChanged } from "./library";
import { attempt } from "./notices";
import { hostTheme, me } from "./session";
import { openShare } from "./turns";

export const panelOpen = signal(address.shell !== "launcher" || address.share !== null);
export const signInProblem = signal<string | null>(null);
export const awaitingToken = signal(address.scripted);

let share = address.share;
let attempts = 0;

export async function signIn(): Promise<void> {
  const mine = ++attempts;
  signInProblem.value = null;
  try {
    const user = await api.me();
    if (mine === attempts) await speak(user.locale);
    if (mine !== attempts) return;
    const samePerson = user.user_id === me.peek()?.user_id;
    if (!samePerson) {
      favorites.value = [];
      forgetDashboards();
    }
    me.value = user;
    void attempt(async () => {
      favorites.value = await api.favorites();
    });
    await Promise.all([samePerson ? dropForeignChat() : resume(), loadDashboards()]);
    if (mine !== attempts) return;
    if (samePerson) dropForeignDashboard();
    else if (!share) resumeDashboard();
    const shared = share;
    share = null;
    if (shared) await openShare(shared);
  } catch (error) {
    if (mine === attempts) signInProblem.value = problemOf(error);
  }
}

/** The same user id can come back under another tenant, where the open conversation does not exist. */
async function dropForeignChat(): Promise<void> {
  libraryChanged();
  const id = conversationId.peek();
  if (id) await api.conversation(id, 1).catch((error) => hasStatus(error, 404) && newChat());
}

export function start(): void {
  listenToHost((message) => {
    if (message.fidara === "token") {
      if (typeof message.token === "string" && message.token) token.value = message.token;
      awaitingToken.value = false;
    }
    if (message.fidara === "theme") hostTheme.value = message.theme;
    if (message.fidara === "share") {
      share = message.share;
      panelOpen.value = true;
      if (token.value) void signIn();
    }
    if (message.fidara === "open") panelOpen.value = true;
    if (message.fidara === "close" && address.closable) panelOpen.value = false;
  });
  // Setting the frame's address to a new "#token=" does not load the page again.
  window.addEventListener("hashchange", () => {
    const given = takeAddress();
    share = given.share;
    if (given.token && given.token !== token.value) token.value = given.token;
    else if (share) void signIn();
  });
  token.subscribe((value) => value && void signIn());
  // Where there is no user to go by, the browser says which language to read.
  effect(() => {
    const signedOut = expired.value || signInProblem.value || !(token.value || awaitingToken.value);
    if (signedOut && !me.value) void speak(navigator.language);
  });
  followInbox();
  tellHost({ fidara: "ready" });
  effect(() => tellHost({ fidara: "layout", open: panelOpen.value, title: words.shell.frame }));
}
