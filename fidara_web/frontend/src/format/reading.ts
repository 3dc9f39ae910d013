import type { Part } from "../api/types";

const FIRST_QUALIFIER = /^(.+?), ((?:where|sorted by|the first|the top) .+)$/s;

/** Parts a reading into what is shown and how it is narrowed. Defaults and filters have their own labels. */
export function splitReading({
  reading,
  defaults,
  filters,
}: Pick<Part, "reading" | "defaults" | "filters">): [string, string] {
  const plain = filters.reduce(
    (rest, { label, meaning }) => rest.replace(`. “${label}”: ${meaning}`, ""),
    reading ?? "",
  );
  const text = defaults.reduceRight(
    (rest, { note }) => (rest.endsWith(`, ${note}`) ? rest.slice(0, -note.length - 2) : rest),
    plain,
  );
  const [, title = text, qualifiers = ""] = FIRST_QUALIFIER.exec(text) ?? [];
  return [title, qualifiers];
}
