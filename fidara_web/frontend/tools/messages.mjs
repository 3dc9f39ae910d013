// Prints the screen's messages as a gettext template.
import { templateOf } from "./extract.mjs";
import { parse, pathsOf } from "./sources.mjs";

console.log(templateOf(pathsOf(/^(?!src\/i18n\/).*\.tsx?$/).map((path) => parse(path))));
