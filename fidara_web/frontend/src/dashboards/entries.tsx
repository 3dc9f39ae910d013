// The ways in: the pin under an answer, the card that a message gives, and the list in the sidebar.
import { ArrowLeft, House, LayoutDashboard, Pin, Plus, Users } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "../api/types";
import { Button, IconButton } from "../controls/buttons";
import { FormDialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { directionOf } from "../i18n";
import { conversationId } from "../state/chat";
import { panelOpen } from "../state/start";
import { boards, type Summary } from "./api";
import { LONGEST_TITLE, PinDialog } from "./PinDialog";
import {
  cameFrom,
  dashboards,
  hasDashboards,
  loadDashboards,
  showDashboard,
  shownDashboard,
  startPage,
} from "./state";
import { text } from "./words";

function LazyPage({ id }: { id: string }) {
  return <Await loaded={useLoad(() => import("./Page"))}>{({ Page }) => <Page id={id} />}</Await>;
}

/** Behind a closed launcher it runs nothing, or each of the host's pages would run every tile. */
export function DashboardPage({ id }: { id: string }) {
  const seen = useRef(false);
  seen.current ||= panelOpen.value;
  return seen.current ? <LazyPage id={id} /> : null;
}

export function PinButton({ answer }: { answer: Answer }) {
  const [open, setOpen] = useState(false);
  if (!hasDashboards()) return null;
  return (
    <>
      <IconButton icon={Pin} label={text.pin.button} onClick={() => setOpen(true)} />
      {open && <PinDialog answer={answer} onClose={() => setOpen(false)} />}
    </>
  );
}

function Entry({ dashboard: { id, title, origin }, onPick }: { dashboard: Summary; onPick?: () => void }) {
  const kind = id === startPage.value ? "start" : origin;
  const Icon = { start: House, own: LayoutDashboard, published: Users, link: Users }[kind];
  return (
    <li>
      <button
        type="button"
        title={kind === "own" ? title : `${title} · ${text.origins[kind]}`}
        aria-current={id === shownDashboard.value}
        onClick={() => {
          showDashboard(id);
          onPick?.();
        }}
      >
        <Icon aria-hidden />
        <span dir={directionOf(title)}>{title}</span>
      </button>
    </li>
  );
}

/** It appears with the user's first dashboard. */
export function DashboardList({ onPick }: { onPick?: () => void }) {
  const [adding, setAdding] = useState(false);
  if (!dashboards.value.length) return null;

  async function add(title: string) {
    showDashboard((await boards.add(title)).id);
    onPick?.();
  }

  return (
    <section class="board-list" aria-label={text.heading}>
      <header>
        <h2>{text.heading}</h2>
        <IconButton icon={Plus} label={text.add} onClick={() => setAdding(true)} />
      </header>
      <ul>
        {dashboards.value.map((each) => (
          <Entry key={each.id} dashboard={each} onPick={onPick} />
        ))}
      </ul>
      {adding && (
        <FormDialog
          title={text.add}
          action={text.create}
          onClose={() => setAdding(false)}
          onSubmit={(read) => add(read("title"))}
        >
          <TextField label={text.name} name="title" maxLength={LONGEST_TITLE} required />
        </FormDialog>
      )}
    </section>
  );
}

export function DashboardCard({ card }: { card: Answer["card"] }) {
  const id = card?.kind === "dashboard" ? String(card.id) : null;
  const listed = card?.kind === "dashboards";
  useEffect(() => {
    if (id || listed) void loadDashboards();
  }, [id, listed]);
  if (listed) return <DashboardList />;
  if (!id) return null;
  return (
    <div>
      <Button tone="primary" icon={LayoutDashboard} onClick={() => showDashboard(id)}>
        {text.open}
      </Button>
    </div>
  );
}

export function BackToDashboard() {
  const from = cameFrom.value;
  if (!from?.conversation || from.conversation !== conversationId.value) return null;
  return (
    <div class="board-back">
      <Button tone="quiet" icon={ArrowLeft} onClick={() => showDashboard(from.id)}>
        <span>{text.back(from.title)}</span>
      </Button>
    </div>
  );
}
