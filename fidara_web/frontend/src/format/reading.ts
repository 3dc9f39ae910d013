import type { Part } from "../api/types";

export const SEPARATOR = " · ";

/** Parts a reading into its title and its details. Defaults and filters' meanings have their own labels. */
export function splitReading({
  reading,
  defaults,
  filters,
}: Pick<Part, "reading" | "defaults" | "filters">): [string, string[]] {
  const [title = "", ...details] = (reading ?? "").split(SEPARATOR);
  const isLabelled = (detail: string) =>
    defaults.some(({ note }) => note.slice(1) === detail.slice(1)) ||
    filters.some(
      ({ label, meaning }) => detail.includes(label) && detail.endsWith(meaning) && detail !== label,
    );
  return [title, details.filter((detail) => !isLabelled(detail))];
}
