import {
  ChartArea,
  ChartColumn,
  ChartLine,
  ChartNoAxesGantt,
  ChartPie,
  ChartScatter,
  Grid3x3,
  History,
  SearchX,
  Table2,
  TableProperties,
} from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { Part, PartAddress } from "../api/types";
import { Chart } from "../chart/Chart";
import { Choice } from "../controls/buttons";
import { Empty } from "../controls/states";
import { isNumeric } from "../format/numbers";
import { SEPARATOR, splitReading } from "../format/reading";
import { Sheet } from "../format/sheet";
import { directionOf } from "../i18n";
import { locale } from "../state/session";
import { drill } from "../state/turns";
import { words } from "../words";
import { Detail } from "./Detail";
import { Pivot } from "./Pivot";
import { Provenance } from "./Provenance";
import { AllRows } from "./rows";
import { Stat } from "./Stat";
import { Table } from "./Table";
import { Timeline } from "./Timeline";
import type { ViewProps } from "./view";
import { Waterfall } from "./Waterfall";
import { Why } from "./Why";

export const ICONS = {
  table: Table2,
  bar: ChartColumn,
  line: ChartLine,
  area: ChartArea,
  pie: ChartPie,
  scatter: ChartScatter,
  pivot: TableProperties,
  heatmap: Grid3x3,
  timeline: History,
  waterfall: ChartNoAxesGantt,
};

export type View = keyof typeof ICONS;

const isSingle = ({ row_count, component: { kind } }: Part) =>
  row_count === 1 && (kind === "stat" || kind === "detail");

/** The server's pick comes first. A table is always on offer. */
export function viewsOf(part: Part): View[] {
  if (part.row_count === 0 || isSingle(part)) return [];
  const { kind, charts, x, series, y } = part.component;
  const grids: View[] = x && series && y.length ? ["pivot", "heatmap"] : [];
  const all: View[] = [
    ...charts,
    ...grids,
    ...(kind === "timeline" || kind === "waterfall" ? [kind] : []),
    "table",
  ];
  const first = kind === "chart" ? all[0] : all.find((view) => view === kind);
  return [...new Set([first ?? "table", ...all])];
}

/** The views that draw figures. Any figure that cannot share an axis with the server's pick is one click away. */
function Figures({
  view,
  ...props
}: ViewProps & { view: Exclude<View, "table" | "timeline" | "waterfall"> }) {
  const { sheet, part } = props;
  const grid = view === "pivot" || view === "heatmap";
  const [picked, setPicked] = useState<string | null>(null);
  const families = useMemo(() => {
    const chosen = sheet.named(part.component.y);
    const others = sheet.columns.filter(
      (column) => column.role === "measure" && isNumeric(column) && !chosen.includes(column),
    );
    return [chosen, ...(view === "pie" || view === "scatter" ? [] : others.map((column) => [column]))];
  }, [sheet, part, view]);
  const figures = families.find((family) => family.some(({ name }) => name === picked)) ?? families[0] ?? [];
  const [figure] = figures;
  if (!figure) return <Table {...props} />;
  const labels = new Map(
    families.map((family) => [
      family[0]?.name ?? "",
      family
        .filter((column, place) => !place || !column.compares)
        .map(({ label }) => label)
        .join(", "),
    ]),
  );
  return (
    <>
      {families.length > 1 && (
        <Choice
          label={words.result.figure}
          names={[...labels.keys()]}
          labels={Object.fromEntries(labels)}
          value={figure.name}
          onChange={setPicked}
        />
      )}
      <AllRows part={part} at={props.at}>
        {(rows) =>
          grid ? (
            <Pivot {...props} rows={rows} figure={figure} shaded={view === "heatmap"} />
          ) : (
            <Chart {...props} rows={rows} figures={figures} kind={view} />
          )
        }
      </AllRows>
    </>
  );
}

/** A result's figures or rows, without its title and notes. */
export function ResultBody({ view = "table", ...props }: ViewProps & { view?: View }) {
  const { part } = props;
  if (part.row_count === 0) return <Empty icon={SearchX} text={words.result.empty} />;
  if (isSingle(part)) return part.component.kind === "stat" ? <Stat {...props} /> : <Detail {...props} />;
  if (view === "table") return <Table {...props} />;
  if (view === "waterfall") return <Waterfall {...props} />;
  return view === "timeline" ? <Timeline {...props} /> : <Figures {...props} view={view} />;
}

/** A `label` takes the reading's place as the title. */
export function Result({ part, at, label }: { part: Part; at: PartAddress; label?: string }) {
  const language = locale.value;
  const sheet = useMemo(() => new Sheet(part.columns, language), [part, language]);
  const { kind, drillable } = part.component;
  const views = viewsOf(part);
  const [view = "table", setView] = useState(views[0]);
  const onDrill: ViewProps["onDrill"] = drillable
    ? (row, label, order = null) => drill(at, row, order, label)
    : undefined;
  const [own, details] = splitReading(part);
  const title = label && label !== part.reading ? label : own;
  const qualifiers = (title === own ? details : [own, ...details]).filter(Boolean).join(SEPARATOR);
  const props = { part, at, sheet, onDrill };

  return (
    <div class="result" data-kind={kind}>
      <header>
        <hgroup>
          {title && <h2 dir={directionOf(title)}>{title}</h2>}
          {qualifiers && (
            <p class="sentence" dir={directionOf(qualifiers)}>
              {qualifiers}
            </p>
          )}
        </hgroup>
        {views.length > 1 && (
          <Choice
            label={words.result.views}
            names={views}
            labels={words.result.view}
            icons={ICONS}
            value={view}
            onChange={setView}
          />
        )}
      </header>
      <ResultBody {...props} view={view} />
      {part.component.explainable && <Why {...props} />}
      <Provenance part={part} at={at} />
    </div>
  );
}
