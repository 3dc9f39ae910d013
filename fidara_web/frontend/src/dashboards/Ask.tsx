import { ArrowUp, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { problemOf } from "../api/http";
import { Button, IconButton } from "../controls/buttons";
import { directionOf } from "../i18n";
import { newChat } from "../state/chat";
import { notify } from "../state/notices";
import { me } from "../state/session";
import { ask } from "../state/turns";
import { words } from "../words";
import { boards } from "./api";
import { showDashboard } from "./state";
import { askAbout } from "./toChat";
import { type Board, same } from "./useDashboard";
import { text as all } from "./words";

const text = all.ask;
const LONGEST_CHANGE = 600;

/** An editor's message changes the dashboard where code can read it. Any other goes on to the chat. */
export function Ask({ board }: { board: Board }) {
  const { dashboard, controls } = board;
  const [draft, setDraft] = useState("");
  const [sending, setSending] = useState(false);
  const [problem, setProblem] = useState("");
  const message = draft.trim();
  const prompt = dashboard.can_edit ? text.change : text.question;

  function askAfresh() {
    newChat();
    showDashboard(null);
    void ask(message);
  }

  async function tell() {
    const reply = await boards.tell(dashboard.id, message);
    if (reply.understood) {
      // What was said about the period or a filter beats what this tab had chosen.
      if (same(reply.dashboard.tiles, dashboard.tiles)) board.choose(null);
      setDraft("");
      notify(reply.text);
    } else if (me.value?.model_set) void askAbout(dashboard, controls, message);
    else setProblem(reply.text);
    return reply.dashboard;
  }

  async function submit(event: Event) {
    event.preventDefault();
    if (!message || sending) return;
    if (!dashboard.can_edit || message.length > LONGEST_CHANGE) return askAfresh();
    setSending(true);
    setProblem("");
    await board.save(tell).catch((error) => setProblem(problemOf(error)));
    setSending(false);
  }

  return (
    <div class="composer board-ask">
      {problem && (
        <div class="notice" role="alert">
          <p dir={directionOf(problem)}>{problem}</p>
          {message && <Button onClick={askAfresh}>{text.inChat}</Button>}
          <IconButton icon={X} label={words.close} onClick={() => setProblem("")} />
        </div>
      )}
      <form onSubmit={submit}>
        <textarea
          id="question"
          rows={1}
          dir={message ? directionOf(message) : undefined}
          enterkeyhint="send"
          aria-label={prompt}
          placeholder={prompt}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && !event.isComposing && submit(event)}
        />
        <button
          type="submit"
          class="send"
          aria-label={words.composer.send}
          aria-disabled={!message || sending}
        >
          <ArrowUp aria-hidden />
        </button>
      </form>
    </div>
  );
}
