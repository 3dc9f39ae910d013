import { Check, ChevronDown, EyeOff, Funnel, Tag, TextSearch, TriangleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../api/routes";
import type { Part, PartAddress } from "../api/types";
import { Button } from "../controls/buttons";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { formatInstant } from "../format/dates";
import { directionOf } from "../i18n";
import { busy } from "../state/chat";
import { locale, timezone } from "../state/session";
import { lift } from "../state/turns";
import { words } from "../words";
import { Scroller } from "./Table";

function Plan({ at }: { at: PartAddress }) {
  return (
    <Await loaded={useLoad(() => api.plan(at))}>
      {(plan) => (
        <Scroller label={words.result.plan}>
          <pre>{JSON.stringify(plan, null, 2)}</pre>
        </Scroller>
      )}
    </Await>
  );
}

/** What a reader needs in order to trust a result: what shaped it, when it was read, and whether it is whole. */
export function Provenance({ part, at }: { part: Part; at: PartAddress }) {
  const [showPlan, setShowPlan] = useState(false);
  return (
    <footer class="provenance">
      {[part.access_notes, part.matches, part.filters, part.defaults].some((labels) => labels.length > 0) && (
        <ul>
          {part.access_notes.map((note) => (
            <li key={note}>
              <EyeOff aria-hidden />
              <span dir={directionOf(note)}>{note}</span>
            </li>
          ))}
          {part.matches.map(({ typed, matched, label }) => (
            <li key={typed + matched} title={label}>
              <TextSearch aria-hidden />
              <span>{words.result.matched(typed, matched)}</span>
            </li>
          ))}
          {part.filters.map(({ label, meaning }) => (
            <li key={label + meaning}>
              <Tag aria-hidden />
              <span>{words.result.filter(label, meaning)}</span>
            </li>
          ))}
          {part.defaults.map(({ note, lift: name }) => (
            <li key={note + name}>
              <Funnel aria-hidden />
              <span class="sentence" dir={directionOf(note)}>
                {note}
              </span>
              {name && (
                <button
                  type="button"
                  aria-label={words.result.liftLabel(note)}
                  aria-disabled={busy.value}
                  onClick={() => lift(at, name, note)}
                >
                  {words.result.lift}
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
      <div class="facts">
        <p>
          {part.complete ? (
            <span>
              <Check aria-hidden />
              {part.access_notes.length ? words.result.completeForYou : words.result.complete}
              {part.row_count > 1 && ` · ${words.result.rows(part.row_count)}`}
            </span>
          ) : (
            <span class="warning">
              <TriangleAlert aria-hidden />
              {words.result.incomplete(part.row_count)}
            </span>
          )}
          {part.as_of && (
            <span>{words.result.asOf(formatInstant(part.as_of, locale.value, timezone.value))}</span>
          )}
        </p>
        {!at.derived && (
          <Button tone="quiet" aria-expanded={showPlan} onClick={() => setShowPlan(!showPlan)}>
            {words.result.plan}
            <ChevronDown aria-hidden />
          </Button>
        )}
      </div>
      {showPlan && <Plan at={at} />}
    </footer>
  );
}
