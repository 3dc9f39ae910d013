// The server writes values by the same rules, in fidara_core/text/values.py. A test runs both on the same values.
import type { Column } from "../api/types";
import { words } from "../words";

type Options = Intl.NumberFormatOptions;

const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));
const CODE_WORD = /(^|[\s_.])(id|key|no|nr|number|code|zip|postcode|phone|year|yr)$/i;
const YEAR_WORD = /(^|[\s_.])(year|yr)([\s_]|$)/i;
/** A longer scale is a quotient's or an unstated one, and is not meant to be read in full. */
const LONGEST_READABLE_SCALE = 4;

const formats = new Map<string, Intl.NumberFormat>();

/** Intl reads a numeric string digit by digit, so no value passes through a float. */
function write(value: string | number, locale: string, options: Options): string {
  const key = locale + JSON.stringify(options);
  const format =
    formats.get(key) ??
    new Intl.NumberFormat(locale, { useGrouping: "always", numberingSystem: "latn", ...options });
  formats.set(key, format);
  return format.format(value as number);
}

export const formatCount = (count: number, locale: string): string => write(count, locale, {});

/** A number with exactly the decimal places that it was given with. */
export const formatExact = (value: string, places: number, locale: string): string =>
  write(value, locale, { minimumFractionDigits: places, maximumFractionDigits: places });

export const isNumeric = ({ type }: Column): boolean =>
  type === "integer" || type === "decimal" || type === "number";

const spaced = (name: string) => name.replace(/([a-z])([A-Z])/g, "$1 $2");

/** Whether a number names something, as an id or a year does, and so takes no digit grouping. */
export function isCode(column: Column): boolean {
  if (column.role === "key") return true;
  if (!isNumeric(column) || column.unit || column.unit_column || column.percent || column.scale) return false;
  if (column.role === "measure") return !column.additive && YEAR_WORD.test(spaced(column.source ?? ""));
  if (column.role !== "detail" && column.type === "integer") return true;
  return [column.name, column.source ?? ""]
    .map(spaced)
    .some((name) => CODE_WORD.test(name) || YEAR_WORD.test(name));
}

/** Whether a column holds differences of two percentages, which read in points. */
export const inPoints = (column: Column): boolean =>
  column.compares === "change" && Boolean(column.percent || column.unit === "%");

/** The value times a power of ten, as text, so that no digit changes. */
function shifted(value: string | number, power: number): string {
  const [digits, exponent = "0"] = String(value).split(/e/i);
  return `${digits}e${Number(exponent) + power}`;
}

/** A small figure keeps its first digits rather than read as zero. */
function digits(value: string | number, column: Column, currency: string | null): Options {
  const size = Math.abs(Number(shifted(value, column.percent ? 2 : 0)));
  const small = size > 0 && size < 0.1;
  const places = (least: number, most = least) => ({
    minimumFractionDigits: least,
    maximumFractionDigits: most,
  });
  if (column.percent) return small ? { maximumSignificantDigits: 2 } : places(inPoints(column) ? 2 : 1);
  if (column.type === "integer") return places(0);
  if (column.scale != null && column.scale <= LONGEST_READABLE_SCALE) {
    // 3% of a total has four places.
    if (currency && column.role === "measure" && size >= 10 && column.scale > 2) {
      const usual = new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions();
      return places(Math.min(column.scale, Math.max(2, usual.maximumFractionDigits ?? 2)));
    }
    const tiny = size > 0 && size < Number(shifted(1, -column.scale));
    return tiny ? { maximumSignificantDigits: 3 } : places(column.scale);
  }
  if (small) return { maximumSignificantDigits: column.role === "measure" ? 3 : 10 };
  const stored = column.role !== "measure" && column.source;
  return places(currency || column.type === "decimal" ? 2 : 0, stored ? 10 : 2);
}

/** Arabic puts "US$" last, where a right-to-left line would show it as "$US" but for a mark after it. */
const keepSymbol = (amount: string) => amount.replace(/^\u200f.*[A-Z]\p{Sc}$/u, "$&\u200e");

function withUnit(
  value: string | number,
  column: Column,
  unit: string | null,
  locale: string,
  options: Options,
) {
  if (inPoints(column)) return words.points(write(shifted(value, column.percent ? 2 : 0), locale, options));
  if (column.percent || unit === "%")
    return write(shifted(value, column.percent ? 0 : -2), locale, { ...options, style: "percent" });
  if (unit && CURRENCIES.has(unit))
    return keepSymbol(write(value, locale, { ...options, style: "currency", currency: unit }));
  return write(value, locale, options) + (unit ? `\u00a0${unit}` : "");
}

export function formatNumber(
  value: string | number,
  column: Column,
  unit: string | null,
  locale: string,
): string {
  // SQLite lets any text into a numeric column.
  if (value === "" || Number.isNaN(Number(value))) return String(value);
  if (isCode(column) && Number.isInteger(Number(value))) return String(value).replace(/\.0+$/, "");
  const signed = column.compares === "change" || column.compares === "growth";
  return withUnit(value, column, unit, locale, {
    ...digits(value, column, CURRENCIES.has(unit ?? "") ? unit : null),
    signDisplay: signed ? "exceptZero" : "negative",
  });
}

/** A short, rounded figure for a chart's axis. */
export function formatTick(value: number, column: Column, unit: string | null, locale: string): string {
  if (isCode(column)) return String(value);
  return withUnit(value, column, unit, locale, { notation: "compact", maximumSignificantDigits: 4 });
}

/** Adds decimal strings and integers exactly. */
export function addUp(values: (string | number)[]): string | number {
  const parts = values.map((value) => /^(-?\d+)(?:\.(\d+))?$/.exec(String(value)));
  if (!parts.every((part) => part !== null))
    return values.reduce<number>((sum, value) => sum + Number(value), 0);
  const scale = Math.max(0, ...parts.map((part) => part[2]?.length ?? 0));
  const sum = parts.reduce(
    (total, [, whole, fraction = ""]) => total + BigInt(whole + fraction.padEnd(scale, "0")),
    0n,
  );
  const text = String(sum < 0n ? -sum : sum).padStart(scale + 1, "0");
  return (sum < 0n ? "-" : "") + (scale ? `${text.slice(0, -scale)}.${text.slice(-scale)}` : text);
}
