"""A report: text whose figures cite results. Results are counted from 1, in the order of the answer's parts."""

from pydantic import BaseModel


class Span(BaseModel):
    """A run of plain text, followed by the numbers of the results that it cites."""

    text: str
    cites: list[int] = []


Paragraph = list[Span]


class ReportSection(BaseModel):
    """A headed part of a report.

    `exhibits` are the results that are shown under the text, each as its chart or table.
    """

    heading: str
    paragraphs: list[Paragraph] = []
    exhibits: list[int] = []


class ReportSource(BaseModel):
    """One result. If it was worked out from others, it names them and carries the `code` that did so.

    `cited_rows` are the places, from 0, of the rows that the text is about. A table that is cut keeps them.
    """

    label: str
    made_from: list[int] = []
    code: str | None = None
    cited_rows: list[int] = []


class OpenTopic(BaseModel):
    """A part of the question that the report does not answer, and why."""

    """A topic that a report could not answer, and why."""

    topic: str
    reason: str


class Report(BaseModel):
    """A written report whose figures cite results.

    `sources` has one entry for each result.
    """

    title: str
    summary: list[Paragraph]
    sections: list[ReportSection] = []
    unanswered: list[OpenTopic] = []
    sources: list[ReportSource] = []

    @property
    def summary_text(self) -> str:
        return "\n\n".join(
            "".join(span.text + "".join(f" [{number}]" for number in span.cites) for span in paragraph)
            for paragraph in self.summary
        )
