// The questions that failed: each can be tried again, taught and dismissed.

import { Eye, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { problemOf } from "../api/http";
import type { Schemas } from "../api/types";
import { Button, IconButton } from "../controls/buttons";
import { ChangeDialog, type Read } from "../controls/ChangeDialog";
import { Dialog } from "../controls/Dialog";
import { SelectField, TextField } from "../controls/fields";
import { Await, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { formatInstant } from "../format/dates";
import { Sheet } from "../format/sheet";
import { directionOf } from "../i18n";
import { Scroller } from "../results/Table";
import { attempt, notify } from "../state/notices";
import { locale, timezone } from "../state/session";
import { words } from "../words";
import { admin, type CatalogueView, type Draft, type FailedQuestion } from "./api";
import { draftOf, FORMS, listOf } from "./forms";
import { SqlFields, verifiedDraft } from "./questions";
import { Heading, Item, Items } from "./Section";
import { subjectsOf } from "./Wording";

const ROWS_SHOWN = 5;
const text = words.admin;
type Answer = Schemas["Answer"];
type Lesson = keyof typeof text.lessons;

function Preview({ answer }: { answer: Answer }) {
  const sheet = new Sheet(answer.columns, locale.value);
  const rows = answer.rows.slice(0, ROWS_SHOWN);
  const columns = sheet.visible(rows);
  return (
    <div class="preview" role="status">
      <p dir={directionOf(answer.text)}>{answer.text}</p>
      {answer.reading && <p class="muted">{answer.reading}</p>}
      {rows.length * columns.length > 1 && (
        <Scroller label={answer.reading}>
          <table>
            <thead>
              <tr>
                {columns.map(({ name, label }) => (
                  <th key={name} scope="col">
                    {label}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, index) => (
                <tr key={index}>
                  {columns.map((column) => (
                    <td key={column.name}>{sheet.text(row, column)}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      )}
      <small class="muted">
        {rows.length < answer.row_count && `${text.previewed(rows.length, answer.row_count)} `}
        {text.previewNote}
      </small>
    </div>
  );
}

function Try({ question, onClose }: { question: string; onClose: () => void }) {
  return (
    <Dialog title={question} onClose={onClose}>
      <div class="form tried">
        <Await loaded={useLoad(() => admin.preview(question))}>
          {(answer) => <Preview answer={answer} />}
        </Await>
      </div>
    </Dialog>
  );
}

function Teach({
  question,
  catalogue,
  onTaught,
  onClose,
}: {
  question: string;
  catalogue: CatalogueView;
  onTaught: () => Promise<void>;
  onClose: () => void;
}) {
  const [lesson, setLesson] = useState<Lesson>("wording");
  const [shown, show] = useState<{ answer?: Answer; problem?: string }>({});
  const subjects = subjectsOf(catalogue);
  const Fields = lesson === "metrics" || lesson === "filters" ? FORMS[lesson].Fields : null;

  async function draft(read: Read): Promise<Draft> {
    if (lesson === "verified") return verifiedDraft(question, read);
    if (lesson !== "wording") return draftOf(lesson, read);
    const known = subjects.find(({ name }) => name === read("subject"))?.wording;
    const synonyms = [...(known?.synonyms ?? []), ...listOf(read("word"))];
    return { kind: lesson, name: read("subject"), definition: { ...known, synonyms } };
  }

  async function preview({ currentTarget }: MouseEvent) {
    const form = (currentTarget as HTMLButtonElement).form;
    if (!form?.reportValidity()) return;
    const fields = new FormData(form);
    try {
      show({
        answer: await admin.preview(question, await draft((name) => String(fields.get(name) ?? "").trim())),
      });
    } catch (error) {
      show({ problem: problemOf(error) });
    }
  }

  return (
    <ChangeDialog
      title={text.teachOne(question)}
      onClose={onClose}
      onSubmit={async (read, confirm) => admin.save(await draft(read), { confirm, new: true }).then(onTaught)}
    >
      <div class="change" onInput={() => show({})}>
        <SelectField
          label={text.lesson}
          name="lesson"
          options={Object.entries(text.lessons)}
          onChange={(value) => setLesson(value as Lesson)}
        />
        {lesson === "wording" && (
          <div class="pair">
            <TextField label={text.fields.word} name="word" required />
            <SelectField
              label={text.fields.means}
              name="subject"
              options={[
                ["", text.choose],
                ...subjects.map(({ name, title }): [string, string] => [name, title]),
              ]}
              required
            />
          </div>
        )}
        {Fields && (
          <div class="change" key={lesson}>
            <TextField
              label={text.fields.name}
              name="name"
              hint={text.fields.nameHints[lesson as "metrics" | "filters"]}
              required
            />
            <Fields catalogue={catalogue} />
          </div>
        )}
        {lesson === "verified" && <SqlFields />}
      </div>
      <Button icon={Eye} onClick={preview}>
        {text.preview}
      </Button>
      <div
        ref={(node) => void (shown.answer && node?.scrollIntoView({ block: "center" }))}
        hidden={!shown.answer}
      >
        {shown.answer && <Preview answer={shown.answer} />}
      </div>
      {shown.problem && <Notice tone="error" text={shown.problem} alert />}
    </ChangeDialog>
  );
}

export function Review({ catalogue, onChange }: { catalogue: CatalogueView; onChange: () => void }) {
  const loaded = useLoad(admin.failed);
  const [open, setOpen] = useState<{ item: FailedQuestion; teaching: boolean } | null>(null);
  const [dismissed, setDismissed] = useState<FailedQuestion | null>(null);
  const close = () => setOpen(null);

  async function dismiss(item: FailedQuestion) {
    await admin.dismiss(item.id);
    setDismissed(item);
    loaded.reload();
  }

  async function undo(item: FailedQuestion) {
    await admin.bringBack(item.id);
    setDismissed(null);
    loaded.reload();
  }

  /** The question leaves the list only if it now gets an answer. */
  async function taught(item: FailedQuestion) {
    onChange();
    await attempt(async () => {
      if ((await admin.preview(item.question)).status === "success") await dismiss(item);
      else notify(text.stillFails);
    });
  }

  return (
    <>
      <Heading tab="failed" />
      {dismissed && (
        <Notice
          tone="info"
          text={text.dismissed(dismissed.question)}
          action={text.bringBack}
          onAct={() => attempt(() => undo(dismissed))}
        />
      )}
      <Await loaded={loaded}>
        {(questions) => (
          <Items tab="failed">
            {questions.map((item) => (
              <Item
                key={item.id}
                title={item.question}
                lines={[
                  ...item.comments,
                  text.asked(
                    item.count,
                    item.people,
                    formatInstant(item.created_at, locale.value, timezone.value),
                  ),
                ]}
              >
                <span class="badge">
                  {item.status === "thumbs_down" ? text.thumbsDown : text.statuses[item.status]}
                </span>
                <Button onClick={() => setOpen({ item, teaching: false })}>{text.try}</Button>
                <Button onClick={() => setOpen({ item, teaching: true })}>{text.teach}</Button>
                <IconButton
                  icon={X}
                  label={text.dismiss(item.question)}
                  onClick={() => attempt(() => dismiss(item))}
                />
              </Item>
            ))}
          </Items>
        )}
      </Await>
      {open?.teaching === false && <Try question={open.item.question} onClose={close} />}
      {open?.teaching && (
        <Teach
          question={open.item.question}
          catalogue={catalogue}
          onTaught={() => taught(open.item)}
          onClose={close}
        />
      )}
    </>
  );
}
