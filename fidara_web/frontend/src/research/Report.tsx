import { Fragment } from "preact";
import { useState } from "preact/hooks";
import type { Answer, Part } from "../api/types";
import { Dialog } from "../controls/Dialog";
import { Contained } from "../controls/states";
import { directionOf } from "../i18n";
import { Result } from "../results/Result";
import { Scroller } from "../results/Table";
import type { Paragraph, Report } from "./api";
import { text } from "./words";

/** A citation is opened to check a figure, so its rows come first. A chart is one click away. */
const asRows = (part: Part): Part =>
  part.row_count > 1 ? { ...part, component: { ...part.component, kind: "table" } } : part;

export function ReportView({ answer, report }: { answer: Answer; report: Report }) {
  const [open, setOpen] = useState<number | null>(null);
  const nameOf = (number: number) => text.source(number, report.sources[number - 1]?.label ?? "");
  const opened = open === null ? undefined : report.sources[open - 1];

  const citation = (number: number) => (
    <button
      key={number}
      type="button"
      class="citation"
      aria-haspopup="dialog"
      aria-label={nameOf(number)}
      title={nameOf(number)}
      onClick={() => setOpen(number)}
    >
      {number}
    </button>
  );

  const prose = (paragraphs: Paragraph[]) =>
    paragraphs.map((spans, index) => (
      <p key={index} class="prose" dir={directionOf(spans.map((span) => span.text).join())}>
        {spans.map((span, place) => (
          <Fragment key={place}>
            {span.text}
            {span.cites.map(citation)}
          </Fragment>
        ))}
      </p>
    ));

  function result(number: number, look = (part: Part) => part) {
    const part = answer.parts[number - 1];
    const source = report.sources[number - 1];
    const derived = Boolean(source?.made_from.length);
    return (
      <Contained key={number}>
        {part && (
          <Result
            part={look(part)}
            label={source?.label}
            at={{ message: answer.message_id, part: number - 1, derived }}
          />
        )}
      </Contained>
    );
  }

  return (
    <div class="report">
      <h2 dir={directionOf(report.title)}>{report.title}</h2>
      <div class="summary">{prose(report.summary)}</div>
      {report.sections.map((section, index) => (
        <section key={index}>
          <h3 dir={directionOf(section.heading)}>{section.heading}</h3>
          {prose(section.paragraphs)}
          {section.exhibits.map((number) => result(number))}
        </section>
      ))}
      {report.unanswered.length > 0 && (
        <section>
          <h3>{text.unanswered}</h3>
          <ul>
            {report.unanswered.map(({ topic, reason }, index) => (
              <li key={index} dir="auto">
                <strong>{topic}</strong> <span class="muted">{reason}</span>
              </li>
            ))}
          </ul>
        </section>
      )}
      <section>
        <h3>{text.sources}</h3>
        <ol class="sources">
          {report.sources.map(({ label }, index) => (
            <li key={index}>
              {citation(index + 1)}
              <span dir={directionOf(label)}>{label}</span>
            </li>
          ))}
        </ol>
      </section>
      {open !== null && opened && (
        <Dialog title={nameOf(open)} onClose={() => setOpen(null)}>
          <div class="source">
            {result(open, asRows)}
            {opened.code && (
              <>
                <p>
                  {text.madeFrom} {opened.made_from.map(citation)}
                </p>
                <Scroller label={text.code}>
                  <pre>{opened.code}</pre>
                </Scroller>
              </>
            )}
          </div>
        </Dialog>
      )}
    </div>
  );
}
