import { useState } from "preact/hooks";
import { Button } from "../controls/buttons";
import { formatDate, formatInstant } from "../format/dates";
import { directionOf, language } from "../i18n";
import { locale, timezone } from "../state/session";
import { text as writes } from "../writes/wording";
import { files, type Plain, type SheetColumn, type SheetRow, type SheetView } from "./api";
import type { Act } from "./Panel";
import { text } from "./wording";

const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const STATES: Record<string, string> = writes.rowStates;

function shown(cell: Plain, { type, percent }: SheetColumn): string {
  if (typeof cell === "string" && /^\d{4}-\d\d-\d\d/.test(cell) && type.startsWith("date"))
    return formatDate(cell, null, locale.value);
  if (typeof cell !== "number") return String(cell ?? "");
  if (percent)
    return cell.toLocaleString(locale.value, {
      style: "percent",
      minimumFractionDigits: 1,
      maximumFractionDigits: 2,
    });
  // A whole number may be a year or an id, which grouping would spoil.
  if (type !== "decimal") return String(cell);
  return cell.toLocaleString(locale.value, { minimumFractionDigits: 2, maximumFractionDigits: 6 });
}

/** As the user would type it, so that saving it unchanged changes nothing. */
const typed = (cell: Plain) =>
  typeof cell === "number"
    ? cell.toLocaleString(locale.value, {
        useGrouping: false,
        maximumFractionDigits: 20,
        numberingSystem: "latn",
      })
    : String(cell ?? "");

function Inspector({ view, row, at, act }: { view: SheetView; row: SheetRow; at: number; act?: Act }) {
  const [column, mark, formula] = [view.columns[at], row.marks[at], row.formulas[at]];
  if (!column) return null;
  const [cell, value] = [`${column.letter}${row.number}`, formula ?? typed(row.cells[at] ?? null)];
  const fixed = !act || !!formula || row.is_total;
  const source = mark?.source && {
    ...mark.source,
    as_of: mark.source.as_of && formatInstant(mark.source.as_of, locale.value, timezone.value),
  };

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const entered = String(new FormData(event.target as HTMLFormElement).get("value"));
    const change = { sheet: view.sheet, row: row.number, column: column?.name ?? "", text: entered };
    if (entered !== value) void act?.(() => files.type(view.file.file_id, change));
  }

  return (
    <>
      <form key={`${cell} ${value}`} class="field" onSubmit={submit}>
        <strong>{cell}</strong>
        <input
          name="value"
          dir="auto"
          autocomplete="off"
          aria-label={text.value(cell)}
          defaultValue={value}
          readOnly={fixed}
        />
        {!fixed && <Button submit>{text.save}</Button>}
      </form>
      {(mark?.message || row.message) && (
        <p dir={directionOf(mark?.message || row.message)}>{mark?.message || row.message}</p>
      )}
      {mark?.kind === "changed" && <p>{text.was(mark.was ?? "")}</p>}
      {mark?.kind === "edited" && <p>{text.edited}</p>}
      {source && (
        <dl>
          {(["record", "period", "as_of", "query"] as const).map(
            (fact) =>
              source[fact] && (
                <div key={fact}>
                  <dt>{text.source[fact]}</dt>
                  <dd dir="auto">{source[fact]}</dd>
                </div>
              ),
          )}
        </dl>
      )}
    </>
  );
}

/** One tab stop, with the arrow keys moving between cells. Without `act`, nothing can be changed. */
export function Grid({ view, busy, act }: { view: SheetView; busy: boolean; act?: Act }) {
  const [chosen, choose] = useState<{ number: number; at: number } | null>(null);
  const row = view.rows.find(({ number }) => number === chosen?.number);
  const hasStates = view.rows.some(({ state }) => state);

  function onKeyDown(event: KeyboardEvent) {
    const [move, cell] = [MOVES[event.key], (event.target as HTMLElement).closest("td")];
    if (!move || !cell) return;
    event.preventDefault();
    const line =
      cell.closest("tbody")?.rows[(cell.parentElement as HTMLTableRowElement).sectionRowIndex + move[0]];
    line?.cells[cell.cellIndex + (language.value.rtl ? -move[1] : move[1])]?.querySelector("button")?.focus();
  }

  return (
    <>
      <div class="sheet-grid">
        <table aria-busy={busy} aria-label={view.sheet} onKeyDown={onKeyDown}>
          <thead>
            <tr>
              <th scope="col">{text.row}</th>
              {hasStates && <th scope="col">{text.status}</th>}
              {view.columns.map(({ letter, name, type }) => (
                <th
                  key={letter}
                  scope="col"
                  class={type === "integer" || type === "decimal" ? "figure" : undefined}
                >
                  <small>{letter}</small> <bdi>{name}</bdi>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {view.rows.map((each, line) => (
              <tr key={each.number} class={each.is_total ? "totals" : undefined}>
                <th scope="row">{each.number}</th>
                {hasStates && (
                  <td class="state" data-state={each.state} title={each.message}>
                    {STATES[each.state ?? ""]}
                  </td>
                )}
                {view.columns.map((column, at) => {
                  const [cell = null, mark] = [each.cells[at], each.marks[at]];
                  const current = each === row && at === chosen?.at;
                  const select = () => choose({ number: each.number, at });
                  return (
                    <td
                      key={column.letter}
                      class={typeof cell === "number" ? "figure" : undefined}
                      data-mark={mark?.kind}
                    >
                      <button
                        type="button"
                        tabIndex={current || (!row && line + at === 0) ? 0 : -1}
                        aria-current={current}
                        aria-label={
                          cell === null || cell === "" ? `${column.letter}${each.number}` : undefined
                        }
                        title={mark?.message || undefined}
                        onFocus={select}
                        onClick={select}
                      >
                        <bdi>{shown(cell, column)}</bdi>
                      </button>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="inspector">
        {row && chosen ? (
          <Inspector view={view} row={row} at={chosen.at} act={act} />
        ) : (
          <p>{text.pickCell}</p>
        )}
      </div>
    </>
  );
}
