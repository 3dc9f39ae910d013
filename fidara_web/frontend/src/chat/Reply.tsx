import { ChevronRight } from "lucide-preact";
import { api } from "../api/routes";
import type { Answer } from "../api/types";
import { Chips } from "../chips/Chips";
import { Contained, Notice } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { DashboardCard } from "../dashboards/entries";
import { Places } from "../guide/Places";
import { directionOf } from "../i18n";
import { Progress } from "../research/Progress";
import { ReportView } from "../research/Report";
import { Result } from "../results/Result";
import { AnswerFile } from "../sheets/Attach";
import type { Entry } from "../state/chat";
import { me } from "../state/session";
import { choose, rerun } from "../state/turns";
import { ScheduleCard } from "../watch/entries";
import { words } from "../words";
import { Proposed } from "../writes/Proposed";
import { Actions } from "./Actions";
import { focusComposer } from "./Composer";
import { Questions } from "./Questions";
import { NoModel } from "./Welcome";

function Prose({ text }: { text: string }) {
  return text ? (
    <p class="prose" dir={directionOf(text)}>
      {text}
    </p>
  ) : null;
}

function Clarification({ ask, open }: { ask: NonNullable<Answer["ask"]>; open: boolean }) {
  return (
    <ul class="options" aria-label={ask.question}>
      {ask.options.map((option) => (
        <li key={option.id}>
          <button
            type="button"
            disabled={!open}
            onClick={(event) => {
              focusComposer(event);
              void choose(option);
            }}
          >
            <span dir={directionOf(option.label)}>{option.label}</span>
            <ChevronRight aria-hidden />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Fetched once the answer is on screen. They are a nicety, so a failure shows nothing. */
function FollowUps({ id }: { id: string }) {
  const { value = [] } = useLoad(() => api.followUps(id), id);
  return <Questions label={words.turn.followUps} questions={value} look="follow-ups" />;
}

export function Reply({ entry, answer, latest }: { entry: Entry; answer: Answer; latest: boolean }) {
  const { message_id: message, status, ask, parts, suggestions } = answer;
  if (answer.job?.state === "running") return <Progress entry={entry} job={answer.job} />;
  if (answer.report) {
    return (
      <>
        <ReportView answer={answer} report={answer.report} />
        <Actions entry={entry} answer={answer} />
      </>
    );
  }
  if (status === "error") {
    return (
      <Notice
        tone={answer.text === words.turn.stopped ? "info" : "error"}
        text={answer.text}
        onAct={latest ? () => rerun(message, entry.question) : undefined}
      />
    );
  }
  const barred = status === "refused" || status === "unavailable";
  return (
    <>
      {!answer.proposal &&
        (barred ? <Notice tone="locked" text={answer.text} /> : <Prose text={answer.text} />)}
      {ask && !answer.text.includes(ask.question) && <Prose text={ask.question} />}
      {answer.pointer && <Places places={answer.pointer.places} />}
      {answer.file && !answer.proposal && <AnswerFile file={answer.file} />}
      {answer.proposal && (
        <Proposed key={answer.proposal.id} proposal={answer.proposal} said={answer.text} file={answer.file}>
          {(sentence) => (
            <>
              <Prose text={sentence} />
              {answer.file && <AnswerFile file={answer.file} />}
            </>
          )}
        </Proposed>
      )}
      {ask && <Clarification ask={ask} open={latest} />}
      <DashboardCard card={answer.card} />
      {parts.length === 0 && answer.columns.length > 0 && <Result part={answer} at={{ message, part: 0 }} />}
      {parts.length > 0 && (
        <div class="dashboard">
          {parts.map((part, index) => (
            <Contained key={index}>
              <Result part={part} at={{ message, part: index }} label={part.title ?? undefined} />
            </Contained>
          ))}
        </div>
      )}
      {latest && answer.replayable && parts.length === 0 && message && (
        <Chips key={message} message={message} />
      )}
      <ScheduleCard answer={answer} />
      {latest && status === "unsure" && !answer.proposal && !me.value?.model_set && <NoModel said />}
      {!ask && <Actions entry={entry} answer={answer} />}
      {latest && suggestions.length > 0 && (
        <Questions label={words.turn.followUps} questions={suggestions} look="follow-ups" />
      )}
      {latest && suggestions.length === 0 && answer.replayable && <FollowUps id={message} />}
    </>
  );
}
