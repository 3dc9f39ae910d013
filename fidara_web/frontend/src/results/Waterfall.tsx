// A change from one level to another, as the steps between them. Its rows are buttons, so it needs no canvas.
import type { ViewProps } from "./view";

/** The share of the track that the lowest level leaves to its left, where the axis does not start at zero. */
const LEAD = 0.25;

export function Waterfall({ part, sheet, onDrill }: ViewProps) {
  const [change, level] = sheet.named(part.component.y);
  if (!change || !level) return null;
  const levels = part.rows.map((row) => Number(sheet.cell(row, level)));
  const [low, high] = [Math.min(...levels), Math.max(...levels)];
  // Small steps between large levels would vanish on an axis from zero. The two ends then fade in, to show the cut.
  const cut = low - ((high - low || 1) * LEAD) / (1 - LEAD);
  const [start, end] = [cut > 0 ? cut : Math.min(low, 0), Math.max(high, 0)];
  const place = (value: number) => (100 * (Math.max(value, start) - start)) / (end - start || 1);
  const Step = onDrill ? "button" : "div";

  return (
    <>
      <ol class="waterfall" data-cut={start > 0}>
        {part.rows.map((row, index) => {
          const isEnd = index === 0 || index === levels.length - 1;
          const [from, to] = [isEnd ? 0 : (levels[index - 1] ?? 0), levels[index] ?? 0];
          const [left, right] = [place(Math.min(from, to)), place(Math.max(from, to))];
          const label = sheet.label(row);
          return (
            <li key={index} class={isEnd ? "end" : to < from ? "down" : "up"}>
              <Step type={onDrill && "button"} onClick={onDrill && (() => onDrill(index, label))}>
                <bdi class="name">{label}</bdi>
                <span class="track" style={{ "--level": `${place(to)}%` }} aria-hidden>
                  <i style={{ insetInlineStart: `${left}%`, width: `${right - left}%` }} />
                </span>
                <bdi class="amount">{sheet.text(row, isEnd ? level : change)}</bdi>
              </Step>
            </li>
          );
        })}
      </ol>
      {part.notes.length > 0 && <p class="waterfall-notes">{part.notes.join(" ")}</p>}
    </>
  );
}
