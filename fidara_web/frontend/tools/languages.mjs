// Turns a .po file into the screen's bundle for that language, as the screen is built.
import { basename } from "node:path";
import { po } from "gettext-parser";

const CLDR_ORDER = ["zero", "one", "two", "few", "many", "other"];

const placeholders = (text) => text.match(/\{\w+\}/g) ?? [];

/** Whether a translation can be filled in from the values that its English is given. */
function isUsable({ msgid, msgid_plural = "", msgstr, comments }) {
  const known = [...placeholders(msgid + msgid_plural), ...(msgid_plural ? ["{count}"] : [])];
  const fits = (text) => text && !/[{}]/.test(known.reduce((rest, name) => rest.replaceAll(name, ""), text));
  return !comments?.flag?.includes("fuzzy") && msgstr.length > 0 && msgstr.every(fits);
}

/** The screen's entries. One that is fuzzy, empty or broken is left out, so its English is shown. */
export function bundleOf(source, tag) {
  const { pluralCategories } = new Intl.PluralRules(tag).resolvedOptions();
  const categories = CLDR_ORDER.filter((name) => pluralCategories.includes(name));
  const formsOf = (texts) =>
    Object.fromEntries(categories.map((name, place) => [name, texts[place] ?? texts.at(-1)]));
  const entries = Object.entries(po.parse(source).translations)
    .filter(([context]) => /^screen(:|$)/.test(context))
    .flatMap(([, byId]) => Object.values(byId))
    .filter(isUsable);
  return Object.fromEntries(
    entries.map(({ msgctxt, msgid, msgid_plural, msgstr }) => [
      `${msgctxt}\u0004${msgid}`,
      msgid_plural ? formsOf(msgstr) : msgstr[0],
    ]),
  );
}

export const languages = () => ({
  name: "languages",
  transform(source, path) {
    if (!path.endsWith(".po")) return null;
    const bundle = bundleOf(source, basename(path, ".po").replaceAll("_", "-"));
    return { code: `export default ${JSON.stringify(bundle)}`, map: null, moduleType: "js" };
  },
});
