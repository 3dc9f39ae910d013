import { useEffect, useRef, useState } from "preact/hooks";
import { problemOf } from "../api/http";
import { type Proposal, writes } from "./api";

const POLL_MS = 700;

/** The server's word on a proposal. No request is ever sent again by itself: after any outcome it is only read. */
export function useProposal(id: string, watch: unknown, onChange?: (proposal: Proposal) => void) {
  const [proposal, setProposal] = useState<Proposal>();
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const rounds = useRef({ asked: 0, shown: 0 });

  async function reload(): Promise<Proposal | undefined> {
    const round = ++rounds.current.asked;
    try {
      const fresh = await writes.get(id);
      if (round > rounds.current.shown) {
        rounds.current.shown = round;
        setProposal(fresh);
        onChange?.(fresh);
      }
      return fresh;
    } catch (error) {
      setProblem(problemOf(error));
    }
  }

  async function act(request?: () => Promise<unknown>) {
    setBusy(true);
    setProblem("");
    await request?.().catch((error) => setProblem(problemOf(error)));
    await reload();
    setBusy(false);
  }

  useEffect(() => void reload(), [id, watch]);
  const watching = busy || proposal?.state === "applying";
  useEffect(() => {
    if (!watching) return;
    let timer = setTimeout(async function poll() {
      await reload();
      if (timer) timer = setTimeout(poll, POLL_MS);
    }, POLL_MS);
    return () => {
      clearTimeout(timer);
      timer = 0;
    };
  }, [watching]);

  return { proposal, problem, busy, act, reload };
}
