import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { type Proposal, type ProposedRow, writes } from "./api";
import { Rows } from "./ManyChanges";
import { OneChange } from "./OneChange";
import { type Editing, isEditable, RowChoices } from "./RowChoices";
import { toneOf } from "./shown";
import { text } from "./wording";

interface Props {
  proposal: Proposal;
  lines: NonNullable<Proposal["lines"]>;
  parent: ProposedRow;
  editing?: Editing;
}

/** A new record above all its lines. None is left for another page, since one click approves them all. */
export function DocumentChanges({ proposal, lines, parent, editing }: Props) {
  const loaded = useLoad(() => writes.rows(proposal.id, null, 1, proposal.row_count), proposal);
  const form = { ...lines, fields: lines.fields.filter(({ name }) => name !== lines.link) };
  return (
    <>
      <h4>
        {proposal.form.label} <span class={toneOf(parent.state)}>{text.rowStates[parent.state]}</span>
      </h4>
      <OneChange form={proposal.form} row={parent} />
      {editing && isEditable(parent) && <RowChoices row={parent} editing={editing} />}
      <h4>{lines.label}</h4>
      <Await loaded={loaded}>{(rows) => <Rows form={form} rows={rows} editing={editing} />}</Await>
    </>
  );
}
