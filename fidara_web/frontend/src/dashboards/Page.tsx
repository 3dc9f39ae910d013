import "./board.css";
import "./tile.css";
import { LayoutDashboard, SearchX } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { hasStatus, problemOf } from "../api/http";
import { Await, Empty } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { locale } from "../state/session";
import { Ask } from "./Ask";
import { boards, type Dashboard } from "./api";
import { ControlBar } from "./ControlBar";
import { Grid } from "./Grid";
import { Heading } from "./Heading";
import { loadDashboards } from "./state";
import { useDashboard } from "./useDashboard";
import { text } from "./words";

function Opened({ first }: { first: Dashboard }) {
  const board = useDashboard(first);
  const { id, title, origin, tiles, can_edit } = board.dashboard;
  // The visit comes first, since it is what puts a colleague's dashboard in the list.
  useEffect(() => void boards.visit(id).then(loadDashboards, () => {}), [id, title, origin]);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="board" tabIndex={0} aria-label={title}>
        <Heading board={board} />
        {tiles.length > 0 ? (
          <>
            <ControlBar board={board} />
            <Grid board={board} />
          </>
        ) : (
          <Empty
            icon={LayoutDashboard}
            title={text.emptyTitle}
            text={can_edit ? text.empty : text.emptyForViewer}
          />
        )}
      </section>
      <Ask board={board} />
    </>
  );
}

export function Page({ id }: { id: string }) {
  const loaded = useLoad(() => boards.get(id), locale.value);
  const gone = hasStatus(loaded.error, 404);
  useEffect(() => void (gone && loadDashboards()), [gone]);
  if (loaded.value) return <Opened first={loaded.value} />;
  return (
    <div class="board">
      {gone ? (
        <Empty icon={SearchX} text={problemOf(loaded.error)} />
      ) : (
        <Await loaded={loaded}>{() => null}</Await>
      )}
    </div>
  );
}
