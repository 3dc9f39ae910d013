import type { Order, Part, Row } from "../api/types";
import { isNumeric } from "../format/numbers";

/** A tile's rows are not stored, so they are sorted here. Empty cells come last. */
export function sortedRows({ rows, columns }: Part, order: Order | null, locale: string): Row[] {
  const place = columns.findIndex(({ name }) => name === order?.sort);
  const column = columns[place];
  if (!order || !column) return rows;
  const { compare } = new Intl.Collator(locale);
  return rows.toSorted((first, second) => {
    const [one, other] = [first[place] ?? null, second[place] ?? null];
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    const ahead = isNumeric(column)
      ? Number(one) - Number(other)
      : compare(column.labels[String(one)] ?? String(one), column.labels[String(other)] ?? String(other));
    return order.desc ? -ahead : ahead;
  });
}
