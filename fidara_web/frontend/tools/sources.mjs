// The screen's source files, parsed.
import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";

const ROOT = new URL("../", import.meta.url);

export const pathsOf = (pattern) =>
  readdirSync(new URL("src", ROOT), { recursive: true })
    .map((path) => `src/${path.replaceAll("\\", "/")}`)
    .filter((path) => pattern.test(path))
    .sort();

export const read = (path) => readFileSync(new URL(path, ROOT), "utf8");

export const parse = (path, text = read(path)) =>
  ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);

export function placeOf(node) {
  const file = node.getSourceFile();
  return `${file.fileName}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

/** The name of the plain function that a node calls, if it does. */
export const calleeOf = (node) =>
  ts.isCallExpression(node) && ts.isIdentifier(node.expression) ? node.expression.text : undefined;
