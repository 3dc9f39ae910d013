// The pseudo-locales: English in other letters and longer, to find text that is untranslated or has no room.
import type { Forms } from "./catalogue";

const PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MARKED = "åƀçðéƒĝĥîĵķļɱñöþǫŕšţûṽŵẋýžÅƁÇÐÉƑĜĤÎĴĶĻṀÑÖÞǪŔŠŢÛṼŴẊÝŽ";

const SHORT = 12;

/** Short texts grow most in translation ("Edit" is "Bearbeiten"), so all their small letters are doubled. */
function marked(text: string): string {
  const doubled = text.length <= SHORT ? /[a-z]/ : /[aeiou]/;
  return text.replace(/\{\w+\}|[a-z]/gi, (found) =>
    found.length > 1 ? found : MARKED.charAt(PLAIN.indexOf(found)).repeat(doubled.test(found) ? 2 : 1),
  );
}

export const translate = (_: string, english: string | Forms): string | Forms =>
  typeof english === "string"
    ? marked(english)
    : Object.fromEntries(Object.entries(english).map(([form, text]) => [form, marked(text)]));
