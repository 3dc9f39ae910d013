import { Check, ChevronRight } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, Choice, namesOf } from "../controls/buttons";
import { Dialog } from "../controls/Dialog";
import { SearchBox, SelectField } from "../controls/fields";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { useSettled } from "../controls/useSettled";
import { list } from "../i18n";
import { words } from "../words";
import type { Change, Option, Options, Target } from "./api";
import { text } from "./words";

const SEARCH_FROM = 12;
const SEARCH_MS = 200;
const MOST_VALUES = 50;
const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

interface Source {
  optionsOf: (target: Target, q?: string) => Promise<Options>;
  /** A filter can only keep values, and is cleared by ticking none. */
  keepOnly?: boolean;
}

interface PickerProps extends Source {
  first: Target;
  onApply: (change: Change, said: string, cause?: MouseEvent) => void;
  onClose: () => void;
}

interface PaneProps extends Source {
  target: Target;
  /** `label` stands for the change until the server has worded it. */
  set: (values: string[], label: string, op?: string, cause?: MouseEvent) => void;
  leave: { label: string; act: () => void };
}

/** Sets one chip. A new filter takes two steps: its field, and then its values. */
export function Picker({ first, onApply, onClose, ...source }: PickerProps) {
  const [target, setTarget] = useState(first);
  const { kind, id, picks } = target;
  const pane: PaneProps = {
    ...source,
    target,
    set: (values, label, op, cause) => onApply({ kind, id, values, op }, text.changeTo(label), cause),
    leave:
      target === first
        ? { label: words.cancel, act: onClose }
        : { label: text.back, act: () => setTarget(first) },
  };
  const pickField = ({ value, label, picks }: Option) => setTarget({ kind, id: value, label, picks });
  return (
    <Dialog title={(kind === "filter" && target.label) || text.titles[kind]} onClose={onClose}>
      <div class="picker" key={id}>
        {picks === "several" && <Several {...pane} />}
        {picks === "number" && <Bound {...pane} />}
        {picks === "one" && <One {...pane} onField={kind === "filter" && !id ? pickField : undefined} />}
        {kind === "period" && <Days {...pane} />}
      </div>
    </Dialog>
  );
}

/** Puts the keyboard in a pane once it has loaded. On a touch screen that must not raise the keyboard. */
function useFocus<Box extends HTMLElement>(ready: boolean) {
  const box = useRef<Box>(null);
  useLayoutEffect(() => {
    const typing = matchMedia("(pointer: coarse)").matches ? null : box.current?.querySelector("input");
    const chosen = box.current?.querySelector<HTMLElement>("[aria-current=true]");
    if (ready)
      (typing ?? chosen ?? box.current?.querySelector<HTMLElement>("li :is(button, input)"))?.focus();
  }, [ready]);
  return box;
}

function moveFocus(event: KeyboardEvent) {
  const move = MOVES[event.key];
  if (!move) return;
  const stops = [
    ...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(
      ".search input, li :is(button, input)",
    ),
  ];
  stops.at((stops.indexOf(event.target as HTMLElement) + move) % stops.length)?.focus();
  event.preventDefault();
}

function One({ optionsOf, target, set, leave, onField }: PaneProps & { onField?: (field: Option) => void }) {
  const loaded = useLoad(() => optionsOf(target));
  const [search, setSearch] = useState("");
  const box = useFocus<HTMLFieldSetElement>(Boolean(loaded.value));
  const fits = ({ label }: Option) => label.toLocaleLowerCase().includes(search.trim().toLocaleLowerCase());

  function pick(option: Option, event: MouseEvent) {
    if (onField) onField(option);
    else if (option.chosen) leave.act();
    else set([option.value], option.label, undefined, event);
  }

  return (
    <fieldset ref={box} onKeyDown={moveFocus}>
      <Await loaded={loaded}>
        {({ options }) => (
          <>
            {options.length >= SEARCH_FROM && (
              <SearchBox label={text.search} value={search} onChange={setSearch} />
            )}
            <ul>
              {options.filter(fits).map((option) => (
                <li key={option.value}>
                  <button type="button" aria-current={option.chosen} onClick={(event) => pick(option, event)}>
                    <bdi>{option.label}</bdi>
                    {option.chosen && <Check aria-hidden />}
                    {onField && <ChevronRight aria-hidden />}
                  </button>
                </li>
              ))}
            </ul>
            <p role="status">{!options.some(fits) && text.none}</p>
          </>
        )}
      </Await>
    </fieldset>
  );
}

function Several({ optionsOf, keepOnly, target, set, leave }: PaneProps) {
  const [search, setSearch] = useState("");
  const q = useSettled(search.trim(), SEARCH_MS);
  const loaded = useLoad(() => optionsOf(target, q), q);
  const box = useFocus<HTMLFormElement>(Boolean(loaded.value));
  // The first reply says what the filter is now. Searches leave the ticks alone.
  const start = useRef(loaded.value);
  start.current ??= loaded.value;
  const [ticked = start.current?.options.filter(({ chosen }) => chosen) ?? [], setTicked] =
    useState<Option[]>();
  const [side = start.current?.op === "not_in" ? "not_in" : "in", setSide] = useState<"in" | "not_in">();
  const has = (among: Option[], { value }: Option) => among.some((each) => each.value === value);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const [values, labels] = [ticked.map(({ value }) => value), ticked.map(({ label }) => label)];
    if (values.length || keepOnly) set(values, list(labels), side);
  }

  const row = (option: Option) => (
    <li key={option.value}>
      <label>
        <input
          type="checkbox"
          checked={has(ticked, option)}
          disabled={ticked.length >= MOST_VALUES && !has(ticked, option)}
          onChange={() =>
            setTicked(
              has(ticked, option)
                ? ticked.filter(({ value }) => value !== option.value)
                : [...ticked, option],
            )
          }
        />
        <bdi>{option.label}</bdi>
      </label>
    </li>
  );

  return (
    <form ref={box} onSubmit={submit} onKeyDown={moveFocus}>
      {!keepOnly && (
        <Choice
          label={text.test}
          names={namesOf(text.sides)}
          labels={text.sides}
          value={side}
          onChange={setSide}
        />
      )}
      {(start.current?.options.length ?? 0) >= SEARCH_FROM && (
        <SearchBox label={text.search} value={search} onChange={setSearch} />
      )}
      <Await loaded={loaded}>
        {({ options, more }) => (
          <>
            <ul aria-busy={loaded.loading}>
              {[...ticked.filter((each) => !has(options, each)), ...options].map(row)}
            </ul>
            <p role="status">{options.length ? more && text.more : text.none}</p>
          </>
        )}
      </Await>
      <Footer leave={leave} ready={keepOnly || ticked.length > 0} />
    </form>
  );
}

function Bound({ optionsOf, target, set, leave }: PaneProps) {
  const loaded = useLoad(() => optionsOf(target));
  const box = useFocus<HTMLFormElement>(Boolean(loaded.value));

  function submit(event: SubmitEvent) {
    const [op = "", value = ""] = submitted(event, "op", "value");
    set([value], value, op);
  }

  return (
    <form ref={box} onSubmit={submit}>
      <Await loaded={loaded}>
        {({ options, op }) => (
          <div class="pair">
            <SelectField label={text.test} name="op" initial={op} options={Object.entries(text.bounds)} />
            <label class="field">
              {text.value}
              <input type="number" name="value" step="any" required defaultValue={options[0]?.value} />
            </label>
          </div>
        )}
      </Await>
      <Footer leave={leave} ready />
    </form>
  );
}

function Days({ set }: PaneProps) {
  function submit(event: SubmitEvent) {
    const days = submitted(event, "from", "to");
    set(days, days.join(" – "));
  }

  return (
    <form class="days" onSubmit={submit}>
      {(["from", "to"] as const).map((name) => (
        <label key={name} class="field">
          {text[name]}
          <input type="date" name={name} max="9998-12-31" required />
        </label>
      ))}
      <Button submit>{text.apply}</Button>
    </form>
  );
}

function Footer({ leave, ready }: Pick<PaneProps, "leave"> & { ready: boolean }) {
  return (
    <footer>
      <Button onClick={leave.act}>{leave.label}</Button>
      <Button submit tone="primary" aria-disabled={!ready}>
        {text.apply}
      </Button>
    </footer>
  );
}

function submitted(event: SubmitEvent, ...names: string[]): string[] {
  event.preventDefault();
  const fields = new FormData(event.currentTarget as HTMLFormElement);
  return names.map((name) => String(fields.get(name)));
}
