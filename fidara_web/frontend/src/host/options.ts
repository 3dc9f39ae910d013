import { SHARE_KEY, type Shell } from "./protocol";

export interface Options {
  token: string | null;
  share: string | null;
  shell: Shell;
  centered: boolean;
  theme: "light" | "dark" | null;
  /** The host's script sizes the frame and hands over tokens. */
  scripted: boolean;
  /** The panel can close to a bubble. */
  closable: boolean;
  /** The host page that colleague links point at. */
  page: string | null;
}

const USED_ONCE = ["token", "share", SHARE_KEY];

/** Reads the options from an address's fragment or query, and gives the address without those that are used once. */
export function readOptions(href: string): [Options, string] {
  const url = new URL(href);
  // A bare "+" is part of a base64 token, never a space.
  const parse = (text: string) => new URLSearchParams(text.slice(1).replaceAll("+", "%2B"));
  const [search, fragment] = [parse(url.search), parse(url.hash)];
  const read = (name: string) => fragment.get(name) || search.get(name) || null;
  const oneOf = <T extends string>(name: string, choices: T[]): T | undefined =>
    choices.find((choice) => choice === read(name));

  const shell = oneOf("shell", ["docked", "launcher"]) ?? "full";
  const options: Options = {
    token: read("token"),
    share: read("share") ?? read(SHARE_KEY),
    shell,
    centered: shell === "launcher" && read("presentation") === "centered",
    theme: oneOf<"light" | "dark">("theme", ["light", "dark"]) ?? null,
    scripted: read("scripted") === "1",
    closable: shell === "launcher" || read("closable") === "1",
    page: read("page"),
  };
  for (const name of USED_ONCE) {
    search.delete(name);
    fragment.delete(name);
  }
  url.search = String(search);
  url.hash = String(fragment);
  return [options, url.href];
}
