// The tenant's model calls and tokens by day, against its budget.

import { Gauge } from "lucide-preact";
import type { Schemas } from "../api/types";
import { Await, Empty } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { formatDate } from "../format/dates";
import { formatCount } from "../format/numbers";
import { Scroller } from "../results/Table";
import { locale } from "../state/session";
import { words } from "../words";
import { admin } from "./api";
import { Heading, Item } from "./Section";

type Day = Schemas["DayUsage"];
const COUNTS = ["calls", "prompt_tokens", "cached_tokens", "completion_tokens"] as const;
const text = words.admin.usage;
const count = (amount: number) => formatCount(amount, locale.value);

function Today({ day, budget }: { day?: Day; budget: number | null }) {
  const spent = day ? day.prompt_tokens + day.completion_tokens : 0;
  const title = budget ? text.spentOf(count(spent), count(budget)) : text.spent(count(spent));
  const line = !budget ? text.noBudget : spent < budget ? text.renews : text.overBudget;
  return (
    <div class="items">
      <Item title={title} lines={[line]} />
    </div>
  );
}

function Row({ label, days }: { label: string; days: Day[] }) {
  return (
    <tr>
      <th scope="row">{label}</th>
      {COUNTS.map((name) => (
        <td key={name} class="figure">
          {count(days.reduce((sum, day) => sum + day[name], 0))}
        </td>
      ))}
    </tr>
  );
}

function Days({ days }: { days: Day[] }) {
  if (!days.length) return <Empty icon={Gauge} text={words.admin.empty.usage} />;
  return (
    <Scroller label={words.admin.tabs.usage}>
      <table>
        <thead>
          <tr>
            <th scope="col">{text.day}</th>
            {COUNTS.map((name) => (
              <th key={name} scope="col" class="figure">
                {text.counts[name]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {days.map((day) => (
            <Row key={day.day} label={formatDate(day.day, "day", locale.value)} days={[day]} />
          ))}
        </tbody>
        {days.length > 1 && (
          <tfoot>
            <Row label={text.total} days={days} />
          </tfoot>
        )}
      </table>
    </Scroller>
  );
}

export function Usage() {
  return (
    <>
      <Heading tab="usage" />
      <Await loaded={useLoad(admin.usage)}>
        {({ days, daily_tokens }) => (
          <>
            <Today day={days[0]} budget={daily_tokens} />
            <div class="items">
              <Days days={days.filter((day) => day.calls)} />
            </div>
          </>
        )}
      </Await>
    </>
  );
}
