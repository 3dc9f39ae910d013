// Looks up the screen's words in the user's language. `npm run messages` gathers them for translators.
import { signal } from "@preact/signals";
import { IntlMessageFormat } from "intl-messageformat";
import { type Forms, keyOf, SENTENCES } from "./catalogue";

export interface Language {
  /** The language that is shown. It decides plurals and lists. */
  tag: string;
  /** The user's locale, which decides how numbers are written. */
  locale: string;
  rtl: boolean;
  translate(key: string, english: string | Forms): string | Forms;
}

type Values = Record<string, string | number>;

export const english: Language = { tag: "en", locale: "en", rtl: false, translate: (_, text) => text };
export const language = signal(english);

/** Keeps a name or a figure from reordering the right-to-left words around it. */
export const isolate = (text: string): string => (language.value.rtl && text ? `\u2068${text}\u2069` : text);

/** The `dir` of a sentence. On a right-to-left page, one that merely starts with a Latin name is not turned round. */
export const directionOf = (text: string | null | undefined): "rtl" | "auto" =>
  language.value.rtl && /[\p{Script=Arabic}\p{Script=Hebrew}]/u.test(text ?? "") ? "rtl" : "auto";

const formats = new Map<string, IntlMessageFormat>();

/** In a catalogue only `{name}` has a meaning, so what else ICU would read is quoted. */
function asIcu(message: string | Forms): string {
  if (typeof message === "string") return message.replaceAll("'", "''");
  const forms = Object.entries(message).map(
    ([form, text]) => `${form} {${asIcu(text).replace(/#+/g, "'$&'")}}`,
  );
  return `{_count, plural, ${forms.join(" ")}}`;
}

function fill(id: string, source: string | Forms, values: Values): string {
  const { tag, locale, translate } = language.value;
  const icu = asIcu(translate(keyOf(SENTENCES, id), source));
  const format = formats.get(tag + icu) ?? new IntlMessageFormat(icu, tag, undefined, { ignoreTag: true });
  formats.set(tag + icu, format);
  const write = (value: string | number) =>
    typeof value === "number"
      ? value.toLocaleString(locale, { numberingSystem: "latn", useGrouping: "always" })
      : isolate(value);
  const written = Object.entries(values).map(([name, value]) => [name, write(value)]);
  return format.format({ ...Object.fromEntries(written), _count: values.count }) as string;
}

/** A whole sentence with named placeholders. */
export const t = (message: string, values: Values = {}): string => fill(message, message, values);

/** A sentence whose form is picked by `count`. */
export const plural = (one: string, other: string, values: Values & { count: number }): string =>
  fill(one, { one, other }, values);

/** "a, b and c". English has no comma before "and", as on the server. */
export function list(items: string[], style: Intl.ListFormatStyle = "long"): string {
  const { tag } = language.value;
  return new Intl.ListFormat(tag.startsWith("en") ? "en-GB" : tag, { style }).format(items.map(isolate));
}

/** "a, b, c", where the language can do without its "and". */
export const series = (items: string[]): string => list(items, "narrow");

/** Gives `words` back with each text looked up as it is read, so that a change of language redraws the screen. */
export function messages<T extends object>(area: string, words: T): T {
  const shown = {};
  for (const [name, value] of Object.entries(words)) {
    const path = `${area}.${name}`;
    const found =
      typeof value === "string"
        ? { get: () => language.value.translate(keyOf(`${SENTENCES}:${path}`, value), value) }
        : { value: typeof value === "object" ? messages(path, value) : value };
    Object.defineProperty(shown, name, { enumerable: true, ...found });
  }
  return shown as T;
}
