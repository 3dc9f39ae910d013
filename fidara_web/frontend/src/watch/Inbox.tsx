import {
  BellRing,
  CalendarClock,
  ChevronDown,
  Inbox as InboxIcon,
  Pause,
  Play,
  Trash2,
  TriangleAlert,
  Zap,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { problemOf } from "../api/http";
import { Button, Choice, namesOf } from "../controls/buttons";
import { Dialog } from "../controls/Dialog";
import { Await, Empty, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { directionOf } from "../i18n";
import { openChat } from "../state/chat";
import { attempt } from "../state/notices";
import { timezone } from "../state/session";
import { type Item, type Schedule, watch } from "./api";
import { formatRun, items, markRead, refresh, schedules, shownTab, unread } from "./state";
import { text } from "./words";

const ICONS = { answer: CalendarClock, alert: BellRing, failure: TriangleAlert };

function Delivered({ onOpen }: { onOpen: (item: Item) => void }) {
  if (!items.value.length) return <Empty icon={InboxIcon} text={text.noItems} />;
  return (
    <ul class="delivered">
      {items.value.map((item) => {
        const Icon = ICONS[item.kind];
        return (
          <li key={item.message_id} data-kind={item.kind} data-unread={item.unread}>
            <button type="button" onClick={() => onOpen(item)}>
              <Icon aria-hidden />
              <span>
                <strong dir={directionOf(item.title)}>{item.title}</strong>
                <small>{`${text.kinds[item.kind]} · ${formatRun(item.at, timezone.value)}`}</small>
              </span>
              {item.unread && <i role="img" aria-label={text.unread} />}
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function History({ schedule }: { schedule: Schedule }) {
  const [version, setVersion] = useState({ schedule, number: 0 });
  if (version.schedule !== schedule) setVersion({ schedule, number: version.number + 1 });
  return (
    <Await loaded={useLoad(() => watch.history(schedule.id), version.number)}>
      {(runs) => (
        <ol class="runs">
          {runs.length === 0 && <li>{text.noRuns}</li>}
          {runs.map((run, place) => (
            <li key={place}>
              <time>{formatRun(run.at, schedule.timezone)}</time>
              <span>{text.outcomes[run.outcome]}</span>
            </li>
          ))}
        </ol>
      )}
    </Await>
  );
}

function Scheduled({ schedule }: { schedule: Schedule }) {
  const { id, next_run: next } = schedule;
  const [state, setState] = useState<{ busy?: boolean; said?: string; deleting?: boolean }>({});
  const [history, setHistory] = useState(false);
  const Icon = schedule.when ? BellRing : CalendarClock;

  const act = (action: () => Promise<unknown>) => async () => {
    if (state.busy) return;
    setState({ busy: true });
    try {
      const said = await action();
      await refresh();
      setState(typeof said === "string" ? { said } : {});
    } catch (error) {
      setState({ said: problemOf(error) });
    }
  };
  const small = { tone: "quiet", "aria-disabled": state.busy } as const;

  return (
    <li>
      <Icon aria-hidden />
      <div>
        <h3 dir={directionOf(schedule.title)}>{schedule.title}</h3>
        {schedule.condition && <p>{text.alertWhen(schedule.condition)}</p>}
        <small>{`${schedule.cadence} (${schedule.timezone})`}</small>
        {next ? (
          <small>{text.next(formatRun(next, schedule.timezone))}</small>
        ) : (
          <small class="paused">{text.paused}</small>
        )}
        <div class="doings">
          <Button
            {...small}
            icon={Zap}
            onClick={act(async () => text.outcomes[(await watch.run(id)).outcome])}
          >
            {text.runNow}
          </Button>
          <Button {...small} icon={next ? Pause : Play} onClick={act(() => watch.pause(id, Boolean(next)))}>
            {next ? text.pause : text.resume}
          </Button>
          <Button
            tone="quiet"
            icon={ChevronDown}
            aria-expanded={history}
            onClick={() => setHistory(!history)}
          >
            {text.history}
          </Button>
          <Button
            {...small}
            icon={Trash2}
            onClick={state.deleting ? act(() => watch.remove(id)) : () => setState({ deleting: true })}
          >
            {state.deleting ? <b>{text.reallyRemove}</b> : text.remove}
          </Button>
        </div>
        <output>{state.said}</output>
        {history && <History schedule={schedule} />}
      </div>
    </li>
  );
}

function Panel({ tab, onPick }: { tab: keyof typeof text.tabs; onPick: () => void }) {
  const fresh = useLoad(refresh);
  const show = (next: typeof tab | null) => {
    shownTab.value = next;
  };

  function open(item: Item) {
    show(null);
    onPick();
    void openChat(item.conversation_id);
    void attempt(() => markRead([item.message_id]));
  }

  return (
    <Dialog title={text.inbox} onClose={() => show(null)}>
      <div class="inbox">
        <div class="tabs">
          <Choice
            label={text.sections}
            names={namesOf(text.tabs)}
            labels={text.tabs}
            value={tab}
            onChange={show}
          />
          {tab === "inbox" && unread.value > 0 && (
            <Button
              tone="quiet"
              onClick={() => attempt(() => markRead(items.value.map((item) => item.message_id)))}
            >
              {text.markAllRead}
            </Button>
          )}
        </div>
        {fresh.error ? (
          <Notice tone="error" text={problemOf(fresh.error)} onAct={fresh.reload} alert />
        ) : null}
        {tab === "inbox" && <Delivered onOpen={open} />}
        {tab === "schedules" && !schedules.value.length && (
          <Empty icon={CalendarClock} text={text.noSchedules} />
        )}
        {tab === "schedules" && (
          <ul class="scheduled">
            {schedules.value.map((schedule) => (
              <Scheduled key={schedule.id} schedule={schedule} />
            ))}
          </ul>
        )}
      </div>
    </Dialog>
  );
}

/** What schedules have delivered, and the schedules themselves. `onPick` is called as an item opens in the chat. */
export function Inbox({ onPick }: { onPick: () => void }) {
  return shownTab.value && <Panel tab={shownTab.value} onPick={onPick} />;
}
