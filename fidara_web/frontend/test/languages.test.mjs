// From a .po file to the words on the screen.
import { afterEach, expect, test } from "vitest";
import { directionOf, english, language, list, plural, t } from "../src/i18n";
import { speak } from "../src/i18n/load";
import { words } from "../src/words";
import { bundleOf } from "../tools/languages.mjs";

const entry = (context, id, text) => `msgctxt "${context}"\nmsgid "${id}"\nmsgstr "${text}"\n\n`;
const rows = (...forms) =>
  `msgctxt "screen"\nmsgid "{count} row"\nmsgid_plural "{count} rows"\n${forms
    .map((form, place) => `msgstr[${place}] "${form}"\n`)
    .join("")}\n`;

function use(tag, source) {
  const bundle = bundleOf(source, tag);
  language.value = { tag, locale: tag, rtl: tag === "ar", translate: (key, text) => bundle[key] ?? text };
}

afterEach(() => {
  language.value = english;
});

test("words that were imported in English follow a change of language", () => {
  const { shell } = words;
  use(
    "de",
    entry("screen:chat.shell.newChat", "New chat", "Neuer Chat") + rows("Eine Zeile", "{count} Zeilen"),
  );
  expect([shell.newChat, shell.admin]).toEqual(["Neuer Chat", "Admin"]);
  expect([1, 1200].map(words.result.rows)).toEqual(["Eine Zeile", "1.200 Zeilen"]);
  expect(list(["A", "B", "C"])).toBe("A, B und C");
});

test("plural forms are CLDR's, in its order", () => {
  use("ar", rows("zero", "one", "two", "few {count}", "many {count}", "other {count}"));
  expect([0, 1, 2, 3, 11, 100].map(words.result.rows).join()).toBe("zero,one,two,few 3,many 11,other 100");
  use("fr", rows("one", "many", "other"));
  expect([0, 1, 2, 1e6].map(words.result.rows).join()).toBe("one,one,other,many");
});

test("a fuzzy, empty or broken translation gives way to English, and the server's are left out", () => {
  const source = [
    `#, fuzzy\n${entry("screen", "A", "a")}`,
    entry("screen", "B", ""),
    entry("screen", "C {name}", "c {nom}"),
    entry("screen", "D {name}", "d {name"),
    entry("fidara_core:e", "E", "e"),
    entry("screen", "F {name}", "f {name}"),
  ];
  expect(Object.values(bundleOf(source.join(""), "fr"))).toEqual(["f {name}"]);
});

test("apostrophes, signs and a user's braces stay as they are", () => {
  use(
    "fr",
    entry("screen", "Open {name}", "L'{name}' <b> #") + rows("l'#{count}", "", "").replaceAll('""', '"x"'),
  );
  expect(t("Open {name}", { name: "{count} $& <i>" })).toBe("L'{count} $& <i>' <b> #");
  expect(plural("#{count} it's", "#{count} they're", { count: 2 })).toBe("#2 they're");
  expect(words.result.rows(1)).toBe("l'#1");
});

test("right to left, values are isolated and a leading Latin name does not turn the sentence", () => {
  use("ar", "");
  expect(t("Open {name}", { name: "Acme Inc." })).toBe("Open \u2068Acme Inc.\u2069");
  expect(["Acme هو الأكبر", "Acme Inc."].map(directionOf)).toEqual(["rtl", "auto"]);
});

test("a language with no catalogue is English, with its own numbers and left to right", async () => {
  await speak("fa_IR");
  expect([language.value.tag, language.value.rtl]).toEqual(["en", false]);
  await speak("sw-CD");
  expect(words.result.rows(1200)).toBe("1.200 rows");
});

test("the pseudo-locale changes every letter but the values'", async () => {
  await speak("en-XA");
  expect(words.shell.open("Acme")).toBe("Öþþééññ Acme");
});
