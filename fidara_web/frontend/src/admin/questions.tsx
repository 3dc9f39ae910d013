import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { ChangeDialog, type Read } from "../controls/ChangeDialog";
import { SelectField, TextField } from "../controls/fields";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { words } from "../words";
import { admin, type Draft } from "./api";
import { ConfirmRemoval, Heading, Item, Items } from "./Section";
import { Versions } from "./Versions";

const text = words.admin;

export function SqlFields() {
  return (
    <>
      <TextField label={text.fields.sql} name="sql" hint={text.fields.sqlHint} lines={6} code required />
      <SelectField
        label={text.fields.dialect}
        name="dialect"
        options={Object.entries(text.fields.dialects)}
      />
    </>
  );
}

export async function verifiedDraft(question: string, read: Read): Promise<Draft> {
  const plan = await admin.planOf(read("sql"), read("dialect"));
  return { kind: "verified", name: question, definition: { question, plan } };
}

export function Verified() {
  const loaded = useLoad(admin.verified);
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<{ id: string; question: string } | null>(null);
  return (
    <>
      <Heading tab="verified" add={text.add.verified} onAdd={() => setAdding(true)} />
      <Await loaded={loaded}>
        {(questions) => (
          <Items tab="verified">
            {questions.map((item) => (
              <Item key={item.id} title={item.question} lines={[item.reading ?? text.staleReading]}>
                <IconButton
                  icon={Trash2}
                  label={text.remove(item.question)}
                  onClick={() => setRemoving(item)}
                />
              </Item>
            ))}
          </Items>
        )}
      </Await>
      {adding && (
        <ChangeDialog
          title={text.add.verified}
          onClose={() => setAdding(false)}
          onSubmit={async (read, confirm) =>
            admin
              .save(await verifiedDraft(read("question"), read), { confirm, new: true })
              .then(loaded.reload)
          }
        >
          <TextField label={text.fields.question} name="question" maxLength={500} required />
          <SqlFields />
        </ChangeDialog>
      )}
      <Versions kind="verified" current={loaded.value} summary={() => ""} onChange={loaded.reload} />
      {removing && (
        <ConfirmRemoval
          name={removing.question}
          onClose={() => setRemoving(null)}
          onSubmit={() => admin.unverify(removing.id).then(loaded.reload)}
        />
      )}
    </>
  );
}
