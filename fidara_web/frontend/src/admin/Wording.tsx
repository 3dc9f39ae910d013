import { Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { ChangeDialog } from "../controls/ChangeDialog";
import { TextField } from "../controls/fields";
import { words } from "../words";
import { admin, type CatalogueView, type TableView } from "./api";
import { listOf } from "./forms";

const text = words.admin;

/** A metric, table or column, under the name by which its wording is saved. */
interface Subject {
  name: string;
  title: string;
  wording: { label: string; description: string; synonyms: string[]; hidden?: boolean };
}

export const subjectOf = (
  kind: "metric" | "table",
  { name, label, description, synonyms }: { name: string } & Subject["wording"],
): Subject => ({
  name: `${kind}:${name}`,
  title: text.subjects[kind](label),
  wording: { label, description, synonyms },
});

export const columnSubject = (table: TableView, column: TableView["columns"][number]): Subject => ({
  name: `column:${table.name}.${column.name}`,
  title: `${table.label}: ${column.label}`,
  wording: {
    label: column.label,
    description: column.note,
    synonyms: column.synonyms,
    hidden: column.hidden,
  },
});

export const subjectsOf = ({ metrics, tables }: CatalogueView): Subject[] => [
  ...metrics.map((metric) => subjectOf("metric", metric)),
  ...tables.map((table) => subjectOf("table", table)),
  ...tables.flatMap((table) => table.columns.filter((c) => !c.computed).map((c) => columnSubject(table, c))),
];

export function EditWording({ subject, onChange }: { subject: Subject; onChange: () => void }) {
  const [open, setOpen] = useState(false);
  const { name, title, wording } = subject;
  return (
    <>
      <IconButton icon={Pencil} label={text.edit(title)} onClick={() => setOpen(true)} />
      {open && (
        <ChangeDialog
          title={text.edit(title)}
          onClose={() => setOpen(false)}
          onSubmit={(read, confirm) => {
            const definition = {
              label: read("label") || null,
              description: read("description"),
              synonyms: listOf(read("synonyms")),
              hidden: read("hidden") !== "",
            };
            return admin.save({ kind: "wording", name, definition }, { confirm }).then(onChange);
          }}
        >
          <TextField label={text.fields.label} name="label" initial={wording.label} />
          <TextField
            label={text.fields.synonyms}
            name="synonyms"
            hint={text.fields.inheritedHint}
            initial={wording.synonyms.join(", ")}
          />
          <TextField
            label={text.fields.description}
            name="description"
            initial={wording.description}
            lines={3}
          />
          {wording.hidden !== undefined && (
            <label class="check">
              <input type="checkbox" name="hidden" defaultChecked={wording.hidden} />
              {text.fields.hidden}
            </label>
          )}
        </ChangeDialog>
      )}
    </>
  );
}
