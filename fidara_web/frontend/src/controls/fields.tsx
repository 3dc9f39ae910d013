import { Search } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

interface Labelled {
  label: string;
  name: string;
  hint?: string;
  initial?: string | null;
  required?: boolean;
}

type Wiring = { id: string; name: string; required?: boolean; "aria-describedby"?: string };

function Field({
  label,
  name,
  hint,
  required,
  control,
}: Labelled & { control: (wiring: Wiring) => ComponentChildren }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {control({ id, name, required, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface TextProps extends Labelled {
  lines?: number;
  code?: boolean;
  readOnly?: boolean;
  maxLength?: number;
}

export function TextField({ lines, code, readOnly, maxLength, ...field }: TextProps) {
  const shared = {
    defaultValue: field.initial ?? "",
    class: code ? "code" : "",
    spellcheck: !code,
    readOnly,
    maxLength,
  };
  return (
    <Field
      {...field}
      control={(wiring) =>
        lines ? (
          <textarea rows={lines} {...wiring} {...shared} />
        ) : (
          <input type="text" autocomplete="off" {...wiring} {...shared} />
        )
      }
    />
  );
}

export function NumberField(field: Labelled) {
  return (
    <Field
      {...field}
      control={(wiring) => <input type="number" min={1} defaultValue={field.initial ?? ""} {...wiring} />}
    />
  );
}

interface SelectProps extends Labelled {
  /** Pairs of a value and its label. */
  options: [string, string][];
  onChange?: (value: string) => void;
}

export function SelectField({ options, onChange, ...field }: SelectProps) {
  const [value, setValue] = useState(field.initial ?? options[0]?.[0] ?? "");
  // A saved value stays on offer even if the list no longer has it.
  const offered = options.some(([known]) => known === value) ? options : [...options, [value, value]];
  return (
    <Field
      {...field}
      control={(wiring) => (
        <select
          {...wiring}
          value={value}
          onChange={({ currentTarget }) => {
            setValue(currentTarget.value);
            onChange?.(currentTarget.value);
          }}
        >
          {offered.map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      )}
    />
  );
}

export function SearchBox({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <div class="search">
      <Search aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </div>
  );
}
