import { Info } from "lucide-preact";
import { api } from "../api/routes";
import type { Me } from "../api/types";
import { Await } from "../controls/states";
import { useLoad } from "../controls/useLoad";
import { Logo } from "../shell/Logo";
import { words } from "../words";

const MODEL_SETTINGS =
  "FIDARA_LLM_MODEL=model-name\nFIDARA_LLM_API_KEY=your-key\nFIDARA_LLM_BASE_URL=https://host/v1";

import { Questions } from "./Questions";

const MOST_STARTERS = 6;

export function NoModel({ said }: { said?: boolean }) {
  return (
    <details class="no-model">
      <summary>
        <Info aria-hidden />
        <span>
          {!said && words.welcome.noModel} <u>{words.welcome.howToSet}</u>
        </span>
      </summary>
      <p>{words.welcome.modelSetup}</p>
      <pre>{MODEL_SETTINGS}</pre>
    </details>
  );
}

export function Welcome({ user }: { user: Me }) {
  const starters = useLoad(api.starters, user.user_id);
  return (
    <div class="welcome">
      <Logo />
      <h2>{words.welcome.greeting(user.display_name)}</h2>
      <p>{words.welcome.lead}</p>
      <Await loaded={starters}>
        {(questions) => (
          <Questions
            label={words.welcome.starters}
            questions={questions.slice(0, MOST_STARTERS)}
            look="starters"
          />
        )}
      </Await>
      {!user.model_set && <NoModel />}
    </div>
  );
}
