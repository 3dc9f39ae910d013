import { BellRing, CalendarClock, CircleCheck } from "lucide-preact";
import type { InputHTMLAttributes } from "preact";
import { useId, useState } from "preact/hooks";
import { problemOf } from "../api/http";
import { Button, Choice, namesOf } from "../controls/buttons";
import { SelectField } from "../controls/fields";
import { Await, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { directionOf } from "../i18n";
import { locale, me, timezone } from "../state/session";
import { type Preview, type Request, watch } from "./api";
import { cronOf, kindOf, type Repeat, type Test, type Timing, testOf, timingOf, whenOf } from "./choices";
import { formatRun, refresh, shownTab } from "./state";
import { text as all } from "./words";

const text = all.form;
const WEEKLY = "0 8 * * 1";
const HOURLY = "0 * * * *";

export type Mode = keyof typeof text.modes;
/** An answer or a dashboard, with whatever a message has already said. */
export type Start = Partial<Request> & { kind?: Mode };

/** As on the server: the user's choice, then the app's zone if it names one, then the browser's. */
const ownZone = () => (me.value && me.value.timezone !== "UTC" ? me.value.timezone : timezone.value);

function Input({
  label,
  onText,
  ...native
}: { label: string; onText: (text: string) => void } & InputHTMLAttributes) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} required {...native} onInput={(event) => onText(event.currentTarget.value)} />
    </div>
  );
}

function TimingFields({
  mode,
  timing,
  onChange,
}: {
  mode: Mode;
  timing: Timing;
  onChange: (to: Timing) => void;
}) {
  const set = (field: keyof Timing) => (value: string) => onChange({ ...timing, [field]: value });
  const weekdays = [1, 2, 3, 4, 5, 6, 7].map((day): [string, string] => [
    String(day % 7),
    new Date(2024, 0, day).toLocaleDateString(locale.value, { weekday: "long" }),
  ]);
  const days = Array.from({ length: 28 }, (_, day): [string, string] => [`${day + 1}`, `${day + 1}`]);
  const { repeat } = timing;
  return (
    <>
      <SelectField
        label={text.repeat[mode]}
        name="repeat"
        initial={repeat}
        options={Object.entries(text.repeats)}
        onChange={(next) => onChange({ ...timing, repeat: next as Repeat, cron: cronOf(timing) })}
      />
      {repeat === "week" && (
        <SelectField
          label={text.day}
          name="weekday"
          initial={timing.weekday}
          options={weekdays}
          onChange={set("weekday")}
        />
      )}
      {repeat === "month" && (
        <SelectField
          label={text.day}
          name="day"
          initial={timing.day}
          options={[...days, ["L", text.lastDay]]}
          onChange={set("day")}
        />
      )}
      {repeat === "custom" && (
        <Input label={text.cron} class="code" value={timing.cron} onText={set("cron")} />
      )}
      {repeat !== "custom" && repeat !== "hour" && (
        <Input label={text.time} type="time" value={timing.time} onText={set("time")} />
      )}
    </>
  );
}

function Summary({ preview, mode }: { preview: Preview; mode: Mode }) {
  const lines: [string, string[]][] = [
    [text.what, [preview.reading || preview.title, ...preview.notes]],
    [text.test, preview.condition ? [preview.condition] : []],
    [text.when, [`${preview.cadence} (${preview.timezone})`]],
    [text.nextRuns[mode], preview.next_runs.map((run) => formatRun(run, preview.timezone))],
    [text.to, [preview.by_mail ? text.inboxAndMail : text.inboxOnly]],
  ];
  return (
    <dl>
      {lines.map(
        ([label, values]) =>
          values.length > 0 && (
            <div key={label}>
              <dt>{label}</dt>
              {values.map((value) => (
                <dd key={value} dir={directionOf(value)}>
                  {value}
                </dd>
              ))}
            </div>
          ),
      )}
    </dl>
  );
}

interface FormProps {
  start: Start;
  onCreated?: (mode: Mode) => void;
}

function Form({ start, about, onCreated }: FormProps & { about: Preview }) {
  const given = testOf(start.when);
  const tests = namesOf(text.tests).filter(
    (test) => about.alerts.includes(kindOf(test)) || test === given.test,
  );
  const [mode, setMode] = useState<Mode>(start.kind === "alert" && tests.length ? "alert" : "schedule");
  const usual = (kind: Mode) =>
    timingOf((kind === start.kind && start.cron) || (kind === "alert" ? HOURLY : WEEKLY));
  const [timing, setTiming] = useState(usual(mode));
  const [zone, setZone] = useState(start.timezone ?? ownZone());
  const [test, setTest] = useState(given.test ?? tests[0] ?? "lt");
  const [value, setValue] = useState(given.value);
  const [sent, setSent] = useState<{ sending?: boolean; created?: boolean; problem?: string }>({});

  const needsValue = mode === "alert" && test !== "new_rows";
  // A percentage that was typed for a figure which is none is refused, until the user enters another value.
  const typedPercent = typeof start.when === "object" && start.when?.percent && value === given.value;
  const percent = about.is_percentage || Boolean(typedPercent);
  const { message_id, dashboard_id, title } = start;
  const when = mode === "alert" ? whenOf(test, value, percent) : null;
  const request = { message_id, dashboard_id, title, cron: cronOf(timing), timezone: zone, when };
  const loaded = useLoad(async () => (needsValue && !value ? null : watch.preview(request)), request);
  const preview = loaded.value;
  const [edited, setEdited] = useState(false);
  // What is created is exactly what the summary shows.
  const ready = Boolean(preview) && !loaded.loading && !sent.sending;

  async function create(event: SubmitEvent) {
    event.preventDefault();
    if (!ready) return;
    setSent({ sending: true });
    try {
      await watch.add(request);
      setSent({ created: true });
      onCreated?.(mode);
      await refresh().catch(() => {});
    } catch (error) {
      setSent({ problem: problemOf(error) });
    }
  }

  if (preview && (sent.created || (preview.exists && !edited && !onCreated))) {
    return (
      <div class="schedule-form">
        <p class="set" role="status">
          <CircleCheck aria-hidden />
          {text.created[mode]}
        </p>
        <Summary preview={preview} mode={mode} />
        <footer>
          <ManageButton />
        </footer>
      </div>
    );
  }
  const problem = sent.problem ?? (loaded.error ? problemOf(loaded.error) : null);
  return (
    <form class="schedule-form" onSubmit={create} onInput={() => setEdited(true)}>
      {tests.length > 0 && (
        <Choice
          label={text.mode}
          names={namesOf(text.modes)}
          labels={text.modes}
          value={mode}
          onChange={(next) => {
            setMode(next);
            setTiming(usual(next));
            setEdited(true);
          }}
        />
      )}
      {mode === "alert" && (
        <div class="fields">
          <SelectField
            label={text.test}
            name="test"
            initial={test}
            options={tests.map((each) => [each, text.tests[each]])}
            onChange={(next) => setTest(next as Test)}
          />
          {needsValue && (
            <Input
              label={percent || kindOf(test) === "change" ? text.percent : text.value}
              type="number"
              step="any"
              defaultValue={value}
              onText={setValue}
            />
          )}
        </div>
      )}
      <div class="fields" key={mode}>
        <TimingFields mode={mode} timing={timing} onChange={setTiming} />
        <SelectField
          label={text.zone}
          name="zone"
          initial={zone}
          options={Intl.supportedValuesOf("timeZone").map((name) => [name, name])}
          onChange={setZone}
        />
      </div>
      {preview && <Summary preview={preview} mode={mode} />}
      {needsValue && !value && <p class="muted">{text.needsValue}</p>}
      <footer>
        {problem && <Notice tone="error" text={problem} alert />}
        <Button
          submit
          tone="primary"
          icon={mode === "alert" ? BellRing : CalendarClock}
          aria-disabled={!ready}
        >
          {text.create[mode]}
        </Button>
      </footer>
    </form>
  );
}

export function ManageButton() {
  const open = () => {
    shownTab.value = "schedules";
  };
  return (
    <Button icon={CalendarClock} onClick={open}>
      {text.manage}
    </Button>
  );
}

/** What will run, when and for whom, with the one button that creates it. */
export function ScheduleForm({ start, onCreated }: FormProps) {
  const subject = { message_id: start.message_id, dashboard_id: start.dashboard_id };
  const loaded = useLoad(() => watch.preview({ ...subject, cron: WEEKLY }), subject);
  return (
    <Await loaded={loaded}>{(about) => <Form start={start} about={about} onCreated={onCreated} />}</Await>
  );
}
