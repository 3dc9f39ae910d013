import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { useLoad } from "../controls/useLoad";
import { type FileLink, files } from "../sheets/api";
import { filesChanged, revision } from "../sheets/state";
import type { Proposal } from "./api";
import { ProposalCard, shownElsewhere } from "./ProposalCard";
import { stamp, standing } from "./standing";
import { text } from "./wording";

type Known = Record<string, Proposal>;

/** The proposal that has the last word: an edit, an undo or a later check. A discarded undo does not count. */
function lastOf(proposal: Proposal, known: Known): Proposal {
  const [successor, check] = [known[proposal.successor ?? ""], known[proposal.next_check ?? ""]];
  const undoing = successor?.undoes && successor.state !== "revoked";
  const next = undoing ? successor : (check ?? (successor?.undoes ? undefined : successor));
  return next ? lastOf(next, known) : proposal;
}

/** An amendment with its undo, and the amendments before it. */
function chainOf(id: string | null | undefined, known: Known): Proposal[] {
  const found = known[id ?? ""];
  return found ? [found, ...chainOf(found.successor, known), ...chainOf(found.amendment, known)] : [];
}

interface Props {
  /** As it was when the answer was given. */
  proposal: Proposal;
  said: string;
  file?: FileLink | null;
  /** Draws what stands above the card, given the sentence that is true now. */
  children: (sentence: string) => ComponentChildren;
}

/** An answer's card, under a sentence that follows what has happened to it since. */
export function Proposed({ proposal, said, file, children }: Props) {
  const [known, setKnown] = useState<Known>({});
  const stamps = useRef<Record<string, string>>({});
  const first = known[proposal.id];
  const last = first && lastOf(first, known);
  const moved = last && stamp(last) !== stamp(proposal);
  const replaced = last && shownElsewhere(last.next_check);
  // Only the server knows how many of a file's rows never reached the card.
  const counted = file && moved && !replaced && !last.undoes && !last.lines && last.state !== "applying";
  const summary = useLoad(
    async () => (counted ? files.importStatus(file.file_id) : undefined),
    counted && stamp(last),
  ).value;

  function onChange(fresh: Proposal) {
    const before = stamps.current[fresh.id];
    stamps.current[fresh.id] = stamp(fresh);
    setKnown((others) => ({ ...others, [fresh.id]: fresh }));
    if (file && before && before !== stamp(fresh) && fresh.state !== "applying") filesChanged();
  }

  function sentence(): string {
    if (!last || !moved) return said;
    if (replaced && last.state === "revoked") return text.said.replaced;
    const own = summary?.proposal?.id === last.id ? summary.text : undefined;
    return standing(last, chainOf(last.amendment, known), own);
  }

  return (
    <>
      {children(sentence())}
      <ProposalCard id={proposal.id} watch={file ? revision.value : 0} onChange={onChange} />
    </>
  );
}
