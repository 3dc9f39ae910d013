import type { EChartsCoreOption } from "echarts/core";
import { isolate, language } from "../i18n";
import { words } from "../words";
import { type Colours, colourAt } from "./colours";
import { LETTER_WIDTH, type Plot } from "./plot";
import { tooltip } from "./tooltip";

type Mark = { dataIndex: number };

const MOST_MARKED_POINTS = 24;
const AXIS_WIDTH = 60;
// ECharts leaves no room below a label for the tails of g, p and y.
const LABEL_BOUNDS = { top: 0, right: 0, bottom: 4, left: 0 };

function describe(plot: Plot, colours: Colours, place: number): HTMLElement {
  const lines = plot.series.flatMap(({ name, look, points }, index) => {
    const point = points[place];
    const colour = colourAt(colours, plot.kind === "pie" ? place : index, look);
    if (point?.across && plot.scatter)
      return [
        { name: plot.scatter.xName, text: point.across.text },
        { name, text: point.text },
      ];
    return point ? [{ name, text: point.text, colour }] : [];
  });
  return tooltip(plot.labels[place] ?? "", lines.length ? lines : [{ name: "", text: words.noValue }]);
}

function valueAxis(colours: Colours, formatter: (value: number) => string, whole = false) {
  return {
    type: "value",
    minInterval: whole ? 1 : 0,
    splitNumber: 4,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { color: colours.muted, formatter, hideOverlap: true },
    splitLine: { lineStyle: { color: colours.grid } },
    nameTextStyle: { color: colours.muted },
  };
}

function pie(plot: Plot, colours: Colours) {
  const data = plot.series[0]?.points.map((point, place) => ({
    value: point?.value,
    itemStyle: { color: colourAt(colours, place) },
  }));
  const itemStyle = { borderColor: colours.surface, borderWidth: 2, borderRadius: 4 };
  return { series: [{ type: "pie", radius: ["56%", "88%"], label: { show: false }, itemStyle, data }] };
}

function scatter(plot: Plot, colours: Colours, { xName, yName, xTick }: NonNullable<Plot["scatter"]>) {
  const data = plot.series[0]?.points.map((point) => [point?.across?.value, point?.value]);
  return {
    xAxis: { ...valueAxis(colours, xTick), scale: true, name: xName, nameLocation: "middle", nameGap: 30 },
    yAxis: { ...valueAxis(colours, plot.tick, plot.whole), scale: true, name: yName, nameLocation: "middle" },
    series: [
      { type: "scatter", symbolSize: 9, itemStyle: { color: colourAt(colours, 0), opacity: 0.7 }, data },
    ],
  };
}

/** Shades between two bounds, by stacking their difference on an unseen copy of the lower. */
function interval(plot: Plot, colours: Colours) {
  const [low, high] = plot.series.filter(({ look }) => look === "bound").map(({ points }) => points);
  if (!low || !high) return [];
  const unseen = {
    type: "line",
    stack: "interval",
    stackStrategy: "all",
    silent: true,
    symbol: "none",
    lineStyle: { opacity: 0 },
  };
  const gaps = low.map((point, place) => point && (high[place]?.value ?? point.value) - point.value);
  return [
    { ...unseen, data: low.map((point) => point?.value ?? null) },
    { ...unseen, data: gaps, areaStyle: { color: colourAt(colours, 1), opacity: 0.14 } },
  ];
}

function alongCategories(plot: Plot, colours: Colours, width: number) {
  const { kind, labels, sideways, stacked } = plot;
  const bars = kind === "bar";
  // Sideways bars start where the reader's lines do. Time runs from left to right in every language.
  const mirrored = sideways && language.value.rtl;
  const [start, end] = mirrored ? ["right", "left"] : ["left", "right"];
  const longestFigure = Math.max(
    0,
    ...(plot.series[0]?.points ?? []).map((point) => point?.text.length ?? 0),
  );
  const figureWidth = (longestFigure + 1) * LETTER_WIDTH;
  const figuresFit =
    bars && plot.series.length === 1 && (sideways || labels.length * figureWidth < width - AXIS_WIDTH);
  const categories = {
    type: "category",
    data: labels,
    inverse: sideways,
    ...(sideways && { position: start }),
    boundaryGap: bars,
    axisTick: { show: false },
    axisLine: { onZero: false, lineStyle: { color: colours.grid } },
    axisLabel: {
      color: sideways ? colours.text : colours.muted,
      margin: 12,
      // The mark would crowd out other labels. The point's look and the line under the chart say it instead.
      formatter: (label: string) => isolate(label.replace(words.partPeriod(""), "")),
      ...(sideways && { interval: 0, width: Math.min(220, width * 0.36), overflow: "truncate" }),
    },
  };
  // Sideways bars that carry their figures need no scale.
  const values = {
    ...valueAxis(colours, plot.tick, plot.whole),
    inverse: mirrored,
    ...(sideways && figuresFit && { show: false, max: ({ max }: { max: number }) => Math.max(max, 0) }),
  };
  const series = plot.series.map(({ points, look }, place) => {
    const color = colourAt(colours, place, look);
    const faint = bars ? { itemStyle: { opacity: 0.45 } } : { symbol: "emptyCircle", symbolSize: 9 };
    const data = points.map((point) =>
      point?.partial ? { value: point.value, ...faint } : (point?.value ?? null),
    );
    const shared = { data, stack: stacked ? "all" : undefined };
    if (!bars) {
      return {
        ...shared,
        type: "line",
        symbol: "circle",
        // Marks stay in a long line, unseen, so that each point can still be clicked.
        symbolSize: points.length <= MOST_MARKED_POINTS && look !== "bound" ? 6 : 3,
        showAllSymbol: points.length <= 400 || "auto",
        itemStyle: { color },
        lineStyle: { width: look === "bound" ? 1 : 2, type: look === "plain" ? "solid" : "dashed" },
        areaStyle: kind === "area" && look === "plain" ? { opacity: stacked ? 0.4 : 0.14 } : undefined,
      };
    }
    return {
      ...shared,
      type: "bar",
      barMaxWidth: sideways ? 20 : 56,
      itemStyle: { color, borderRadius: stacked ? 0 : 3 },
      label: {
        show: figuresFit,
        position: sideways ? end : "top",
        color: colours.text,
        formatter: ({ dataIndex }: Mark) => points[dataIndex]?.text ?? "",
      },
    };
  });
  return {
    grid: {
      top: sideways ? 4 : 24,
      [end]: sideways && figuresFit ? figureWidth : bars ? 12 : 28,
      bottom: 0,
      [start]: 0,
      outerBounds: LABEL_BOUNDS,
    },
    xAxis: sideways ? values : categories,
    yAxis: sideways ? categories : values,
    series: bars ? series : [...series, ...interval(plot, colours)],
  };
}

export function toOption(
  plot: Plot,
  colours: Colours,
  width: number,
): EChartsCoreOption & { series: object[] } {
  const byItem = plot.kind === "pie" || plot.kind === "scatter";
  return {
    animation: false,
    textStyle: { fontFamily: colours.font },
    grid: { top: 12, right: 16, bottom: 0, left: 0, outerBounds: LABEL_BOUNDS },
    tooltip: {
      trigger: byItem ? "item" : "axis",
      confine: true,
      padding: 0,
      borderWidth: 0,
      backgroundColor: "transparent",
      extraCssText: "box-shadow:none",
      axisPointer: {
        type: plot.kind === "bar" ? "shadow" : "line",
        lineStyle: { color: colours.faint },
        shadowStyle: { color: "rgba(128,128,140,0.1)" },
      },
      formatter: (marks: Mark | Mark[]) => describe(plot, colours, [marks].flat()[0]?.dataIndex ?? 0),
    },
    ...(plot.kind === "pie"
      ? pie(plot, colours)
      : plot.scatter
        ? scatter(plot, colours, plot.scatter)
        : alongCategories(plot, colours, width)),
  };
}
