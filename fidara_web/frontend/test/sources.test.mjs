// The rules that keep the screen translatable, checked on its source.
import { po } from "gettext-parser";
import { expect, test, vi } from "vitest";
import { templateOf } from "../tools/extract.mjs";
import { literalsIn } from "../tools/literals.mjs";
import { parse, pathsOf, read } from "../tools/sources.mjs";

vi.setConfig({ testTimeout: 60_000 });

const literals = (code) => [...literalsIn(parse("a.tsx", code))];
const template = (code) => po.parse(templateOf([parse("a.ts", code)])).translations;

test("no component holds a literal text", () => {
  expect(pathsOf(/\.tsx?$/).flatMap((path) => [...literalsIn(parse(path))])).toEqual([]);
});

test.each([
  "<p>rows</p>",
  '<button aria-label="close" />',
  '<p>{busy ? "wait" : text.done}</p>',
  '<p title={name ?? "none"} />',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is source code
  "<p>{ok && `${count} rows`}</p>",
  'const item = { label: "rename" }',
  'notify("It was saved")',
])("a literal text is found in %s", (code) => expect(literals(code)).toHaveLength(1));

test.each([
  '<p class="muted wide">{text.done} · {count}</p>',
  '<p>{kind === "bar" && t("A bar of {name}", { name })}</p>',
  'throw new Error("No such kind")',
])("none is found in %s", (code) => expect(literals(code)).toEqual([]));

test("styles name no left or right", () => {
  const physical =
    /(^|[\s-])(left|right)(-\w+)?:|(align|float|clear): (left|right)|(margin|padding|inset):( [^\s;(]+){4};/;
  const found = pathsOf(/(?<!direction)\.css$/).flatMap((path) =>
    read(path)
      .split("\n")
      .flatMap((line) => (physical.test(line) ? [`${path}: ${line.trim()}`] : [])),
  );
  expect(found).toEqual([]);
});

test("the template holds each text with its place, its plural and its note", () => {
  const found = template(`messages("inbox", {
    tabs: {
      /** Not a noun. */
      check: "Check" },
    rows: (count) => plural("{count} row", "{count} rows", { count }),
  })`);
  expect(found["screen:inbox.tabs.check"].Check.comments.extracted).toContain("Not a noun.");
  expect(found.screen["{count} row"].msgid_plural).toBe("{count} rows");
});

test.each([
  ['t("Hello, " + name)', "one plain string"],
  ['t("Hello, {name}", { nome })', "has no value"],
  ['messages("a", { heads: ["One", "Two"] })', "one plain string"],
])("%s cannot be extracted", (code, why) => expect(() => template(code)).toThrow(why));

test("all the screen's own messages can be extracted", () => {
  const files = pathsOf(/^(?!src\/i18n\/).*\.tsx?$/).map((path) => parse(path));
  expect(templateOf(files)).toContain('msgid "New chat"');
});
