import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ChartKind, Column, Row } from "../api/types";
import { Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { Shortfall } from "../results/rows";
import type { ViewProps } from "../results/view";
import { dark } from "../state/session";
import { words } from "../words";
import { colourAt, pageColours } from "./colours";
import { toPlot } from "./plot";

const HEIGHT = 260;
const BAR_PITCH = 18;

export function Chart({
  part,
  sheet,
  onDrill,
  rows,
  figures,
  kind,
}: ViewProps & { rows: Row[]; figures: Column[]; kind: ChartKind }) {
  const canvas = useRef<HTMLDivElement>(null);
  const library = useLoad(() => import("./draw"));
  const [width, setWidth] = useState(0);
  const [room, setRoom] = useState(0);
  const plot = useMemo(
    () => toPlot(sheet, rows, part.component, figures, kind, width),
    [sheet, rows, part, figures, kind, width],
  );
  const colours = useMemo(() => pageColours(dark.value), [dark.value]);
  const pick = useRef(onDrill);
  pick.current = onDrill;

  useLayoutEffect(() => {
    const measure = () => {
      setWidth(canvas.current?.clientWidth ?? 0);
      setRoom(canvas.current?.clientHeight ?? 0);
    };
    const sizes = new ResizeObserver(measure);
    if (canvas.current) sizes.observe(canvas.current);
    measure();
    return () => sizes.disconnect();
  }, []);

  useEffect(() => {
    if (!canvas.current?.clientWidth) return;
    const onPick = (row: number) => pick.current?.(row, sheet.label(rows[row] ?? []));
    return library.value?.draw(canvas.current, plot, colours, pick.current && onPick);
  }, [library.value, plot, colours, sheet, rows, room]);

  if (library.error) return <Notice tone="error" text={words.problems.notShown} />;
  const barsPerLabel = plot.stacked ? 1 : plot.series.length;
  const height = plot.sideways ? 24 + plot.labels.length * (barsPerLabel * BAR_PITCH + 12) : HEIGHT;
  // A crowded axis leaves labels out, and with them the words that mark a part period.
  const partPeriods = plot.labels.filter((_, place) =>
    plot.series.some(({ points }) => points[place]?.partial),
  );
  const legend =
    kind === "pie"
      ? plot.labels.map((name, place) => ({
          name,
          look: undefined,
          text: plot.series[0]?.points[place]?.text,
        }))
      : plot.series.map(({ name, look }) => ({ name, look, text: null }));
  return (
    <>
      <div class={`chart ${kind}`}>
        <div
          ref={canvas}
          class="canvas"
          style={{
            "--height": `${height}px`,
            "--bars": plot.sideways ? plot.labels.length * barsPerLabel : 0,
          }}
          role="img"
          aria-label={words.result.chartLabel(words.result.view[kind], part.reading ?? "")}
        />
        {legend.length > 1 && (
          <ul class="legend">
            {legend.map(({ name, look, text }, place) => (
              <li key={place}>
                <i style={{ background: colourAt(colours, place, look) }} />
                <span>{name}</span>
                {text && <b>{text}</b>}
              </li>
            ))}
          </ul>
        )}
      </div>
      {partPeriods.length > 0 && (
        <p class="muted chart-note">{words.result.partPeriods(kind === "bar", partPeriods.join("; "))}</p>
      )}
      <Shortfall shown={plot.rowsDrawn} all={part.row_count} />
    </>
  );
}
