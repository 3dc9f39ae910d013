// An answer brings its first page of rows. The rest stay on the server, which also sorts them.
import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ApiError, problemOf } from "../api/http";
import { api, MAX_PAGE_ROWS } from "../api/routes";
import type { Order, PartAddress, Row } from "../api/types";
import { IconButton } from "../controls/buttons";
import { Await, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { formatCount } from "../format/numbers";
import { entries, withhold } from "../state/chat";
import { locale } from "../state/session";
import { rerun } from "../state/turns";
import { words } from "../words";
import type { ViewProps } from "./view";

const PAGE_ROWS = 10;
/** A result this short is shown whole: a year of months, or one row more than a page, needs no pager. */
const UNPAGED_ROWS = 15;
const MOST_DRAWN_ROWS = 5000;

async function fetchRows(
  at: PartAddress,
  offset: number,
  limit: number,
  order: Order | null,
): Promise<Row[]> {
  if (at.rows) return at.rows(order).slice(offset, offset + limit);
  try {
    return await api.rows(at, offset, limit, order);
  } catch (error) {
    if (error instanceof ApiError && error.code === "access_changed") withhold(at.message);
    throw error;
  }
}

/** Rows that have changed since the answer will not come back, so it offers a new answer instead. */
function RowsProblem({ error, at, retry }: { error: unknown; at: PartAddress; retry: () => void }) {
  const text = problemOf(error);
  if (!(error instanceof ApiError && error.code === "rows_changed"))
    return <Notice tone="error" text={text} onAct={retry} alert />;
  const question = entries.value.find(({ id }) => id === at.message)?.question ?? "";
  return (
    <Notice
      tone="info"
      text={text}
      action={words.actions.rerun}
      onAct={() => rerun(at.message, question)}
      alert
    />
  );
}

export const pageSize = (count: number) => (count <= UNPAGED_ROWS ? UNPAGED_ROWS : PAGE_ROWS);

interface Place {
  offset: number;
  order: Order | null;
}

/** `shown` changes together with its rows, so that a click never meets a page that is still on its way. */
export function usePage({ part, at, pageRows }: ViewProps) {
  const size = pageRows ?? pageSize(part.row_count);
  const [wanted, go] = useState<Place>({ offset: 0, order: null });
  const loaded = useLoad(async () => {
    const { offset, order } = wanted;
    const inHand = !order && Math.min(offset + size, part.row_count) <= part.rows.length;
    return {
      ...wanted,
      rows: inHand ? part.rows.slice(offset, offset + size) : await fetchRows(at, offset, size, order),
    };
  }, [wanted, size]);
  const shown = loaded.value ?? { offset: 0, order: null, rows: part.rows.slice(0, size) };
  const footer = (
    <>
      {loaded.error ? <RowsProblem error={loaded.error} at={at} retry={loaded.reload} /> : null}
      <Pager
        offset={wanted.offset}
        count={part.row_count}
        size={size}
        onGo={(offset) => go({ ...wanted, offset })}
      />
    </>
  );
  return { shown, wanted, go, loading: loaded.loading, footer };
}

export function Pager({
  offset,
  count,
  size = pageSize(count),
  onGo,
}: {
  offset: number;
  count: number;
  size?: number;
  onGo: (offset: number) => void;
}) {
  if (count <= size) return null;
  const last = Math.floor((count - 1) / size) * size;
  const write = (number: number) => formatCount(number, locale.value);
  const moves = [
    ["first", ChevronsLeft, 0],
    ["previous", ChevronLeft, Math.max(0, offset - size)],
    ["next", ChevronRight, Math.min(last, offset + size)],
    ["last", ChevronsRight, last],
  ] as const;
  return (
    <div class="pager">
      <span aria-live="polite">
        {words.result.range(write(offset + 1), write(Math.min(count, offset + size)), write(count))}
      </span>
      {moves.map(([name, icon, target]) => (
        <IconButton
          key={name}
          icon={icon}
          label={words.result.pages[name]}
          aria-disabled={target === offset}
          onClick={() => onGo(target)}
        />
      ))}
    </div>
  );
}

/** Gives a chart or a pivot every row, up to as many as can be drawn. */
export function AllRows({
  part,
  at,
  children,
}: Pick<ViewProps, "part" | "at"> & { children: (rows: Row[]) => ComponentChildren }) {
  const count = Math.min(part.row_count, MOST_DRAWN_ROWS);
  const inHand = part.rows.length >= count;
  const loaded = useLoad(async () => {
    const pages = Array.from({ length: inHand ? 0 : Math.ceil(count / MAX_PAGE_ROWS) }, (_, page) =>
      fetchRows(at, page * MAX_PAGE_ROWS, MAX_PAGE_ROWS, null),
    );
    return (await Promise.all(pages)).flat();
  });
  if (loaded.error) return <RowsProblem error={loaded.error} at={at} retry={loaded.reload} />;
  return inHand ? children(part.rows) : <Await loaded={loaded}>{children}</Await>;
}

export function Shortfall({ shown, all }: { shown: number; all: number }) {
  if (shown >= all) return null;
  return <p class="shortfall">{words.result.partial(shown, all)}</p>;
}
