import { words } from "../words";
import type { Proposal, ProposedRow } from "./api";
import { showsTwin, TwinNote } from "./RowChoices";
import { shown, toneOf } from "./shown";
import { text } from "./wording";

export function RowMessage({ row }: { row: ProposedRow }) {
  if (showsTwin(row) && row.earlier !== "in_doubt" && row.earlier !== "edited") return <TwinNote row={row} />;
  return (
    <p class={`remark ${toneOf(row.state) || "wary"}`} dir="auto">
      {row.from_app && <b>{text.appSays} </b>}
      <bdi>{row.message}</bdi>
    </p>
  );
}

/** A single row, field by field. A message stands under the field that it names. */
export function OneChange({ form, row }: { form: Proposal["form"]; row: ProposedRow }) {
  const fields = form.fields.filter(({ name }) => name in row.set || name in row.now || name === row.field);
  const updating = form.verb === "update";
  return (
    <>
      <table class="one">
        <thead class={updating ? "" : "unseen"}>
          <tr>
            <th scope="col">{text.columns.field}</th>
            {updating && <th scope="col">{text.columns.old}</th>}
            <th scope="col">{updating ? text.columns.next : text.columns.value}</th>
          </tr>
        </thead>
        <tbody>
          {fields.map((field) => (
            <tr key={field.name}>
              <th scope="row">{field.label}</th>
              {updating && (
                <td class="muted">
                  <bdi>{field.name in row.old ? shown(field, row.old[field.name], row) : words.noValue}</bdi>
                </td>
              )}
              <td>
                <b>
                  <bdi>{field.name in row.set ? shown(field, row.set[field.name], row) : words.noValue}</bdi>
                </b>
                {field.name in row.now && (
                  <p class="remark wary">
                    {text.foundNow} <bdi>{shown(field, row.now[field.name], row)}</bdi>
                  </p>
                )}
                {field.name === row.field && <RowMessage row={row} />}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {row.message && !row.field && <RowMessage row={row} />}
    </>
  );
}
