import { CircleHelp } from "lucide-preact";
import { Button } from "../controls/buttons";
import { busy } from "../state/chat";
import { why } from "../state/turns";
import { words } from "../words";
import type { ViewProps } from "./view";

const MOST_FIGURES = 4;

/** One button for each figure of a result. That of a single row is about this row's group. */
export function Why({ part, at, sheet }: ViewProps) {
  const figures = sheet.columns.filter(({ role, compares }) => role === "measure" && !compares);
  const row = part.row_count === 1 ? 0 : null;
  const name = row === null ? "" : sheet.label(part.rows[0] ?? []);
  return (
    <div class="why">
      {figures.slice(0, MOST_FIGURES).map((figure) => (
        <Button
          key={figure.name}
          tone="quiet"
          icon={CircleHelp}
          aria-disabled={busy.value}
          onClick={() => why(at, { row, column: figure.name }, name)}
        >
          {words.turn.why(figures.length > 1 ? figure.label : "")}
        </Button>
      ))}
    </div>
  );
}
