import { CalendarDays, ChevronDown, ListFilter, type LucideIcon, Plus, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Change, Option, Options, Target } from "../chips/api";
import { Picker } from "../chips/Picker";
import { text as chips } from "../chips/words";
import { Button } from "../controls/buttons";
import { series } from "../i18n";
import { attempt } from "../state/notices";
import { locale } from "../state/session";
import { boards, type Period } from "./api";
import { type Board, same } from "./useDashboard";
import { text as all } from "./words";

const text = all.controls;
const MOST_FILTERS = 6;
const NAMED_VALUES = 2;

interface ChipProps {
  icon: LucideIcon;
  label: string;
  isSet: boolean;
  onOpen: () => void;
  onRemove?: () => void;
}

function Chip({ icon: Icon, label, isSet, onOpen, onRemove }: ChipProps) {
  return (
    <li class={isSet ? "chip" : "chip unset"}>
      <button type="button" aria-haspopup="dialog" aria-label={chips.change(label)} onClick={onOpen}>
        <Icon aria-hidden />
        <bdi>{label}</bdi>
        {!onRemove && <ChevronDown aria-hidden />}
      </button>
      {onRemove && (
        <button
          type="button"
          class="remove"
          aria-label={chips.remove(label)}
          title={chips.remove(label)}
          onClick={onRemove}
        >
          <X aria-hidden />
        </button>
      )}
    </li>
  );
}

const option = (value: string, label: string, chosen = false): Option => ({
  value,
  label,
  chosen,
  picks: "several",
});
const listed = (options: Option[], more = false): Options => ({ options, more, op: "in" });

function daysLabel({ start, end }: NonNullable<Period>): string {
  const days = new Intl.DateTimeFormat(locale.value, { dateStyle: "medium", timeZone: "UTC" });
  return days.formatRange(new Date(start ?? 0), new Date(end ?? 0));
}

/** The period and the filters. A change is this tab's own until an editor saves it. */
export function ControlBar({ board }: { board: Board }) {
  const { dashboard, controls, choose } = board;
  const { period = null, filters = [] } = controls;
  const [target, setTarget] = useState<Target | null>(null);
  const periods = [{ period: null, label: text.ownPeriods }, ...dashboard.periods];
  const periodLabel = periods.find((each) => same(each.period, period))?.label ?? daysLabel(period ?? {});
  const unused = dashboard.filters.filter(({ value }) => !filters.some(({ ref }) => ref === value));
  const columnOf = (ref: string) => dashboard.filters.find(({ value }) => value === ref);
  const labelOf = (ref: string, value: string) => columnOf(ref)?.labels[value] ?? value;

  async function optionsOf({ kind, id }: Target, q = ""): Promise<Options> {
    if (kind === "period")
      return listed(
        periods.map((each, place) => option(String(place), each.label, same(each.period, period))),
      );
    if (!id) return listed(unused.map(({ value, label }) => option(value, label)));
    const chosen = filters.find(({ ref }) => ref === id)?.values ?? [];
    const { options, more } = await boards.values(dashboard.id, id, q);
    const others = options.filter(({ value }) => q || !chosen.includes(value));
    return listed(
      [
        ...(q ? [] : chosen).map((value) => option(value, labelOf(id, value), true)),
        ...others.map(({ value, label }) => option(value, label)),
      ],
      more,
    );
  }

  function apply({ kind, id: ref, values }: Change) {
    setTarget(null);
    if (kind === "period") {
      const [start, end] = values.toSorted();
      choose({ period: end ? { start, end } : (periods[Number(start)]?.period ?? null), filters });
    } else if (filters.some((each) => each.ref === ref)) {
      choose({ period, filters: filters.map((each) => (each.ref === ref ? { ref, values } : each)) });
    } else {
      choose({ period, filters: [...filters, { ref, values }] });
    }
  }

  function filterChip({ ref, values = [] }: (typeof filters)[number]) {
    const name = columnOf(ref)?.label ?? ref;
    const said =
      values.length > NAMED_VALUES
        ? text.count(values.length)
        : series(values.map((each) => labelOf(ref, each)));
    return (
      <Chip
        key={ref}
        icon={ListFilter}
        label={values.length ? text.filter(name, said) : name}
        isSet={values.length > 0}
        onOpen={() => setTarget({ kind: "filter", id: ref, label: name, picks: "several" })}
        onRemove={() => choose({ period, filters: filters.filter((each) => each.ref !== ref) })}
      />
    );
  }

  const saveAsDefault = () =>
    attempt(async () => {
      await board.save(() => boards.change(dashboard.id, { controls }));
      choose(null);
    }, text.saved);

  return (
    <div class="board-controls">
      <ul class="chips" aria-label={text.label}>
        <Chip
          icon={CalendarDays}
          label={periodLabel}
          isSet={period !== null}
          onOpen={() => setTarget({ kind: "period", id: "", label: "", picks: "one" })}
        />
        {filters.map(filterChip)}
        {unused.length > 0 && filters.length < MOST_FILTERS && (
          <li class="chip add">
            <button
              type="button"
              aria-haspopup="dialog"
              onClick={() => setTarget({ kind: "filter", id: "", label: "", picks: "one" })}
            >
              <Plus aria-hidden />
              {chips.add.filter}
            </button>
          </li>
        )}
      </ul>
      {!same(controls, dashboard.controls) && (
        <div>
          <Button tone="quiet" onClick={() => choose(null)}>
            {text.reset}
          </Button>
          {dashboard.can_edit && (
            <Button tone="quiet" onClick={saveAsDefault}>
              {text.save}
            </Button>
          )}
        </div>
      )}
      {target && (
        <Picker
          optionsOf={optionsOf}
          keepOnly
          first={target}
          onApply={apply}
          onClose={() => setTarget(null)}
        />
      )}
    </div>
  );
}
