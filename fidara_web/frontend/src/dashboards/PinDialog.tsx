import { useRef, useState } from "preact/hooks";
import type { Answer } from "../api/types";
import { FormDialog } from "../controls/Dialog";
import { SelectField, TextField } from "../controls/fields";
import { splitReading } from "../format/reading";
import { notify } from "../state/notices";
import { boards, tiles } from "./api";
import { dashboards, loadDashboards } from "./state";
import { text } from "./words";

export const LONGEST_TITLE = 120;

let lastUsed = "";

export function PinDialog({ answer, onClose }: { answer: Answer; onClose: () => void }) {
  const editable = dashboards.value.filter((each) => each.can_edit);
  const usual = editable.find(({ id }) => id === lastUsed) ?? editable.find(({ origin }) => origin === "own");
  const [where, setWhere] = useState(usual?.id ?? "");
  // If the pin fails, a second try must not make a second dashboard.
  const made = useRef("");
  const parts = answer.parts.map((part, place): [string, string] => [
    String(place),
    part.title || splitReading(part)[0],
  ]);

  async function pin(read: (field: string) => string) {
    if (!where) made.current ||= (await boards.add(read("title"))).id;
    const part = read("part") ? Number(read("part")) : null;
    const { id, title } = await tiles.add(where || made.current, answer.message_id, part);
    lastUsed = id;
    await loadDashboards();
    notify(text.pin.done(title));
  }

  return (
    <FormDialog title={text.pin.button} action={text.pin.action} onClose={onClose} onSubmit={pin}>
      {parts.length > 1 && (
        <SelectField
          label={text.pin.what}
          name="part"
          options={[["", text.pin.all(parts.length)], ...parts]}
        />
      )}
      {editable.length > 0 && (
        <SelectField
          label={text.pin.where}
          name="dashboard"
          initial={where}
          options={[...editable.map(({ id, title }): [string, string] => [id, title]), ["", text.add]]}
          onChange={setWhere}
        />
      )}
      {!where && (
        <TextField
          label={editable.length ? text.name : text.add}
          name="title"
          maxLength={LONGEST_TITLE}
          required
        />
      )}
    </FormDialog>
  );
}
