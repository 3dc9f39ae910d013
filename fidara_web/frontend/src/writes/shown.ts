import { formatDate } from "../format/dates";
import { formatCount, formatExact } from "../format/numbers";
import { locale } from "../state/session";
import { words } from "../words";
import type { Counts, FormField, Proposal, ProposedRow, RowState, Value } from "./api";
import { text } from "./wording";

export const count = (amount: number) => formatCount(amount, locale.value);

export const tally = (counts: Counts) => Object.entries(counts) as [RowState, number][];

export const sumOf = (counts: Counts, ...states: RowState[]) =>
  states.reduce((sum, state) => sum + (counts[state] ?? 0), 0);

export function headingOf(verb: Proposal["form"]["verb"], label: string, undoes: string | null): string {
  return undoes ? text.undoOf(text.heading[verb](label)) : text.heading[verb](label);
}

export function toneOf(state: RowState): string {
  if (state === "written") return "good";
  if (state === "invalid" || state === "failed" || state === "disputed") return "bad";
  return state === "repeat" || state === "changed" || state === "in_doubt" ? "wary" : "";
}

/** No digit is dropped, since what is shown is what is approved. */
export function shown(field: FormField, value: Value | undefined, row: ProposedRow): string {
  if (value === null || value === undefined || value === "") return words.blank;
  const plain = String(value);
  if (typeof value === "boolean") return value ? words.yes : words.no;
  if (field.kind === "reference") return row.labels[field.name]?.[plain] ?? `#${plain}`;
  if (field.kind === "enum") return field.options.find((each) => each.value === value)?.label ?? plain;
  if (field.kind === "date") return formatDate(plain, null, locale.value);
  const [number, places = ""] = /^-?\d+(?:\.(\d{1,20}))?$/.exec(plain) ?? [];
  if (field.kind !== "number" || field.type === "integer" || !number) return plain;
  return formatExact(number, places.length, locale.value);
}
