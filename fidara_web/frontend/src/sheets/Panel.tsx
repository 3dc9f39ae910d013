import { ChevronLeft, ChevronRight, Download, Ellipsis, RotateCw, Trash2, Upload, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { hasStatus, problemOf } from "../api/http";
import { focusComposer } from "../chat/Composer";
import { save } from "../chat/download";
import { Button, IconButton } from "../controls/buttons";
import { Menu } from "../controls/Menu";
import { Await, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { formatInstant } from "../format/dates";
import { formatCount } from "../format/numbers";
import { attempt } from "../state/notices";
import { locale, timezone } from "../state/session";
import { chooseFile } from "./Attach";
import { type FileLink, files, PAGE_ROWS, type Place, type SheetView } from "./api";
import { Grid } from "./Grid";
import { Review } from "./Review";
import { filesChanged, remove, revision, roomForPanel, shown, takers } from "./state";
import { text } from "./wording";

/** Runs one change to the file, and shows what the server says of it. */
export type Act = (change: () => Promise<unknown>) => Promise<void>;

const START: Place = { offset: 0, marked: false };

function Pager({
  view,
  place,
  onMove,
}: {
  view: SheetView;
  place: Place;
  onMove: (to: Partial<Place>) => void;
}) {
  const count = (number: number) => formatCount(number, locale.value);
  const last = place.offset + view.rows.length;
  return (
    <div class="sheet-pager">
      {view.sheets.length > 1 && (
        <select
          aria-label={text.sheet}
          value={view.sheet}
          onChange={(event) => onMove({ ...START, sheet: event.currentTarget.value })}
        >
          {view.sheets.map((name, at) => (
            <option key={name} value={name}>
              {view.labels[at]}
            </option>
          ))}
        </select>
      )}
      {(view.marked > 0 || place.marked) && (
        <label>
          <input
            type="checkbox"
            checked={place.marked}
            onChange={() => onMove({ offset: 0, marked: !place.marked })}
          />
          {text.onlyMarked(count(view.marked))}
        </label>
      )}
      <span>
        {text.rows(count(Math.min(place.offset + 1, last)), count(last), count(view.row_count))}
        {view.hidden > 0 && ` · ${text.hidden(view.hidden)}`}
      </span>
      <IconButton
        icon={ChevronLeft}
        label={text.previous}
        disabled={place.offset === 0}
        onClick={() => onMove({ offset: place.offset - PAGE_ROWS })}
      />
      <IconButton
        icon={ChevronRight}
        label={text.next}
        disabled={last >= view.row_count}
        onClick={() => onMove({ offset: last })}
      />
    </div>
  );
}

function Standing({ view, act }: { view: SheetView; act: Act }) {
  const { live, doubts, file } = view;
  return (
    <>
      {doubts.slice(0, 1).map(({ about, question, options }) => (
        <div key={about} class="sheet-line">
          <p>{question}</p>
          {Object.entries(options).map(([way, label]) => (
            <Button key={way} onClick={() => act(() => files.settle(file.file_id, about, way))}>
              {label}
            </Button>
          ))}
        </div>
      ))}
      {live && (
        <div class="sheet-line">
          <p>{live.as_of && text.live(formatInstant(live.as_of, locale.value, timezone.value))}</p>
          <Button icon={RotateCw} onClick={() => act(() => files.refresh(file.file_id))}>
            {text.refresh}
          </Button>
        </div>
      )}
      <Review view={view} act={act} />
    </>
  );
}

export function SheetPanel({ file: { file_id: id, name } }: { file: Pick<FileLink, "file_id" | "name"> }) {
  const root = useRef<HTMLElement>(null);
  const [place, setPlace] = useState(START);
  const [busy, setBusy] = useState(false);
  const [removing, setRemoving] = useState(false);
  const [said, setSaid] = useState<{ tone: "info" | "error"; text: string } | null>(null);
  const versions = useLoad(() => files.get(id), revision.value).value?.versions ?? [];
  const loaded = useLoad(() => files.view(id, place), [place, revision.value]);
  const latest = versions.at(-1)?.number;
  const earlier = place.version !== latest ? place.version : undefined;

  useEffect(() => {
    if (!roomForPanel.matches) root.current?.focus();
  }, []);

  const act: Act = async (change) => {
    if (busy) return;
    setBusy(true);
    try {
      const told = ((await change()) as { text?: string } | undefined)?.text;
      setSaid(told ? { tone: "info", text: told } : null);
      setPlace((now) => ({ ...now, version: undefined }));
    } catch (error) {
      setSaid({ tone: "error", text: problemOf(error) });
    }
    setBusy(false);
    filesChanged();
  };

  function close() {
    shown.value = null;
    focusComposer();
  }

  const more = [
    {
      label: text.uploadVersion,
      icon: Upload,
      act: () =>
        chooseFile(
          (copy) => act(() => files.uploadVersion(id, copy)),
          takers.value.filter((each) => each.sheet_panel),
        ),
    },
    { label: text.remove, icon: Trash2, act: () => setRemoving(true) },
  ];
  return (
    <section
      class="sheet-panel"
      aria-label={text.panel}
      aria-busy={busy || loaded.loading}
      tabIndex={-1}
      ref={root}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.stopPropagation();
        close();
      }}
    >
      <header class="topbar">
        <strong dir="auto">{name}</strong>
        {versions.length > 1 && (
          <select
            aria-label={text.version}
            value={place.version ?? latest}
            onChange={({ currentTarget: { value } }) =>
              setPlace({ ...START, version: +value === latest ? undefined : +value })
            }
          >
            {versions.map(({ number, note }) => (
              <option key={number} value={number}>
                {text.versionName(number, note.slice(0, 60))}
              </option>
            ))}
          </select>
        )}
        <IconButton
          icon={Download}
          label={text.download}
          onClick={() => attempt(async () => save(await files.download(id, place.version), name))}
        />
        <Menu icon={Ellipsis} label={text.more} items={more} />
        <IconButton icon={X} label={text.close} onClick={close} />
      </header>
      <fieldset class="sheet-standing" disabled={busy}>
        {removing && (
          <div class="sheet-line" role="alert">
            <p>{text.reallyRemove}</p>
            <Button tone="danger" onClick={() => act(() => remove(id))}>
              {text.remove}
            </Button>
            <Button onClick={() => setRemoving(false)}>{text.keep}</Button>
          </div>
        )}
        {said && <Notice {...said} alert />}
        {earlier && (
          <Notice
            tone="info"
            text={text.earlier}
            action={text.restore}
            onAct={() => act(() => files.restore(id, earlier))}
          />
        )}
        {loaded.value && !earlier && <Standing view={loaded.value} act={act} />}
        {loaded.value?.notes.map((note) => (
          <small key={note}>{note}</small>
        ))}
      </fieldset>
      {hasStatus(loaded.error, 409) ? (
        <Notice
          tone="locked"
          text={problemOf(loaded.error)}
          action={text.refresh}
          onAct={() => act(() => files.refresh(id))}
        />
      ) : (
        <Await loaded={loaded}>
          {(view) => (
            <>
              <Grid view={view} busy={busy || loaded.loading} act={earlier ? undefined : act} />
              <Pager view={view} place={place} onMove={(to) => setPlace({ ...place, ...to })} />
            </>
          )}
        </Await>
      )}
    </section>
  );
}
