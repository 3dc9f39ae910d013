// Fetches the one language that the user reads.
import { usableLocale } from "../format/dates";
import { english, type Language, language } from ".";
import type { Bundle } from "./catalogue";

const RIGHT_TO_LEFT = ["ar", "ckb", "dv", "fa", "he", "ps", "ur", "yi"];
const PSEUDO = ["en-XA", "ar-XB"];

const files = import.meta.glob<Bundle>("../../../../fidara_core/languages/*.po", { import: "default" });
const bundles = new Map(
  Object.entries(files).map(([path, load]) => [usableLocale(path.replace(/^.*\/|\.po$/g, "")), load]),
);

async function languageFor(locale: string): Promise<Language> {
  const { baseName, language: base } = new Intl.Locale(locale);
  const rtl = RIGHT_TO_LEFT.includes(base);
  if (PSEUDO.includes(baseName)) return { tag: baseName, locale, rtl, ...(await import("./pseudo")) };
  const tag = bundles.has(baseName) ? baseName : base;
  const bundle = await bundles.get(tag)?.();
  if (!bundle) return { ...english, locale };
  return { tag, locale, rtl, translate: (key, source) => bundle[key] ?? source };
}

let wanted = "";

/** Shows the screen in a locale's language, or in English if there is none or it cannot be fetched. */
export async function speak(given: string): Promise<void> {
  const locale = usableLocale(given);
  wanted = locale;
  const found = await languageFor(locale).catch(() => ({ ...english, locale }));
  if (wanted === locale) language.value = found;
}
