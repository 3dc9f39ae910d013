import { useId, useState } from "preact/hooks";
import { ApiError } from "../api/http";
import { FormDialog } from "../controls/Dialog";
import { words } from "../words";
import {
  type Choice,
  type FormField,
  type Match,
  type Proposal,
  type ProposedRow,
  type Value,
  type Values,
  writes,
} from "./api";
import { shown } from "./shown";
import { text } from "./wording";

type Options = [value: string, label: string][];

function optionsOf(field: FormField, candidates?: Match["candidates"]): Options | undefined {
  if (candidates) return candidates.map(({ key, label }) => [String(key), label]);
  if (field.kind === "enum") return field.options.map(({ value, label }) => [String(value), label]);
  if (field.kind !== "boolean") return undefined;
  return [
    ["true", words.yes],
    ["false", words.no],
  ];
}

interface InputProps {
  field: FormField;
  value: string;
  options?: Options;
  hint?: string;
  onChange: (value: string) => void;
}

function Input({ field, value, options, hint, onChange }: InputProps) {
  const id = useId();
  const shared = {
    id,
    value,
    required: field.required,
    "aria-describedby": hint && `${id}-hint`,
    onInput: (event: Event) => onChange((event.currentTarget as HTMLInputElement).value),
  };
  function control() {
    if (options) {
      return (
        <select {...shared}>
          {[["", words.blank], ...options].map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      );
    }
    if (field.kind === "number") return <input type="number" step="any" {...shared} />;
    if (field.type === "datetime") return <input type="datetime-local" step="any" {...shared} />;
    if (field.kind === "date") return <input type="date" {...shared} />;
    // A one-line input would drop the line breaks.
    if (value.includes("\n")) return <textarea rows={3} {...shared} />;
    return <input type="text" autocomplete="off" {...shared} />;
  }
  return (
    <div class="field">
      <label for={id}>{field.label}</label>
      {control()}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface Props {
  proposal: Proposal;
  row: ProposedRow;
  reload: () => Promise<Proposal | undefined>;
  onClose: () => void;
}

/** Edits one row. That ends the card's approval, and the row is checked again. */
export function EditDialog({ proposal, row, reload, onClose }: Props) {
  const lines = row.line ? proposal.lines : null;
  const form = lines ?? proposal.form;
  const { action } = form;
  const fields = form.fields.filter(({ name }) => name !== lines?.link);
  const revise = (choice: Choice, set?: Values) =>
    writes.revise(proposal.id, { choice, row: row.number, set }).finally(reload);
  const skippable = proposal.row_count > 1 && row.state !== "skipped" && (row.line || !proposal.lines);
  const [leftOut, setLeftOut] = useState(false);
  const [edits, setEdits] = useState<Record<string, string>>({});
  const [rivals, setRivals] = useState<Record<string, Match["candidates"]>>({});

  function initial(field: FormField): string {
    const value = field.name in row.set ? row.set[field.name] : row.old[field.name];
    if (value === null || value === undefined) return "";
    return field.kind === "reference" ? shown(field, value, row) : String(value);
  }

  async function settled(field: FormField, typed: string): Promise<Value> {
    if (!typed) return null;
    if (field.kind !== "reference" || field.name in rivals) return typed;
    const { kind, candidates } = await writes.match(action, field.name, typed);
    if (kind === "none") throw new ApiError(text.noMatch(field.label, typed), 422);
    if (kind !== "several") return candidates[0]?.key ?? null;
    setRivals({ ...rivals, [field.name]: candidates });
    setEdits({ ...edits, [field.name]: "" });
    throw new ApiError(text.several(field.label), 422);
  }

  async function submit() {
    if (leftOut) return void (await revise("skip"));
    const set: Values = {};
    for (const field of fields) {
      const typed = edits[field.name]?.trim();
      if (typed !== undefined && typed !== initial(field)) set[field.name] = await settled(field, typed);
    }
    await revise("edit", set);
  }

  function hint(field: FormField): string | undefined {
    if (field.name === row.field) return row.message;
    return field.kind === "reference" && !(field.name in rivals) ? text.byName : undefined;
  }

  return (
    <FormDialog
      title={text.editing(row.name || form.label)}
      action={text.check}
      onClose={onClose}
      onSubmit={submit}
    >
      <div class="edited">
        {!leftOut &&
          fields.map((field) => (
            <Input
              key={field.name}
              field={field.name in rivals ? { ...field, required: true } : field}
              value={edits[field.name] ?? initial(field)}
              options={optionsOf(field, rivals[field.name])}
              hint={hint(field)}
              onChange={(value) => setEdits((before) => ({ ...before, [field.name]: value }))}
            />
          ))}
      </div>
      {skippable && (
        <label class="leave-out">
          <input type="checkbox" checked={leftOut} onChange={() => setLeftOut(!leftOut)} />
          {text.leaveOut}
        </label>
      )}
    </FormDialog>
  );
}
