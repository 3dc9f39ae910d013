// The host app: a menu, lists, and the chat. `embedChat` is all that a real app needs of it.

const byId = (id) => document.getElementById(id);
const app = await (await fetch("/host/users")).json();
const address = new URLSearchParams(location.search);
const SIGNED_IN = "sandbox.user";
let chat;
let offset = 0;
let pageSize = 0;
let latestList;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const user = () => app.users.find((candidate) => candidate.login === byId("user").value);
const shell = () => byId("shell").value;

function currentPage() {
  const chosen = user().pages.find((page) => `#${page.table}` === location.hash);
  return chosen ?? (shell() === "full" ? undefined : user().pages[0]);
}

function embedChat() {
  chat?.destroy();
  const container = shell() === "launcher" ? undefined : byId("chat");
  chat = window.Fidara?.embed({ token: user().token, shell: shell(), container });
}

function showMenu(current) {
  const link = (title, hash, isCurrent) =>
    element("a", { href: hash, ariaCurrent: isCurrent ? "page" : null }, title);
  const items = shell() === "full" ? [link("Assistant", "#", !current)] : [];
  let group;
  for (const page of user().pages) {
    if (page.group !== group) items.push(element("p", {}, page.group));
    group = page.group;
    items.push(link(page.title, `#${page.table}`, page === current));
  }
  byId("menu").replaceChildren(...items);
}

function cell(column, value, unit = column.unit) {
  if (value === null) return "";
  if (unit) return Number(value).toLocaleString(undefined, { style: "currency", currency: unit });
  if (column.type === "integer") return value.toLocaleString();
  if (column.type.startsWith("date")) {
    return new Date(`${value.slice(0, 10)}T00:00`).toLocaleDateString(undefined, { dateStyle: "medium" });
  }
  return column.tag ? element("span", { className: `tag ${value}` }, value.replaceAll("_", " ")) : value;
}

function listTable({ columns, rows }) {
  const aligned = (column) => ({ className: ["integer", "decimal"].includes(column.type) ? "figure" : "" });
  const line = (row) =>
    columns.map((column, n) => element("td", aligned(column), cell(column, row[`value${n}`], row[`unit${n}`])));
  const headings = columns.map((column) => element("th", aligned(column), column.label));
  return element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...line(row)))),
  );
}

async function showList(page) {
  latestList?.abort();
  latestList = new AbortController();
  byId("rows").replaceChildren();
  try {
    const response = await fetch(`/host/lists/${page.table}/${offset}`, {
      headers: { Authorization: `Bearer ${user().token}` },
      signal: latestList.signal,
    });
    if (!response.ok) throw new Error(await response.text());
    const list = await response.json();
    const last = offset + list.rows.length;
    pageSize = list.page_size;
    byId("rows").replaceChildren(listTable(list));
    byId("count").textContent = last ? `${offset + 1}–${last} of ${list.total.toLocaleString()}` : "Nothing yet";
    byId("previous").disabled = offset === 0;
    byId("next").disabled = last >= list.total;
  } catch (error) {
    if (error.name !== "AbortError") byId("count").textContent = error.message;
  }
}

function showPage() {
  const page = currentPage();
  offset = 0;
  document.body.dataset.shell = shell();
  byId("title").textContent = page?.title ?? "Assistant";
  byId("list").hidden = !page;
  byId("chat").hidden = shell() === "launcher" || (shell() === "full" && Boolean(page));
  showMenu(page);
  if (page) showList(page);
}

/** Stands in for a real app's session cookie. Where storage is denied, nobody is remembered. */
function session(login) {
  try {
    if (login) localStorage.setItem(SIGNED_IN, login);
    return localStorage.getItem(SIGNED_IN);
  } catch {
    return null;
  }
}

/** A colleague link names no user, so whoever opens it signs in first. */
function signIn() {
  const button = ({ login, name, title }) => element("button", { value: login }, `${name} · ${title}`);
  const form = element("form", { method: "dialog" }, element("h2", {}, "Sign in as"), ...app.users.map(button));
  const dialog = element("dialog", { className: "sign-in", ariaLabel: "Sign in as" }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => (dialog.returnValue ? resolve(dialog.returnValue) : dialog.showModal()));
  });
}

function switched() {
  session(user().login);
  const hash = shell() === "full" && shell() !== document.body.dataset.shell ? "" : location.hash;
  history.replaceState(null, "", `?${new URLSearchParams({ user: user().login, shell: shell() })}${hash}`);
  showPage();
  embedChat();
}

function turnPage(by) {
  offset = Math.max(offset + by * pageSize, 0);
  showList(currentPage());
}

document.title = app.name;
byId("name").textContent = app.name;
byId("user").append(...app.users.map(({ login, name, title }) => new Option(`${name} · ${title}`, login)));
const known = [address.get("user"), session()].find((login) => app.users.some((each) => each.login === login));
address.set("user", known ?? (location.hash.includes("fidara-share=") ? await signIn() : app.users[0].login));
session(address.get("user"));
for (const id of ["user", "shell"]) {
  byId(id).selectedIndex = Math.max([...byId(id).options].findIndex((o) => o.value === address.get(id)), 0);
  byId(id).addEventListener("change", switched);
}
byId("previous").addEventListener("click", () => turnPage(-1));
byId("next").addEventListener("click", () => turnPage(1));
window.addEventListener("hashchange", showPage);
showPage();

const notRunning = `The chat is not running at ${app.chat_url}. Start it with "fidara serve", then reload.`;
document.head.append(
  element("script", {
    src: `${app.chat_url}/embed.js`,
    onload: embedChat,
    onerror: () => byId("chat").append(element("p", { role: "alert" }, notRunning)),
  }),
  element("script", { src: `${app.chat_url}/agent.js` }),
);
