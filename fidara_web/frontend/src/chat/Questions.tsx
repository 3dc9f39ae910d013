import { ArrowUpRight, CornerDownRight } from "lucide-preact";
import { directionOf } from "../i18n";
import { ask } from "../state/turns";
import { focusComposer } from "./Composer";

interface QuestionsProps {
  label: string;
  questions: string[];
  look: "starters" | "follow-ups";
}

export function Questions({ label, questions, look }: QuestionsProps) {
  if (!questions.length) return null;
  const Icon = look === "starters" ? ArrowUpRight : CornerDownRight;
  return (
    <ul class={look} aria-label={label}>
      {questions.map((question) => (
        <li key={question}>
          <button
            type="button"
            onClick={(event) => {
              focusComposer(event);
              void ask(question);
            }}
          >
            <Icon aria-hidden />
            <span class="sentence" dir={directionOf(question)}>
              {question}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
