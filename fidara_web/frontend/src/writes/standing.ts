// A proposal's state in a sentence, for when the answer's own words no longer hold.
import { series } from "../i18n";
import type { Proposal, RowState } from "./api";
import { sumOf, tally } from "./shown";
import { text } from "./wording";

export const wasSent = ({ counts }: Proposal) => sumOf(counts, "written", "in_doubt", "disputed") > 0;

/** Equal for two looks at a proposal between which nothing happened. */
export const stamp = ({ id, state, counts, rows, amendment, next_check }: Proposal) =>
  JSON.stringify([
    id,
    state,
    tally(counts).sort(),
    amendment,
    next_check,
    rows.map(({ set }) => Object.entries(set).sort()),
  ]);

function ofDocument({ rows: [parent], counts, row_count, form }: Proposal): string {
  if (parent?.state === "in_doubt" || parent?.state === "disputed")
    return text.said.parentInDoubt(form.label);
  if (parent?.state !== "written") return text.said.nothing;
  const name = parent.name || text.said.unnamed(parent.record_id ?? "");
  const [saved, all] = [sumOf(counts, "written") - 1, row_count - 1 - sumOf(counts, "skipped")];
  const unclear = sumOf(counts, "in_doubt", "disputed");
  return [
    text.said.document(name, saved, all),
    unclear ? text.said.linesInDoubt(unclear) : "",
    all > saved + unclear ? text.said.linesUnsaved(all - saved - unclear) : "",
  ].join(" ");
}

function outcome(proposal: Proposal): string {
  const { counts, row_count, undoes, lines, approval_id } = proposal;
  const whole = counts.written === row_count;
  if (undoes && whole) return text.said.undone;
  if (undoes && approval_id) return text.said.undoWaits;
  if (lines) return approval_id && !wasSent(proposal) ? "" : ofDocument(proposal);
  if (row_count > 1) {
    const parts = Object.entries(text.said.rows).flatMap(([state, words]) => {
      const n = sumOf(counts, state as RowState);
      return n ? [words(n)] : [];
    });
    return (undoes ? text.said.undoTally : text.said.tally)(series(parts));
  }
  if (whole) return text.said.saved;
  if (wasSent(proposal)) return text.said.inDoubt;
  return approval_id || proposal.amendment ? "" : text.said.nothing;
}

/** `summary` is the server's own count, for an import. `amendments` update records in place of new ones, or undo that. */
export function standing(proposal: Proposal, amendments: Proposal[], summary?: string): string {
  if (proposal.withheld || proposal.state === "revoked") return proposal.note;
  if (proposal.state === "applying") return text.said.saving;
  const updated = amendments.reduce(
    (sum, { counts, undoes }) => sum + (undoes ? -1 : 1) * (counts.written ?? 0),
    0,
  );
  const waits = proposal.approval_id || amendments.some((each) => each.approval_id);
  return [
    summary ?? outcome(proposal),
    updated ? text.said.updated(updated) : "",
    waits ? (wasSent(proposal) || updated || proposal.undoes ? text.said.restWaits : text.said.waits) : "",
  ]
    .join(" ")
    .replace(/ +/g, " ")
    .trim();
}
