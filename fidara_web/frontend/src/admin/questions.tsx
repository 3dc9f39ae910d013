import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { FormDialog } from "../controls/Dialog";
import { SelectField, TextField } from "../controls/fields";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { formatInstant } from "../format/dates";
import { locale, timezone } from "../state/session";
import { words } from "../words";
import { admin } from "./api";
import { ConfirmRemoval, Heading, Item, Items } from "./Section";

const text = words.admin;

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
        <FormDialog
          title={text.add.verified}
          onClose={() => setAdding(false)}
          onSubmit={(read) =>
            admin.verifyFromSql(read("question"), read("sql"), read("dialect")).then(loaded.reload)
          }
        >
          <TextField label={text.fields.question} name="question" maxLength={500} required />
          <TextField label={text.fields.sql} name="sql" hint={text.fields.sqlHint} lines={6} code required />
          <SelectField
            label={text.fields.dialect}
            name="dialect"
            options={Object.entries(text.fields.dialects)}
          />
        </FormDialog>
      )}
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

export function Failed() {
  return (
    <>
      <Heading tab="failed" />
      <Await loaded={useLoad(admin.failed)}>
        {(questions) => (
          <Items tab="failed">
            {questions.map(({ question, status, comment, created_at }) => (
              <Item
                key={created_at + question}
                title={question}
                lines={[comment, formatInstant(created_at, locale.value, timezone.value)]}
              >
                <span class="badge">
                  {status === "thumbs_down" ? text.thumbsDown : text.statuses[status]}
                </span>
              </Item>
            ))}
          </Items>
        )}
      </Await>
    </>
  );
}
