import { ArrowDown, ArrowUp, ChevronRight, CircleHelp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Column, Order } from "../api/types";
import { IconButton } from "../controls/buttons";
import { isCode, isNumeric } from "../format/numbers";
import { directionOf } from "../i18n";
import { why } from "../state/turns";
import { words } from "../words";
import { usePage } from "./rows";
import type { ViewProps } from "./view";

const isFigure = (column: Column) => isNumeric(column) && !isCode(column);
const alignment = (column: Column) => (isFigure(column) ? "figure" : column.type === "string" ? "words" : "");

/** Figures sort from the highest first. A third click brings back the answer's own order. */
function nextOrder(column: Column, order: Order | null): Order | null {
  const first = isFigure(column);
  if (order?.sort !== column.name) return { sort: column.name, desc: first };
  return order.desc === first ? { sort: column.name, desc: !first } : null;
}

export function Scroller({ label, children }: { label: string | null; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll what is too wide
    <figure class="scroller" tabIndex={0} aria-label={label ?? words.result.view.table}>
      {children}
    </figure>
  );
}

export function Table(props: ViewProps) {
  const { part, sheet, onDrill } = props;
  const { shown, wanted, go, loading, footer } = usePage(props);
  const columns = sheet.visible([...part.rows, ...shown.rows]);
  const { totals } = part.component;
  const hasTotals = part.row_count > 1 && columns.some(({ name }) => name in totals);
  const Arrow = shown.order?.desc ? ArrowDown : ArrowUp;

  return (
    <>
      <Scroller label={part.reading}>
        <table aria-busy={loading}>
          <thead>
            <tr>
              {columns.map((column) => {
                const sorted = shown.order?.sort === column.name;
                return (
                  <th
                    key={column.name}
                    scope="col"
                    class={alignment(column)}
                    aria-sort={sorted ? (shown.order?.desc ? "descending" : "ascending") : undefined}
                  >
                    <button
                      type="button"
                      disabled={props.fixedOrder}
                      onClick={() => go({ offset: 0, order: nextOrder(column, wanted.order) })}
                    >
                      <span dir={directionOf(column.label)}>{column.label}</span>
                      {sorted && <Arrow aria-hidden />}
                    </button>
                  </th>
                );
              })}
              {onDrill && (
                <th scope="col" class="drill">
                  <span class="unseen">{words.result.records}</span>
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {shown.rows.map((row, index) => {
              const label = sheet.label(row);
              // Selecting a figure to copy it also ends in a click.
              const onClick = (event: MouseEvent) => {
                if (event.detail === 0 || !String(getSelection()))
                  onDrill?.(shown.offset + index, label, shown.order);
              };
              return (
                <tr key={shown.offset + index} class={onDrill && "drillable"} onClick={onDrill && onClick}>
                  {columns.map((column) => (
                    <td
                      key={column.name}
                      class={`${alignment(column)} ${sheet.cell(row, column) === null ? "muted" : ""}`}
                    >
                      <bdi>{sheet.text(row, column)}</bdi>
                    </td>
                  ))}
                  {onDrill && (
                    <td class="drill">
                      {part.component.explainable && (
                        <IconButton
                          icon={CircleHelp}
                          label={words.turn.why(label)}
                          onClick={(event) => {
                            event.stopPropagation();
                            void why(props.at, { row: shown.offset + index, ...shown.order }, label);
                          }}
                        />
                      )}
                      <IconButton icon={ChevronRight} label={words.turn.drill(label)} />
                    </td>
                  )}
                </tr>
              );
            })}
          </tbody>
          {hasTotals && (
            <tfoot>
              <tr>
                {columns.map((column, index) => (
                  <td key={column.name} class={alignment(column)}>
                    {column.name in totals
                      ? sheet.write(totals[column.name] ?? null, column, sheet.sharedUnit(part.rows, column))
                      : index === 0 && words.result.total}
                  </td>
                ))}
                {onDrill && <td />}
              </tr>
            </tfoot>
          )}
        </table>
      </Scroller>
      {footer}
    </>
  );
}
