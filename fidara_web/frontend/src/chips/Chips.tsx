import { CalendarDays, ListFilter, ListOrdered, Plus, Rows3, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { focusComposer } from "../chat/Composer";
import { useLoad } from "../controls/useLoad";
import { busy } from "../state/chat";
import { type Change, type Chip, chipsOf, edit, optionsOf, type Target } from "./api";
import { Picker } from "./Picker";
import { text } from "./words";

const ICONS = { period: CalendarDays, group: Rows3, filter: ListFilter, top: ListOrdered };

/** An answer's period, grouping and filters. They are a nicety, so a failure to load them shows nothing. */
export function Chips({ message }: { message: string }) {
  const { value } = useLoad(() => chipsOf(message), message);
  const [target, setTarget] = useState<Target | null>(null);
  const { chips = [], addable = [] } = value ?? {};
  if (!addable.length && !chips.some((chip) => chip.changeable || chip.removable)) return null;

  function apply(change: Change, said: string, cause?: MouseEvent) {
    setTarget(null);
    focusComposer(cause);
    void edit(message, change, said);
  }

  function one({ kind, id = "", label, picks, changeable, removable }: Chip) {
    const Icon = ICONS[kind];
    const face = (
      <>
        <Icon aria-hidden />
        <bdi>{label}</bdi>
      </>
    );
    return (
      <li key={kind + id} class="chip">
        {changeable ? (
          <button
            type="button"
            aria-haspopup="dialog"
            aria-label={text.change(label)}
            disabled={busy.value}
            onClick={() => setTarget({ kind, id, label, picks })}
          >
            {face}
          </button>
        ) : (
          <span>{face}</span>
        )}
        {removable && (
          <button
            type="button"
            class="remove"
            aria-label={text.remove(label)}
            title={text.remove(label)}
            disabled={busy.value}
            onClick={(event) => apply({ kind, id, values: [] }, text.remove(label), event)}
          >
            <X aria-hidden />
          </button>
        )}
      </li>
    );
  }

  return (
    <>
      <ul class="chips" aria-label={text.group}>
        {chips.map(one)}
        {addable.map((kind) => (
          <li key={kind} class="chip add">
            <button
              type="button"
              aria-haspopup="dialog"
              disabled={busy.value}
              onClick={() => setTarget({ kind, id: "", label: "", picks: "one" })}
            >
              <Plus aria-hidden />
              {text.add[kind]}
            </button>
          </li>
        ))}
      </ul>
      {target && (
        <Picker
          optionsOf={(wanted, q) => optionsOf(message, wanted, q)}
          first={target}
          onApply={apply}
          onClose={() => setTarget(null)}
        />
      )}
    </>
  );
}
