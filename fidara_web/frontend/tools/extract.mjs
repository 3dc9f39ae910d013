// Gathers what is given to `messages`, `t` and `plural` into a gettext template.
import { po } from "gettext-parser";
import ts from "typescript";
import { calleeOf, placeOf } from "./sources.mjs";

function literal(node) {
  if (ts.isStringLiteralLike(node)) return node.text;
  throw new Error(`${placeOf(node)}: a message must be one plain string.`);
}

/** The entries that hold a node, from the outside in. */
const holders = (node) =>
  node ? [...holders(node.parent), ...(ts.isObjectLiteralElement(node) ? [node] : [])] : [];

function* plainTexts(path, words) {
  if (!ts.isObjectLiteralExpression(words)) throw new Error(`${placeOf(words)}: write the words out here.`);
  for (const entry of words.properties) {
    if (ts.isMethodDeclaration(entry)) continue;
    if (!ts.isPropertyAssignment(entry)) throw new Error(`${placeOf(entry)}: write it as "name: text".`);
    const [value, place] = [entry.initializer, `${path}.${entry.name.text}`];
    if (ts.isObjectLiteralExpression(value)) yield* plainTexts(place, value);
    else if (!ts.isArrowFunction(value))
      yield { node: value, msgctxt: `screen:${place}`, msgid: literal(value) };
  }
}

function sentence(node, isPlural) {
  const texts = node.arguments.slice(0, isPlural ? 2 : 1).map(literal);
  const given = node.arguments[texts.length]?.properties?.map((each) => each.name?.text) ?? [];
  const unfilled = texts.join().replace(/\{(\w+)\}/g, (found, name) => (given.includes(name) ? "" : found));
  if (/[{}]/.test(unfilled)) throw new Error(`${placeOf(node)}: a placeholder has no value.`);
  const usedAs = holders(node).map((each) => each.name?.text);
  return { node, msgctxt: "screen", msgid: texts[0], msgid_plural: texts[1], usedAs: usedAs.join(".") };
}

function* messagesIn(node) {
  const callee = calleeOf(node);
  if (callee === "messages") yield* plainTexts(literal(node.arguments[0]), node.arguments[1]);
  if (callee === "t" || callee === "plural") yield sentence(node, callee === "plural");
  for (const child of node.getChildren()) yield* messagesIn(child);
}

export function templateOf(files) {
  const translations = {};
  for (const { node, usedAs, ...message } of files.flatMap((file) => [...messagesIn(file)])) {
    translations[message.msgctxt] ??= {};
    const earlier = translations[message.msgctxt][message.msgid];
    if (earlier && earlier.msgid_plural !== message.msgid_plural)
      throw new Error(`${placeOf(node)}: this message has another plural elsewhere.`);
    const notes = holders(node).flatMap((each) => each.jsDoc?.map(({ comment }) => comment) ?? []);
    translations[message.msgctxt][message.msgid] = earlier ?? {
      ...message,
      msgstr: message.msgid_plural ? ["", ""] : [""],
      comments: { reference: placeOf(node), extracted: [usedAs, ...notes].filter(Boolean).join("\n") },
    };
  }
  const headers = { "Content-Type": "text/plain; charset=utf-8" };
  return po.compile({ charset: "utf-8", headers, translations }, { foldLength: 0 }).toString();
}
