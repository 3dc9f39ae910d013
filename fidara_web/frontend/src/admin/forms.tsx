// For each kind of definition: its fields, how they are read back, and its line in the list.
import { Plus, X } from "lucide-preact";
import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import { Button, IconButton } from "../controls/buttons";
import { NumberField, SelectField, TextField } from "../controls/fields";
import { words } from "../words";
import type { CatalogueView, Definitions, Draft, FunnelStep, Kind } from "./api";

const FEWEST_STEPS = 2;
const MOST_STEPS = 8;
const text = words.admin.fields;

interface FieldsProps<K extends Kind> {
  saved?: Definitions[K];
  catalogue: CatalogueView;
}

interface Form<K extends Kind> {
  Fields: FunctionComponent<FieldsProps<K>>;
  read: (field: (name: string) => string) => Partial<Definitions[K]>;
  summary: (saved: Definitions[K]) => string;
}

const choices = (items: { name: string; label: string }[], none = words.admin.choose): [string, string][] => [
  ["", none],
  ...items.map(({ name, label }): [string, string] => [name, label]),
];

function MetricFields({ saved, catalogue }: FieldsProps<"metrics">) {
  return (
    <>
      <div class="pair">
        <TextField label={text.label} name="label" initial={saved?.label} />
        <SelectField
          label={text.table}
          name="table"
          initial={saved?.table}
          options={choices(catalogue.tables)}
          required
        />
      </div>
      <TextField
        label={text.formula}
        name="sql"
        hint={text.formulaHint}
        initial={saved?.sql}
        lines={2}
        code
        required
      />
      <div class="pair">
        <TextField label={text.where} name="where" hint={text.whereHint} initial={saved?.where} code />
        <TextField label={text.date} name="date" hint={text.dateHint} initial={saved?.date} code />
      </div>
      <TextField
        label={text.synonyms}
        name="synonyms"
        hint={text.synonymsHint}
        initial={saved?.synonyms.join(", ")}
      />
      <TextField label={text.unit} name="unit" hint={text.unitHint} initial={saved?.unit} />
      <label class="check">
        <input type="checkbox" name="percent" defaultChecked={saved?.percent} />
        {text.percent}
      </label>
    </>
  );
}

function FilterFields({ saved, catalogue }: FieldsProps<"filters">) {
  return (
    <>
      <div class="pair">
        <TextField label={text.label} name="label" initial={saved?.label} />
        {!saved && (
          <SelectField label={text.table} name="table" options={choices(catalogue.tables)} required />
        )}
      </div>
      <TextField
        label={text.where}
        name="sql"
        hint={text.filterHint}
        initial={saved?.sql}
        lines={2}
        code
        required
      />
      <TextField
        label={text.synonyms}
        name="synonyms"
        hint={text.synonymsHint}
        initial={saved?.synonyms.join(", ")}
      />
      <input type="hidden" name="date" value={saved?.date ?? ""} />
    </>
  );
}

interface StepProps {
  id: number;
  number: number;
  saved?: FunnelStep;
  catalogue: CatalogueView;
  onRemove?: () => void;
}

function StepFields({ id, number, saved, catalogue, onRemove }: StepProps) {
  const [table, setTable] = useState(saved?.table ?? "");
  const { columns = [], keys = [] } = catalogue.tables.find(({ name }) => name === table) ?? {};
  const dates = columns.filter(({ type }) => type === "date" || type === "datetime");
  const kept = table === saved?.table ? saved : undefined;
  return (
    <fieldset class="step">
      <legend>{text.step(number)}</legend>
      {onRemove && <IconButton icon={X} label={text.removeStep} onClick={onRemove} />}
      <div class="pair">
        <TextField label={text.label} name={`label${id}`} initial={saved?.label} required />
        <SelectField
          label={text.table}
          name={`table${id}`}
          initial={table}
          options={choices(catalogue.tables)}
          onChange={setTable}
          required
        />
      </div>
      <div class="pair" key={table}>
        <SelectField
          label={text.entity}
          name={`entity${id}`}
          initial={kept?.entity}
          options={choices(keys.map(({ ref, label }) => ({ name: ref, label })))}
          required
        />
        <SelectField
          label={text.date}
          name={`date${id}`}
          initial={kept?.date}
          options={choices(dates, text.mainDate)}
        />
      </div>
      <TextField label={text.where} name={`where${id}`} hint={text.whereHint} initial={saved?.where} code />
    </fieldset>
  );
}

function FunnelFields({ saved, catalogue }: FieldsProps<"funnels">) {
  const [steps, setSteps] = useState(() =>
    Array.from({ length: saved?.steps.length ?? FEWEST_STEPS }, (_, id) => ({ id, saved: saved?.steps[id] })),
  );
  const ids = steps.map(({ id }) => id);
  return (
    <>
      <input type="hidden" name="steps" value={ids.join(",")} />
      {steps.map((step, place) => (
        <StepFields
          key={step.id}
          {...step}
          number={place + 1}
          catalogue={catalogue}
          onRemove={steps.length > FEWEST_STEPS ? () => setSteps(steps.toSpliced(place, 1)) : undefined}
        />
      ))}
      <Button
        icon={Plus}
        disabled={steps.length >= MOST_STEPS}
        onClick={() => setSteps([...steps, { id: Math.max(...ids) + 1, saved: undefined }])}
      >
        {text.addStep}
      </Button>
    </>
  );
}

function PredictionFields({ saved, catalogue }: FieldsProps<"predictions">) {
  return (
    <>
      <SelectField
        label={text.metric}
        name="metric"
        initial={saved?.metric}
        options={choices(catalogue.metrics)}
        required
      />
      <div class="pair">
        <SelectField
          label={text.grain}
          name="grain"
          initial={saved?.grain ?? "month"}
          options={Object.entries(text.grains)}
        />
        <NumberField label={text.horizon} name="horizon" initial={String(saved?.horizon ?? 3)} required />
      </div>
    </>
  );
}

export const FORMS: { [K in Kind]: Form<K> } = {
  metrics: {
    Fields: MetricFields,
    read: (field) => ({
      table: field("table"),
      sql: field("sql"),
      where: field("where") || null,
      date: field("date") || null,
      label: field("label") || null,
      synonyms: listOf(field("synonyms")),
      unit: field("unit") || null,
      percent: field("percent") !== "",
    }),
    summary: ({ sql, table, where }) => [sql, table, where].filter(Boolean).join(" · "),
  },
  filters: {
    Fields: FilterFields,
    read: (field) => ({
      sql: field("sql"),
      date: field("date") || null,
      label: field("label") || null,
      synonyms: listOf(field("synonyms")),
    }),
    summary: ({ sql }) => sql,
  },
  funnels: {
    Fields: FunnelFields,
    read: (field) => ({
      steps: field("steps")
        .split(",")
        .map((id) => ({
          label: field(`label${id}`),
          table: field(`table${id}`),
          entity: field(`entity${id}`),
          date: field(`date${id}`) || null,
          where: field(`where${id}`) || null,
        })),
    }),
    summary: ({ steps }) => steps.map(({ label }) => label).join(" › "),
  },
  predictions: {
    Fields: PredictionFields,
    read: (field) => ({
      metric: field("metric"),
      grain: field("grain") as Definitions["predictions"]["grain"],
      horizon: Number(field("horizon")),
    }),
    summary: ({ metric, horizon, grain }) => words.admin.forecast[grain](metric, horizon),
  },
};

export const listOf = (typed: string) =>
  typed
    .split(/[,،]/)
    .map((word) => word.trim())
    .filter(Boolean);

/** A new filter is named after its table, as in invoices.overdue. */
export function draftOf(kind: Kind, field: (name: string) => string, savedName?: string): Draft {
  const name = savedName ?? (kind === "filters" ? `${field("table")}.${field("name")}` : field("name"));
  return { kind, name, definition: { ...FORMS[kind].read(field), description: field("description") } };
}
