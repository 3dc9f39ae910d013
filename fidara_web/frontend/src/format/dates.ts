import type { Grain } from "../api/types";
import { words } from "../words";

const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?/;
const DAY = { year: "numeric", month: "short", day: "numeric" } as const;
const MONTH = { year: "numeric", month: "short" } as const;
const TIME = { timeStyle: "short" } as const;

const formats = new Map<string, Intl.DateTimeFormat>();

/** The server's months and years are Gregorian and its digits Latin, whatever the locale prefers. */
function formatter(locale: string, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  const key = locale + JSON.stringify(options);
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat(locale, {
      timeZone: "UTC",
      calendar: "gregory",
      numberingSystem: "latn",
      ...options,
    });
  formats.set(key, format);
  return format;
}

/** A cell holds a wall-clock time. It is read and written as UTC, so the browser's zone cannot move it. */
export function formatDate(text: string, grain: Grain | null | undefined, locale: string): string {
  const [, day, time] = ISO.exec(text) ?? [];
  const date = new Date(`${day}T${time ?? "00:00"}Z`);
  if (Number.isNaN(date.getTime())) return text;
  const year = String(date.getUTCFullYear());
  switch (grain) {
    case "year":
      return year;
    case "quarter":
      return words.quarter(Math.floor(date.getUTCMonth() / 3) + 1, year);
    case "fiscal_year":
    case "fiscal_quarter": {
      const last = new Date(date);
      last.setUTCMonth(date.getUTCMonth() + (grain === "fiscal_year" ? 11 : 2));
      return formatter(locale, MONTH).formatRange(date, last);
    }
    case "month":
      return formatter(locale, MONTH).format(date);
    case "week":
      return words.week(formatter(locale, DAY).format(date));
    default:
      // Browsers join a day and a time in different ways, so a comma does it here and on the server.
      return (time && !grain ? [DAY, TIME] : [DAY])
        .map((part) => formatter(locale, part).format(date))
        .join(/^ar\b/.test(locale) ? "، " : ", ");
  }
}

const MONTHS_IN = { month: 1, quarter: 3, fiscal_quarter: 3, year: 12, fiscal_year: 12 };

/** The first day of the period after the one that starts on `day`. */
export function nextPeriod(day: string, grain: Grain): string {
  const date = new Date(`${day.slice(0, 10)}T00:00Z`);
  if (grain === "day" || grain === "week") date.setUTCDate(date.getUTCDate() + (grain === "day" ? 1 : 7));
  else date.setUTCMonth(date.getUTCMonth() + MONTHS_IN[grain]);
  return date.toJSON()?.slice(0, 10) ?? day;
}

/** A moment, such as when rows were fetched, on the user's clock. */
export function formatInstant(iso: string, locale: string, timeZone: string): string {
  return formatter(locale, { ...DAY, hour: "numeric", minute: "2-digit", timeZone }).format(new Date(iso));
}

export function ageOf(iso: string, now: Date): "today" | "week" | "older" {
  const daysAgo = (days: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
  const then = new Date(iso);
  return then >= daysAgo(0) ? "today" : then >= daysAgo(7) ? "week" : "older";
}

/** Apps spell locales in many ways, and Intl throws on all but one. */
export function usableLocale(locale: string): string {
  try {
    return Intl.getCanonicalLocales(locale.replaceAll("_", "-"))[0] ?? "en";
  } catch {
    return "en";
  }
}
