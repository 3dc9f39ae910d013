import { ArrowDownRight, ArrowRight, ArrowUpRight, ChevronRight } from "lucide-preact";
import type { Column } from "../api/types";
import { Button } from "../controls/buttons";
import { inPoints } from "../format/numbers";
import { words } from "../words";
import type { ViewProps } from "./view";

export function Stat({ part, sheet, onDrill }: ViewProps) {
  const [row = []] = part.rows;
  const context = sheet.groups.filter(({ name }) => !part.component.y.includes(name));
  const shown = sheet.visible(part.rows).filter((column) => !context.includes(column));
  const figures = shown.filter((column) => !column.compares || !shown.some(({ name }) => name === column.of));

  function change(figure: Column) {
    const [previous, ...moves] = (["previous", "growth", "change"] as const).map((kind) =>
      shown.find(
        (column) => column.of === figure.name && column.compares === kind && sheet.cell(row, column) !== null,
      ),
    );
    const known = moves.filter((column) => column !== undefined);
    // A percentage of a percentage would be taken for the difference, so a rate moves in points alone.
    const [main, second] = known.some(inPoints) ? known.filter(inPoints) : known;
    if (!main && !previous) return null;
    const direction = main ? Math.sign(Number(sheet.cell(row, main))) : 0;
    const Arrow = [ArrowDownRight, ArrowRight, ArrowUpRight][direction + 1] ?? ArrowRight;
    return (
      <dd class="change">
        {main && (
          <span class="badge">
            <Arrow aria-hidden />
            {sheet.text(row, main)}
          </span>
        )}
        {[second && sheet.text(row, second), previous && words.result.against(sheet.text(row, previous))]
          .filter(Boolean)
          .join(" ")}
      </dd>
    );
  }

  return (
    <div class="stat">
      <dl>
        {figures.map((figure) => (
          <div key={figure.name}>
            <dt>{[figure.label, sheet.label(row, context)].filter(Boolean).join(" · ")}</dt>
            <dd class="value">{sheet.text(row, figure)}</dd>
            {change(figure)}
          </div>
        ))}
      </dl>
      {onDrill && (
        <Button tone="quiet" onClick={() => onDrill(0, "")}>
          {words.result.records}
          <ChevronRight aria-hidden />
        </Button>
      )}
    </div>
  );
}
