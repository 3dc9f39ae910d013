// Reads results as JSON, and prints what the screen's own code makes of each. The export tests compare with it.
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { createServer } from "vite";
import { languages } from "../tools/languages.mjs";

const vite = await createServer({
  root: fileURLToPath(new URL("..", import.meta.url)),
  configFile: false,
  logLevel: "silent",
  plugins: [languages()],
  optimizeDeps: { noDiscovery: true },
  server: { middlewareMode: true, ws: false, watch: null },
});
const [{ Sheet }, { toMatrix }, { toPlot }, { speak }] = await Promise.all(
  ["format/sheet.ts", "format/matrix.ts", "chart/plot.ts", "i18n/load.ts"].map((path) =>
    vite.ssrLoadModule(`/src/${path}`),
  ),
);

function render({ columns, rows, component, locale }) {
  const sheet = new Sheet(columns, locale);
  const [shown, figures] = [sheet.visible(rows), sheet.named(component.y)];
  const total = (column) =>
    column.name in component.totals
      ? sheet.write(component.totals[column.name], column, sheet.sharedUnit(rows, column))
      : "";
  const grid = ["pivot", "heatmap"].includes(component.kind) ? toMatrix(sheet, rows, component) : null;
  const figureAt = (index) => (index === undefined ? "–" : sheet.text(rows[index], figures[0]));
  const [kind] = component.charts;
  const plot = kind && kind !== "scatter" ? toPlot(sheet, rows, component, figures, kind, 700) : null;
  return {
    table: [
      shown.map(({ label }) => label),
      ...rows.map((row) => shown.map((each) => sheet.text(row, each))),
    ],
    total: shown.map(total),
    pivot: grid && [
      [sheet.column(component.x).label, ...grid.series],
      ...grid.cells.map((line, x) => [grid.xs[x], ...grid.series.map((_, place) => figureAt(line[place]))]),
    ],
    chart: plot && {
      labels: plot.labels,
      stacked: plot.stacked,
      series: plot.series.map(({ name, points }) => [name, points.map((point) => point?.text ?? "–")]),
    },
  };
}

const rendered = [];
for (const result of await json(process.stdin)) {
  await speak(result.locale);
  rendered.push(render(result));
}
console.log(JSON.stringify(rendered));
await vite.close();
