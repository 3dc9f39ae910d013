import { useMemo, useState } from "preact/hooks";
import type { Column, Row } from "../api/types";
import { toMatrix } from "../format/matrix";
import { addUp } from "../format/numbers";
import { words } from "../words";
import { Pager, pageSize, Shortfall } from "./rows";
import { Scroller } from "./Table";
import type { ViewProps } from "./view";

interface PivotProps extends ViewProps {
  rows: Row[];
  figure: Column;
  /** Shades each cell by its figure, which makes a heatmap. */
  shaded: boolean;
}

export function Pivot({ part, sheet, onDrill, rows, figure, shaded }: PivotProps) {
  const [offset, setOffset] = useState(0);
  const { xs, series, cells } = useMemo(() => toMatrix(sheet, rows, part.component), [sheet, rows, part]);
  const figureAt = (index: number | undefined) => {
    const value = sheet.cell(rows[index ?? -1] ?? [], figure);
    return value === null || typeof value === "boolean" ? [] : [value];
  };
  const sizes = rows.flatMap((_, index) => figureAt(index)).map(Number);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const totalled = !shaded && figure.name in part.component.totals && rows.length === part.row_count;
  const unit = sheet.sharedUnit(rows, figure);

  function total(indexes: (number | undefined)[]) {
    const values = indexes.flatMap(figureAt);
    return sheet.write(values.length ? addUp(values) : null, figure, unit);
  }

  function cell(index: number | undefined, key: number) {
    const [row, [value]] = [rows[index ?? -1], figureAt(index)];
    if (index === undefined || !row || value === undefined) {
      return (
        <td key={key} class="figure muted">
          {words.noValue}
        </td>
      );
    }
    const text = sheet.text(row, figure);
    const heat = shaded ? { "--heat": (Number(value) - least) / (most - least || 1) } : undefined;
    return (
      <td key={key} class={shaded ? "figure heat" : "figure"} style={heat}>
        {onDrill ? (
          <button
            type="button"
            title={words.turn.drill(sheet.label(row))}
            onClick={() => onDrill(index, sheet.label(row))}
          >
            {text}
          </button>
        ) : (
          text
        )}
      </td>
    );
  }

  return (
    <>
      <Scroller label={part.reading}>
        <table class={shaded ? "pivot heatmap" : "pivot"}>
          <thead>
            <tr>
              <th scope="col">{sheet.column(part.component.x)?.label}</th>
              {[...series, ...(totalled ? [words.result.total] : [])].map((name, place) => (
                <th key={place} scope="col" class="figure">
                  <span dir="auto">{name}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {cells.slice(offset, offset + pageSize(xs.length)).map((line, x) => (
              <tr key={offset + x}>
                <th scope="row">{xs[offset + x]}</th>
                {series.map((_, place) => cell(line[place], place))}
                {totalled && <td class="figure total">{total(line)}</td>}
              </tr>
            ))}
          </tbody>
          {totalled && (
            <tfoot>
              <tr>
                <th scope="row">{words.result.total}</th>
                {series.map((_, place) => (
                  <td key={place} class="figure">
                    {total(cells.map((line) => line[place]))}
                  </td>
                ))}
                <td class="figure">
                  {sheet.write(part.component.totals[figure.name] ?? null, figure, unit)}
                </td>
              </tr>
            </tfoot>
          )}
        </table>
      </Scroller>
      {shaded && (
        <p class="heat-scale" aria-hidden>
          {words.result.scale.low}
          <i />
          {words.result.scale.high}
        </p>
      )}
      <Pager offset={offset} count={xs.length} onGo={setOffset} />
      <Shortfall shown={rows.length} all={part.row_count} />
    </>
  );
}
