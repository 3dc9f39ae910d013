import "./writes.css";
import { useState } from "preact/hooks";
import { Heading, Item, Items } from "../admin/Section";
import { Button } from "../controls/buttons";
import { Dialog } from "../controls/Dialog";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { formatInstant } from "../format/dates";
import { locale, timezone } from "../state/session";
import { words } from "../words";
import { type Approval, type ProposedRow, writes } from "./api";
import { Pages } from "./Pages";
import { count, headingOf, tally } from "./shown";
import { text } from "./wording";

const PAGE = 50;
const titleOf = ({ verb, label, undoes }: Approval) => headingOf(verb, label, undoes);

const plain = (value: unknown) => String(value ?? words.blank);

const changesOf = ({ set, old }: ProposedRow) =>
  Object.entries(set).map(([name, value]) =>
    name in old ? text.fieldChanged(name, plain(old[name]), plain(value)) : text.fieldSet(name, plain(value)),
  );

function Details({ approval, onClose }: { approval: Approval; onClose: () => void }) {
  const [offset, setOffset] = useState(0);
  const total = tally(approval.counts).reduce((sum, [, amount]) => sum + amount, 0);
  return (
    <Dialog title={titleOf(approval)} onClose={onClose}>
      <Await loaded={useLoad(() => writes.audited(approval.proposal_id, offset, PAGE), offset)}>
        {(rows) => (
          <div class="items audited">
            {rows.map((row) => (
              <Item
                key={row.number}
                title={row.name || row.record_id || (changesOf(row).length ? approval.label : text.hiddenRow)}
                lines={changesOf(row)}
              >
                <span class="badge">{text.rowStates[row.state]}</span>
              </Item>
            ))}
          </div>
        )}
      </Await>
      <Pages offset={offset} size={PAGE} total={total} onTurn={setOffset} />
    </Dialog>
  );
}

/** The admin's view of who approved what. */
export function Trail() {
  const [offset, setOffset] = useState(0);
  const [opened, setOpened] = useState<Approval | null>(null);
  const loaded = useLoad(() => writes.trail(offset, PAGE), offset);
  return (
    <>
      <Heading tab="writes" />
      <Await loaded={loaded}>
        {(approvals) => (
          <Items tab="writes">
            {approvals.map((each) => (
              <Item
                key={each.proposal_id + each.approved_at}
                title={titleOf(each)}
                lines={[
                  text.approvedBy(
                    each.user_name || each.user_id,
                    formatInstant(each.approved_at, locale.value, timezone.value),
                  ),
                  tally(each.counts)
                    .map(([state, amount]) => `${text.rowStates[state]}: ${count(amount)}`)
                    .join(", "),
                ]}
              >
                <Button onClick={() => setOpened(each)}>{text.details}</Button>
              </Item>
            ))}
          </Items>
        )}
      </Await>
      {offset > 0 && <Button onClick={() => setOffset(offset - PAGE)}>{text.newer}</Button>}
      {loaded.value?.length === PAGE && <Button onClick={() => setOffset(offset + PAGE)}>{text.more}</Button>}
      {opened && <Details approval={opened} onClose={() => setOpened(null)} />}
    </>
  );
}
