import { useEffect, useRef, useState } from "preact/hooks";
import { recall, remember } from "../host/storage";
import { ownKey } from "../state/chat";
import { attempt } from "../state/notices";
import { boards, type Controls, type Dashboard, type TileChange, tiles } from "./api";
import { arranged } from "./layout";

export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** The controls that this tab has chosen. They last over a reload, until the saved ones change. */
function useControls({ id, controls: saved }: Dashboard) {
  const key = ownKey(`controls.${id}`);
  const [chosen, setChosen] = useState<{ over: Controls; controls: Controls } | null>(() =>
    JSON.parse(recall(key) ?? "null"),
  );

  function choose(controls: Controls | null) {
    const next = controls && { over: saved, controls };
    remember(key, next && JSON.stringify(next));
    setChosen(next);
  }

  return { controls: chosen && same(chosen.over, saved) ? chosen.controls : saved, choose };
}

/** An open dashboard, and the ways to change it. */
export function useDashboard(first: Dashboard) {
  const [dashboard, show] = useState(first);
  const [round, setRound] = useState(0);
  const latest = useRef<Promise<unknown>>(Promise.resolve());
  const { id } = dashboard;
  useEffect(() => show(first), [first]);

  /** Changes are sent in their order. Only the last reply is shown, so that a tile never jumps back. */
  function save(request: () => Promise<Dashboard>): Promise<void> {
    const sent = latest.current.then(request);
    const settled = sent.catch(() => boards.get(id)).catch(() => null);
    latest.current = settled;
    void settled.then((next) => next && latest.current === settled && show(next));
    return sent.then(() => {});
  }

  /** It shows at once, and is taken back if the server refuses it. */
  function arrange(tile: string, change: TileChange) {
    show((now) => ({ ...now, tiles: arranged(now.tiles, tile, change) }));
    void attempt(() => save(() => tiles.change(id, tile, change)));
  }

  function refresh() {
    void attempt(() => save(() => boards.get(id)));
    setRound(round + 1);
  }

  return { dashboard, round, save, arrange, refresh, ...useControls(dashboard) };
}

export type Board = ReturnType<typeof useDashboard>;
