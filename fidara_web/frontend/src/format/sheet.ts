import type { Cell, Column, Row } from "../api/types";
import { isolate } from "../i18n";
import { words } from "../words";
import { formatDate } from "./dates";
import { formatNumber, isNumeric } from "./numbers";

const tableOf = (column: Column) => column.source?.slice(0, column.source.lastIndexOf("."));

/** A result's columns with the user's locale: reads and writes the cells of its rows. */
export class Sheet {
  constructor(
    readonly columns: Column[],
    readonly locale: string,
  ) {}

  column(name: string | null | undefined): Column | undefined {
    return this.columns.find((column) => column.name === name);
  }

  named(names: string[]): Column[] {
    return names.flatMap((name) => this.column(name) ?? []);
  }

  /** The columns that say which group a row is. */
  get groups(): Column[] {
    return this.columns.filter(({ role }) => role === "time" || role === "dimension");
  }

  cell(row: Row, column: Column): Cell {
    return row[this.columns.indexOf(column)] ?? null;
  }

  unit(row: Row, column: Column): string | null {
    const holder = this.column(column.unit_column);
    return holder ? String(this.cell(row, holder) ?? "") || null : (column.unit ?? null);
  }

  /** The unit of a column's figures, if all the rows share one. */
  sharedUnit(rows: Row[], column: Column): string | null {
    const units = new Set(rows.map((row) => this.unit(row, column)));
    return units.size === 1 ? ([...units][0] ?? null) : null;
  }

  write(value: Cell, column: Column, unit: string | null): string {
    if (value === null || String(value).trim() === "")
      return this.groups.includes(column) ? words.blank : words.noValue;
    if (typeof value === "boolean") return value ? words.yes : words.no;
    if (column.labels && Object.hasOwn(column.labels, value)) return column.labels[value] ?? "";
    const marked = (text: string) =>
      column.partial?.includes(String(value).slice(0, 10)) ? words.partPeriod(text) : text;
    if (isNumeric(column)) return marked(formatNumber(value, column, unit, this.locale));
    if (column.type === "date" || column.type === "datetime")
      return marked(formatDate(String(value), column.grain, this.locale));
    return String(value);
  }

  text(row: Row, column: Column): string {
    return this.write(this.cell(row, column), column, this.unit(row, column));
  }

  /** The columns that name the record whose id is in a key column. */
  namesOf(key: Column): Column[] {
    const names = this.columns.filter(({ role }) => role === "dimension" || role === "detail");
    const own = names.filter((name) => key.source && tableOf(name) === tableOf(key));
    return own.length ? own : names;
  }

  keysOf(names: Column[]): Column[] {
    return this.columns.filter(
      (key) => key.role === "key" && this.namesOf(key).some((name) => names.includes(name)),
    );
  }

  identity(row: Row, columns: Column[]): string {
    return JSON.stringify(columns.map((column) => this.cell(row, column)));
  }

  /** The columns worth showing: a key stands beside its name, and only where two records share a name. */
  visible(rows: Row[]): Column[] {
    const distinct = (columns: Column[]) => new Set(rows.map((row) => this.identity(row, columns))).size;
    const shown = this.columns.filter(({ role }) => role !== "key");
    for (const key of this.columns.filter(({ role }) => role === "key")) {
      const names = this.namesOf(key);
      if (names.length && distinct([...names, key]) === distinct(names)) continue;
      shown.splice(shown.findLastIndex((column) => names.includes(column)) + 1, 0, key);
    }
    return shown;
  }

  /** A surname follows its first name after a space, and a half of a name that is missing is left out. */
  label(row: Row, columns = this.groups): string {
    const known = (column: Column) => String(this.cell(row, column) ?? "").trim() !== "";
    const parts: string[] = [];
    columns.forEach((column, place) => {
      const [before, text] = [columns[place - 1], this.text(row, column)];
      if (before?.surname !== column.name) parts.push(text);
      else if (known(column)) parts.splice(-1, 1, known(before) ? `${parts.at(-1)} ${text}` : text);
    });
    return (parts.length > 1 ? parts.map(isolate) : parts).join(" · ");
  }
}
