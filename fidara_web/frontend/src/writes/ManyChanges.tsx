import { Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { Choice, IconButton } from "../controls/buttons";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { type FormField, type Proposal, type ProposedRow, type RowState, writes } from "./api";
import { RowMessage } from "./OneChange";
import { Pages } from "./Pages";
import { type Editing, isEditable, RowChoices } from "./RowChoices";
import { count, shown, tally, toneOf } from "./shown";
import { text } from "./wording";

const PAGE = 8;

function Cell({ field, row }: { field: FormField; row: ProposedRow }) {
  const { name } = field;
  return (
    <td class={name === row.field ? "faulty" : ""}>
      {name in row.set && name in row.old && <s class="muted">{shown(field, row.old[name], row)}</s>}
      {name in row.set && <bdi>{shown(field, row.set[name], row)}</bdi>}
      {name in row.now && <p class="remark wary">{`${text.foundNow} ${shown(field, row.now[name], row)}`}</p>}
    </td>
  );
}

const placeOf = (row: ProposedRow) => row.ref || String(row.line ? row.number : row.number + 1);

export function Rows({
  form,
  rows,
  editing,
}: {
  form: Proposal["form"];
  rows: ProposedRow[];
  editing?: Editing;
}) {
  const fields = form.fields.filter(({ name }) =>
    rows.some((row) => name in row.set || name in row.now || name === row.field),
  );
  const updating = form.verb === "update";
  const headings = [text.columns.row, text.columns.state, ...(updating ? [text.columns.record] : [])];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="scroller" tabIndex={0} aria-label={form.label}>
      <table class="many">
        <thead>
          <tr>
            {[...headings, ...fields.map((field) => field.label)].map((heading, place) => (
              <th key={place} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        {rows.map((row) => (
          <tbody key={row.number}>
            <tr>
              <td class="muted place">
                {placeOf(row)}
                {editing && isEditable(row) && (
                  <IconButton
                    icon={Pencil}
                    label={text.editRow(placeOf(row))}
                    disabled={editing.busy}
                    onClick={() => editing.onEdit(row)}
                  />
                )}
              </td>
              <td class={toneOf(row.state)}>{text.rowStates[row.state]}</td>
              {updating && <td dir="auto">{row.name || row.target}</td>}
              {fields.map((field) => (
                <Cell key={field.name} field={field} row={row} />
              ))}
            </tr>
            {/* On a line of its own, so that on a phone it does not push the values out of sight. */}
            {(row.message || (editing && row.state === "skipped")) && (
              <tr class="about">
                <td colSpan={headings.length + fields.length}>
                  {row.message && <RowMessage row={row} />}
                  {editing && <RowChoices row={row} editing={editing} />}
                </td>
              </tr>
            )}
          </tbody>
        ))}
      </table>
    </section>
  );
}

/** A batch: its counts, each of which lists its rows. */
export function ManyChanges({ proposal, editing }: { proposal: Proposal; editing?: Editing }) {
  const { id, counts, row_count } = proposal;
  const [wanted, setWanted] = useState<{ state: RowState | "all"; offset: number }>({
    state: "all",
    offset: 0,
  });
  const state = wanted.state !== "all" && counts[wanted.state] ? wanted.state : null;
  const total = state ? (counts[state] ?? 0) : row_count;
  const offset = wanted.offset < total ? wanted.offset : 0;
  const page = useLoad(
    () => writes.rows(id, state, offset, PAGE),
    [id, state, offset, counts, proposal.approval_id, proposal.expires_at, proposal.rows],
  );
  const labels: Record<string, string> = { all: `${text.all} ${count(row_count)}` };
  for (const [each, amount] of tally(counts)) labels[each] = `${text.rowStates[each]} ${count(amount)}`;
  return (
    <>
      <Choice
        label={text.filter}
        names={Object.keys(labels)}
        labels={labels}
        value={state ?? "all"}
        onChange={(name) => setWanted({ state: name as RowState | "all", offset: 0 })}
      />
      <Await loaded={page}>{(rows) => <Rows form={proposal.form} rows={rows} editing={editing} />}</Await>
      <Pages
        offset={offset}
        size={PAGE}
        total={total}
        onTurn={(offset) => setWanted({ state: state ?? "all", offset })}
      />
    </>
  );
}
