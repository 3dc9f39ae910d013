import { Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { ChangeDialog, type Read } from "../controls/ChangeDialog";
import { TextField } from "../controls/fields";
import { Await, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { words } from "../words";
import { admin, type CatalogueView, type Kind, type Named } from "./api";
import { draftOf, FORMS } from "./forms";
import { ConfirmRemoval, Heading, Item, Items } from "./Section";
import { Versions } from "./Versions";

const text = words.admin;

/** The words by which the planner knows these kinds, in any language. */
const CUES: Record<string, string> = { funnels: "funnel", predictions: "forecast" };

function howToAsk(kind: string, name: string): string {
  const cue = CUES[kind];
  return cue ? text.askFor(name.toLowerCase().includes(cue) ? name : `${name} ${cue}`) : "";
}

function Dependents({ kind, name }: { kind: Kind; name: string }) {
  const { value = [] } = useLoad(() => admin.dependents(kind, name));
  return value.length ? <Notice tone="info" text={text.dependents(value)} /> : null;
}

/** Lists, adds, edits and deletes one kind of definition. */
export function Defined<K extends Kind>({
  kind,
  catalogue,
  onChange,
}: {
  kind: K;
  catalogue: CatalogueView;
  onChange: () => void;
}) {
  const loaded = useLoad(() => admin.list(kind), kind);
  const [editing, setEditing] = useState<{ saved?: Named<K> } | null>(null);
  const [removing, setRemoving] = useState<string | null>(null);
  const { Fields, summary } = FORMS[kind];
  const saved = editing?.saved;

  function changed() {
    loaded.reload();
    onChange();
  }

  const save = (read: Read, confirm: boolean) =>
    admin.save(draftOf(kind, read, saved?.name), { confirm, new: !saved }).then(changed);

  return (
    <>
      <Heading tab={kind} add={text.add[kind]} onAdd={() => setEditing({})} />
      <Await loaded={loaded}>
        {(items) => (
          <Items tab={kind}>
            {items.map((item) => (
              <Item
                key={item.name}
                title={item.name}
                lines={[summary(item), item.description, howToAsk(kind, item.name)]}
              >
                <IconButton
                  icon={Pencil}
                  label={text.edit(item.name)}
                  onClick={() => setEditing({ saved: item })}
                />
                <IconButton
                  icon={Trash2}
                  label={text.remove(item.name)}
                  onClick={() => setRemoving(item.name)}
                />
              </Item>
            ))}
          </Items>
        )}
      </Await>
      <Versions kind={kind} current={loaded.value} summary={summary} onChange={changed} />
      {editing && (
        <ChangeDialog
          title={saved ? text.edit(saved.name) : text.add[kind]}
          onClose={() => setEditing(null)}
          onSubmit={save}
        >
          {saved && <Dependents kind={kind} name={saved.name} />}
          <TextField
            label={text.fields.name}
            name="name"
            hint={text.fields.nameHints[kind]}
            initial={saved?.name}
            readOnly={Boolean(saved)}
            required
          />
          <Fields saved={saved} catalogue={catalogue} />
          <TextField label={text.fields.description} name="description" initial={saved?.description} />
        </ChangeDialog>
      )}
      {removing && (
        <ConfirmRemoval
          name={removing}
          onClose={() => setRemoving(null)}
          onSubmit={(_, confirm) => admin.remove(kind, removing, confirm).then(changed)}
        />
      )}
    </>
  );
}
