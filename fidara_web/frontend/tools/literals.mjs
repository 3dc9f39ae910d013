// Finds text that would reach a user without passing through a catalogue.
import ts from "typescript";
import { calleeOf, placeOf } from "./sources.mjs";

const SHOWN = /^(aria-(label|description|valuetext)|label|title|placeholder|alt|text|hint)$/;
const BUTTON = /^(action|anyway)$/;
const SENTENCE = /^\p{Lu}\p{Ll}*,? \p{Ll}+|^\p{Lu}\p{Ll}+[.!?…]$/u;
const LOOKUPS = ["messages", "t", "plural"];
const JOINS = ["PlusToken", "BarBarToken", "QuestionQuestionToken"].map((name) => ts.SyntaxKind[name]);

/** Whether a node's value ends up between tags, or in an attribute or field that is read out or shown. */
function isShown(node) {
  const { parent } = node;
  if (ts.isJsxAttribute(parent) && BUTTON.test(parent.name.text)) return true;
  if (ts.isJsxAttribute(parent) || ts.isPropertyAssignment(parent))
    return node === parent.initializer && SHOWN.test(parent.name.text);
  if (ts.isJsxElement(parent) || ts.isJsxFragment(parent)) return true;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition && isShown(parent);
  if (ts.isBinaryExpression(parent)) {
    const { kind } = parent.operatorToken;
    const guarded = kind === ts.SyntaxKind.AmpersandAmpersandToken && node === parent.right;
    return (guarded || JOINS.includes(kind)) && isShown(parent);
  }
  const passesOn = [
    ts.isJsxExpression,
    ts.isParenthesizedExpression,
    ts.isTemplateSpan,
    ts.isTemplateExpression,
  ];
  return passesOn.some((is) => is(parent)) && isShown(parent);
}

/** Each literal that is shown, or that reads as a sentence, as "file:line: text". Errors are for programmers. */
export function* literalsIn(node) {
  if (LOOKUPS.includes(calleeOf(node)) || ts.isThrowStatement(node)) return;
  const isText = ts.isJsxText(node) || ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node);
  const text = isText ? node.text.replace(/&\w+;/g, "").trim() : "";
  if (/\p{L}/u.test(text) && (SENTENCE.test(text) || isShown(node))) yield `${placeOf(node)}: ${text}`;
  for (const child of node.getChildren()) yield* literalsIn(child);
}
