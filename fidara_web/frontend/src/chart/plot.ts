// Turns rows into what a chart draws. Floats only place the marks: each label is written from the exact cell.
import type { ChartKind, Column, Component, Row } from "../api/types";
import { toMatrix, withGaps } from "../format/matrix";
import { formatTick, isNumeric } from "../format/numbers";
import type { Sheet } from "../format/sheet";

const MOST_NAMED_BARS = 30;
const MOST_UPRIGHT_NAMES = 8;
export const LETTER_WIDTH = 7;

export type Look = "plain" | "earlier" | "forecast" | "bound";

export interface Point {
  /** The index of its row. */
  row: number;
  value: number;
  text: string;
  /** Its period is still running or is cut short, so it is drawn faintly. */
  partial: boolean;
  /** A scatter plot's other coordinate. */
  across?: { value: number; text: string };
}

export interface Plot {
  kind: ChartKind;
  labels: string[];
  series: { name: string; look: Look; points: (Point | null)[] }[];
  sideways: boolean;
  stacked: boolean;
  whole: boolean;
  rowsDrawn: number;
  tick: (value: number) => string;
  scatter?: { xName: string; yName: string; xTick: (value: number) => string };
}

/** A figure named `forecast` beside `low` and `high` is drawn within its interval. */
function lookOf({ name, compares }: Column, figures: Column[]): Look {
  const trio = ["forecast", "low", "high"];
  if (trio.includes(name) && trio.every((member) => figures.some((figure) => figure.name === member))) {
    return name === "forecast" ? "forecast" : "bound";
  }
  return compares === "previous" ? "earlier" : "plain";
}

export function toPlot(
  sheet: Sheet,
  rows: Row[],
  component: Component,
  figures: Column[],
  kind: ChartKind,
  width: number,
): Plot {
  const x = sheet.column(component.x);
  const ticker = (column: Column | undefined) => {
    const unit = column ? sheet.sharedUnit(rows, column) : null;
    return (value: number) => (column ? formatTick(value, column, unit, sheet.locale) : String(value));
  };
  const point = (index: number | undefined, column: Column | undefined): Point | null => {
    const row = rows[index ?? -1];
    if (index === undefined || !row || !column || sheet.cell(row, column) === null) return null;
    const partial = sheet.groups.some((group) => group.partial?.includes(String(sheet.cell(row, group))));
    return { row: index, value: Number(sheet.cell(row, column)), text: sheet.text(row, column), partial };
  };

  if (kind === "scatter") {
    const [across, up] =
      x && isNumeric(x) && (x.role !== "dimension" || figures.length < 2) ? [x, figures[0]] : figures;
    const names = sheet.groups.length
      ? sheet.groups
      : sheet.columns.filter(({ type }) => type === "string").slice(0, 1);
    const points = rows.map((_, index) => {
      const [first, second] = [point(index, across), point(index, up)];
      return first && second && { ...second, across: first };
    });
    return {
      kind,
      labels: rows.map((row) => sheet.label(row, names)),
      series: [{ name: up?.label ?? "", look: "plain", points }],
      sideways: false,
      stacked: false,
      whole: up?.type === "integer",
      rowsDrawn: rows.length,
      tick: ticker(up),
      scatter: { xName: across?.label ?? "", yName: up?.label ?? "", xTick: ticker(across) },
    };
  }

  const [figure] = figures;
  const matrix = withGaps(sheet, rows, x, toMatrix(sheet, rows, component));
  const named = x?.type === "string" && x.role !== "time";
  const count = kind === "bar" && named ? MOST_NAMED_BARS : matrix.xs.length;
  const [labels, cells] = [matrix.xs.slice(0, count), matrix.cells.slice(0, count)];
  const split = component.series !== null;
  const texts = [...labels, ...(figure ? rows.slice(0, count).map((row) => sheet.text(row, figure)) : [])];
  const widest = Math.max(0, ...texts.map(({ length }) => length + 3)) * LETTER_WIDTH;
  const crowded = labels.length > MOST_UPRIGHT_NAMES || widest * labels.length > width;
  // A stack shows a sum, so it is drawn only where adding is right.
  const addable = Boolean(figure?.additive) && figure?.unit_column !== component.series;
  return {
    kind,
    labels,
    series: split
      ? matrix.series.map((name, place) => ({
          name,
          look: "plain" as const,
          points: cells.map((line) => point(line[place], figure)),
        }))
      : figures.map((column) => ({
          name: column.label,
          look: lookOf(column, figures),
          points: cells.map((line) => point(line[0], column)),
        })),
    sideways: kind === "bar" && named && crowded,
    stacked: split && addable && kind !== "line",
    whole: figures.every(({ type }) => type === "integer"),
    rowsDrawn: cells.flat().length,
    tick: ticker(figure),
  };
}
