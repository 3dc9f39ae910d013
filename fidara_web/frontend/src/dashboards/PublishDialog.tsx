import { useState } from "preact/hooks";
import { ChangeDialog } from "../controls/ChangeDialog";
import { TextField } from "../controls/fields";
import { useLoad } from "../controls/useLoad";
import { notify } from "../state/notices";
import { boards } from "./api";
import { loadDashboards } from "./state";
import type { Board } from "./useDashboard";
import { text as all } from "./words";

const text = all.publish;
const EVERYONE = "*";

export function PublishDialog({ board, onClose }: { board: Board; onClose: () => void }) {
  const { id, roles: published } = board.dashboard;
  const { value: known = [] } = useLoad(boards.roles);
  const [ticked, setTicked] = useState(published);

  async function publish(read: (field: string) => string, confirm: boolean) {
    const others = read("others").split(/[,،，]/);
    const roles = [...ticked, ...others.map((role) => role.trim()).filter(Boolean)];
    await board.save(() => boards.publish(id, roles, confirm));
    notify(roles.length ? text.done : text.undone);
    await loadDashboards();
  }

  return (
    <ChangeDialog title={all.actions.publish} onClose={onClose} onSubmit={publish}>
      <p class="muted">{text.hint}</p>
      <fieldset class="board-roles" aria-label={text.roles}>
        {[...new Set([EVERYONE, ...known, ...published])].map((role) => (
          <label key={role}>
            <input
              type="checkbox"
              checked={ticked.includes(role)}
              onChange={() =>
                setTicked(ticked.includes(role) ? ticked.filter((each) => each !== role) : [...ticked, role])
              }
            />
            <bdi>{role === EVERYONE ? text.everyone : role}</bdi>
          </label>
        ))}
      </fieldset>
      <TextField label={text.others} name="others" hint={text.othersHint} />
    </ChangeDialog>
  );
}
