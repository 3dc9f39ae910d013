import "./writes.css";
import { Check, Pencil, RotateCw, ShieldAlert, ShieldCheck, Square, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { hasStatus } from "../api/http";
import { Button } from "../controls/buttons";
import { Notice, Skeleton } from "../controls/states";
import { entries } from "../state/chat";
import { timezone } from "../state/session";
import { type Earlier, type Proposal, type ProposedRow, writes } from "./api";
import { DocumentChanges } from "./DocumentChanges";
import { EditDialog } from "./EditDialog";
import { ManyChanges } from "./ManyChanges";
import { OneChange } from "./OneChange";
import { type Act, isEditable, RowChoices } from "./RowChoices";
import { headingOf, sumOf, toneOf } from "./shown";
import { wasSent } from "./standing";
import { useProposal } from "./useProposal";
import { text } from "./wording";

type PartProps = { proposal: Proposal; busy: boolean; act: Act };

const onlyRow = (proposal: Proposal) => (proposal.row_count === 1 ? proposal.rows[0] : undefined);
const isOpen = (proposal: Proposal) =>
  !proposal.withheld &&
  !proposal.successor &&
  !proposal.next_check &&
  proposal.state !== "revoked" &&
  proposal.state !== "applying";

/** Whether a later answer of this chat has that proposal as its own card. */
export const shownElsewhere = (id?: string | null) =>
  !!id && entries.value.some(({ answer }) => answer?.proposal?.id === id);

/** The new proposal is held back, and its own card says so. */
const proposeAgain = (proposal: Proposal, row: ProposedRow) =>
  writes.replace(proposal, row.set, timezone.value).catch((error) => {
    if (!hasStatus(error, 422)) throw error;
  });

function Badge({ proposal }: { proposal: Proposal }) {
  const row = onlyRow(proposal);
  const own = row && row.state !== "ready" && proposal.state !== "revoked" ? row.state : undefined;
  const { counts, state, row_count } = proposal;
  const partly =
    counts.written && state !== "applying" && sumOf(counts, "written", "skipped", "unchanged") < row_count;
  return (
    <span class={`badge ${own ? toneOf(own) : ""}`} role="status">
      {own ? text.rowStates[own] : partly ? text.partlySaved : text.states[state]}
    </span>
  );
}

function Assurance({ proposal }: { proposal: Proposal }) {
  const row = onlyRow(proposal);
  const say = (Icon: typeof Check | null, words: string) => (
    <p class="muted">
      {Icon && <Icon aria-hidden />}
      {words}
    </p>
  );
  const untried = proposal.lines && proposal.rows[0]?.state === "ready";
  if (proposal.approval_id && untried) return say(ShieldAlert, text.linesUntried);
  if (untried && proposal.state === "held") return say(null, text.mendLines);
  if (proposal.approval_id) {
    return proposal.app_rules_verified
      ? say(ShieldCheck, text.rulesVerified)
      : say(ShieldAlert, text.rulesPartly);
  }
  if (proposal.withheld) return say(null, proposal.note);
  if (row?.confirmed === "read_back" || row?.confirmed === "app")
    return say(Check, text.confirmed[row.confirmed]);
  if (proposal.state === "expired") return say(null, text.expired);
  return say(null, row?.message && proposal.state !== "revoked" ? "" : proposal.note);
}

function Repeats({ proposal, busy, act }: PartProps) {
  const kinds = (Object.entries(proposal.repeats) as [Earlier, number][]).filter(
    ([kind]) => kind !== "edited" || !proposal.amendment || proposal.can_amend,
  );
  // A single row, or a document's parent, has these choices beside its twin.
  if ((proposal.lines || onlyRow(proposal)) && proposal.rows[0]?.twin && !proposal.repeats.edited)
    return null;
  const forAll = (choice: "skip" | "update", held_as: Earlier, label: string) => (
    <Button disabled={busy} onClick={() => act(() => writes.revise(proposal.id, { choice, held_as }))}>
      {label}
    </Button>
  );
  return kinds.map(([kind, amount]) => (
    <div key={kind} class="repeats">
      <span class="wary">{text.repeats[kind](amount)}</span>
      {kind === "edited" && proposal.can_amend && (
        <Button disabled={busy} onClick={() => act(() => writes.amend(proposal.id))}>
          {text.amend(amount)}
        </Button>
      )}
      {amount > 1 && (kind === "exists" || kind === "same_batch") && forAll("skip", kind, text.skipAll)}
      {amount > 1 && kind === "exists" && proposal.can_update_twins && forAll("update", kind, text.updateAll)}
      <Button disabled={busy} onClick={() => act(() => writes.renew(proposal.id, [kind]))}>
        {kind === "edited" ? text.addAsNew : text.include}
      </Button>
    </div>
  ));
}

function Buttons({ proposal, busy, act, onEdit }: PartProps & { onEdit: () => void }) {
  const { id, approval_id, counts, state } = proposal;
  const row = onlyRow(proposal);
  const parent = proposal.lines ? proposal.rows[0] : undefined;
  const edited = row ?? parent;
  // Lines wait for their parent, and a document starts only when all of it is in order.
  const stuck =
    parent &&
    (parent.state === "ready" ? state === "held" : parent.state !== "written" && parent.state !== "disputed");
  const ready = counts.ready ?? 0;
  const open = isOpen(proposal);
  const unsettled = !proposal.withheld && state !== "applying" && sumOf(counts, "in_doubt", "disputed") > 0;
  const doing = (request?: () => Promise<unknown>) => ({ disabled: busy, onClick: () => act(request) });
  if (state === "applying") {
    return row ? null : (
      <Button icon={Square} onClick={() => act(() => writes.stop(id))}>
        {text.stop}
      </Button>
    );
  }
  return (
    <>
      {open && state === "held" && <Button {...doing(() => writes.discard(id))}>{text.discard}</Button>}
      {open && edited && isEditable(edited) && (
        <Button icon={Pencil} disabled={busy} onClick={onEdit}>
          {text.edit}
        </Button>
      )}
      {open && row && unsettled && (
        <Button {...doing(() => proposeAgain(proposal, row))}>{text.again}</Button>
      )}
      {unsettled && (
        <Button icon={RotateCw} {...doing()}>
          {text.look}
        </Button>
      )}
      {proposal.can_undo && !approval_id && (
        <Button icon={Undo2} {...doing(() => writes.undo(id))}>
          {text.undo}
        </Button>
      )}
      {open && !approval_id && !stuck && sumOf(counts, "ready", "changed") > 0 && (
        <Button tone="primary" icon={RotateCw} {...doing(() => writes.renew(id))}>
          {row || state === "expired" ? text.renew : text.resume}
        </Button>
      )}
      {approval_id && (
        // The second half of a double click on "Check again" must not approve what has only just appeared.
        <Button
          tone="primary"
          icon={Check}
          disabled={busy}
          onClick={({ detail }) => detail < 2 && act(() => writes.apply(approval_id))}
        >
          {edited?.state === "ready"
            ? edited.earlier
              ? text.applyAnyway
              : text.apply
            : text.applyRows(ready)}
        </Button>
      )}
    </>
  );
}

interface Props {
  id: string;
  /** The card reads its proposal again whenever this changes. */
  watch?: unknown;
  onChange?: (proposal: Proposal) => void;
}

/** A proposal as it stands now, followed by its undo or its file's next check. One that sent nothing gives way to them. */
export function ProposalCard({ id, watch, onChange }: Props) {
  const { proposal, problem, busy, act, reload } = useProposal(id, watch, onChange);
  const [edited, setEdited] = useState<ProposedRow>();
  if (!proposal) return problem ? <Notice tone="error" text={problem} onAct={() => act()} /> : <Skeleton />;

  const { form, lines, counts, successor, amendment, next_check } = proposal;
  const following = [successor, !shownElsewhere(next_check) && next_check].filter(
    (each) => typeof each === "string",
  );
  // A card that is discarded frees the one before it to be undone or amended again.
  const onLaterChange = (later: Proposal) => {
    onChange?.(later);
    if (later.state === "revoked" && (later.id === amendment || later.undoes === id)) void reload();
  };
  const cardOf = (each: string) => (
    <ProposalCard key={each} id={each} watch={watch} onChange={onLaterChange} />
  );
  const later = [...(amendment ? [amendment] : []), ...following].map(cardOf);
  if ((following.length && !wasSent(proposal)) || !proposal.row_count) return later;
  const [first] = proposal.rows;
  const editing = isOpen(proposal) ? { proposal, busy, act, onEdit: setEdited } : undefined;
  const row = onlyRow(proposal);
  const heading = headingOf(form.verb, form.label, proposal.undoes);
  const sent = sumOf(counts, "written", "failed", "in_doubt", "disputed");
  const parts = { proposal, busy, act };
  return (
    <>
      <section class="result proposal" aria-label={heading} data-state={proposal.state}>
        <header>
          <hgroup>
            <h3 dir="auto">
              {(row ?? (lines && first))?.name || (!proposal.undoes && proposal.title) || heading}
            </h3>
            <p>
              {row
                ? row.name && heading
                : lines
                  ? text.withLines(proposal.row_count - 1)
                  : text.rows(proposal.row_count)}
            </p>
          </hgroup>
          <Badge proposal={proposal} />
        </header>
        {row && !proposal.withheld && <OneChange form={form} row={row} />}
        {row && editing && <RowChoices row={row} editing={editing} />}
        {lines && first && (
          <DocumentChanges proposal={proposal} lines={lines} parent={first} editing={editing} />
        )}
        {!row && !lines && <ManyChanges proposal={proposal} editing={editing} />}
        {isOpen(proposal) && <Repeats {...parts} />}
        {proposal.state === "applying" && !row && (
          <progress aria-label={text.progress} value={sent} max={sent + sumOf(counts, "ready", "sending")} />
        )}
        {problem && <Notice tone="error" text={problem} alert />}
        <footer>
          <Assurance proposal={proposal} />
          <Buttons {...parts} onEdit={() => setEdited(first)} />
        </footer>
      </section>
      {edited && (
        <EditDialog proposal={proposal} row={edited} reload={reload} onClose={() => setEdited(undefined)} />
      )}
      {later}
    </>
  );
}
