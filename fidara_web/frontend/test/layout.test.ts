import { expect, test } from "vitest";
import { toPlot } from "../src/chart/plot";
import { toMatrix } from "../src/format/matrix";
import { splitReading } from "../src/format/reading";
import { Sheet } from "../src/format/sheet";
import { chart, column } from "./columns";

const name = column("name", "string", "dimension", { source: "customers.name" });
const id = column("id", "integer", "key", { source: "customers.id" });
const month = column("month", "date", "time", { grain: "month" });
const total = column("total", "decimal", "measure", { scale: 2, unit: "USD", additive: true });
const customers = new Sheet([name, id, total], "en-US");
const monthly = new Sheet([month, name, total], "en-US");

test("a key is shown only where two records share a name", () => {
  expect(
    customers.visible([
      ["Acme", 1, "1"],
      ["Acme", 1, "2"],
      ["Bolt", 2, "3"],
    ]),
  ).toEqual([name, total]);
  expect(
    customers.visible([
      ["Acme", 1, "1"],
      ["Acme", 2, "2"],
    ]),
  ).toEqual([name, id, total]);
});

test("namesakes keep a bar each", () => {
  const { xs, cells } = toMatrix(
    customers,
    [
      ["Acme", 1, "1"],
      ["Bolt", 2, "2"],
      ["Acme", 3, "3"],
    ],
    chart({ x: "name" }),
  );
  expect(xs).toEqual(["Acme (#1)", "Bolt", "Acme (#3)"]);
  expect(cells).toEqual([[0], [1], [2]]);
});

test("no row hides another with the same label", () => {
  const { cells } = toMatrix(
    new Sheet([name, total], "en-US"),
    [
      ["Acme", "1"],
      ["Acme", "2"],
    ],
    chart({ x: "name" }),
  );
  expect(cells).toEqual([[0], [1]]);
});

test("time runs forward, and each point remembers its row", () => {
  const rows = [
    ["2026-02-01", "Acme", "2.00"],
    ["2026-01-01", "Acme", "1.00"],
    ["2026-02-01", null, "3.00"],
  ];
  const plot = toPlot(monthly, rows, chart({ x: "month", series: "name" }), [total], "line", 700);
  expect(plot.labels).toEqual(["Jan 2026", "Feb 2026"]);
  expect(plot.series.map(({ name, points }) => [name, points.map((point) => point?.row)])).toEqual([
    ["Acme", [1, 0]],
    ["(blank)", [undefined, 2]],
  ]);
  expect(plot.series[0]?.points[0]?.text).toBe("$1.00");
});

test("only figures that add up are stacked", () => {
  const mean = { ...total, additive: false };
  const stacked = [total, mean].map(
    (figure) =>
      toPlot(
        new Sheet([month, name, figure], "en-US"),
        [["2026-01-01", "Acme", "1"]],
        chart({ x: "month", series: "name" }),
        [figure],
        "bar",
        700,
      ).stacked,
  );
  expect(stacked).toEqual([true, false]);
});

test("each row is written in its own currency", () => {
  const amount = column("amount", "decimal", "measure", { scale: 2, unit_column: "currency" });
  const sheet = new Sheet([column("currency", "string", "dimension"), amount], "en-US");
  const rows = [
    ["EUR", "1.00"],
    ["GBP", "2.00"],
  ];
  expect(rows.map((row) => sheet.text(row, amount))).toEqual(["€1.00", "£2.00"]);
  expect(sheet.sharedUnit(rows, amount)).toBeNull();
});

test("a month with no rows keeps its place on a chart, with no point", () => {
  const rows = [
    ["2025-12-01", "Acme", "1"],
    ["2026-02-01", "Acme", "2"],
    [null, "Acme", "3"],
  ];
  const { labels, series } = toPlot(monthly, rows, chart({ x: "month" }), [total], "line", 700);
  expect(labels).toEqual(["Dec 2025", "Jan 2026", "Feb 2026", "(blank)"]);
  expect(series[0]?.points.map((point) => point?.value)).toEqual([1, undefined, 2, 3]);
});

test("a reading is parted without losing a condition", () => {
  const defaults = [{ note: "void excluded", lift: null }];
  const reading = "Revenue, cost and margin by region · City: “A, B” · Sorted by cost · Void excluded";
  expect(splitReading({ reading, defaults, filters: [] })).toEqual([
    "Revenue, cost and margin by region",
    ["City: “A, B”", "Sorted by cost"],
  ]);
  expect(splitReading({ reading: "Umsatz, nach Region", defaults, filters: [] })).toEqual([
    "Umsatz, nach Region",
    [],
  ]);
});

test("a part period is marked in its label and in its point", () => {
  const sheet = new Sheet([{ ...month, partial: ["2025-02-01"] }, total], "en-US");
  const rows = [
    ["2025-01-01", "9"],
    ["2025-02-01", "1"],
  ];
  const plot = toPlot(sheet, rows, chart({ x: "month" }), [total], "line", 600);
  expect(plot.labels.map((label) => label.endsWith("(part period)"))).toEqual([false, true]);
  expect(plot.series[0]?.points.map((point) => point?.partial)).toEqual([false, true]);
});

test("a year that is a number is marked too", () => {
  const year = column("year", "integer", "time", { grain: "year", partial: ["2025"] });
  expect(new Sheet([year], "en-US").text([2025], year)).toBe("2025 (part period)");
});

test("a filter's meaning is left to its label", () => {
  const filters = [{ label: "Overdue", meaning: "past due" }];
  const defaults = [{ note: "void excluded", lift: null }];
  const reading = "Invoices · Overdue · Void excluded · “Overdue”: past due";
  expect(splitReading({ reading, defaults, filters })).toEqual(["Invoices", ["Overdue"]]);
});
