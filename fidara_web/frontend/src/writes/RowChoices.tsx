// What the user can do with one row of a card, and the twin that it is held back for.
import { Button } from "../controls/buttons";
import { type Choice, type Proposal, type ProposedRow, writes } from "./api";
import { text } from "./wording";

export type Act = (request?: () => Promise<unknown>) => Promise<void>;

/** A card that can still be changed. */
export interface Editing {
  proposal: Proposal;
  busy: boolean;
  act: Act;
  onEdit: (row: ProposedRow) => void;
}

export const isEditable = ({ state }: ProposedRow) =>
  !["sending", "written", "in_doubt", "disputed"].includes(state);

export const showsTwin = ({ twin, state }: ProposedRow) =>
  !!twin && (state === "repeat" || state === "ready");

export function TwinNote({ row }: { row: ProposedRow }) {
  const { twin } = row;
  if (!twin) return null;
  const place = twin.row === null || twin.row === undefined ? "" : twin.ref || String(twin.row + 1);
  return (
    <p class="remark wary twin">
      {place ? text.twinRow[twin.by](place) : text.twinRecord[twin.by]}{" "}
      <b>
        <bdi>{twin.name}</bdi>
      </b>
      {twin.contacts.map((contact) => (
        <bdi key={contact} class="muted">{` · ${contact}`}</bdi>
      ))}
    </p>
  );
}

export function RowChoices({ row, editing }: { row: ProposedRow; editing: Editing }) {
  const { proposal, busy, act } = editing;
  const button = (choice: Choice, label: string) => (
    <Button
      disabled={busy}
      onClick={() => act(() => writes.revise(proposal.id, { choice, row: row.number }))}
    >
      {label}
    </Button>
  );
  const skip = (row.line || !proposal.lines) && button("skip", text.skip);
  const hasMoreThanName = Object.keys(row.set).length > 1;
  const inFile = row.twin?.key === null;
  return (
    <div class="row-choices">
      {row.state === "repeat" && row.twin && (
        <>
          {skip}
          {(inFile || proposal.can_update_twins) &&
            hasMoreThanName &&
            button("update", inFile ? text.merge : text.updateTwin)}
          {button("add", text.addAnyway)}
        </>
      )}
      {row.state === "skipped" && button("edit", text.putBack)}
      {row.line && row.state === "failed" && button("edit", text.retry)}
      {row.line && (row.state === "invalid" || row.state === "failed") && skip}
    </div>
  );
}
