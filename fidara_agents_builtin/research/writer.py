"""From findings to a report. The model writes the words; code supplies every figure and citation."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from fidara_agents_builtin.research.budget import WRITER_CALLS
from fidara_agents_builtin.research.figures import Term
from fidara_agents_builtin.research.findings import Finding, Gap, describe
from fidara_agents_builtin.research.prose import Proofreader, Sentence
from fidara_agents_builtin.research.records import mentioned_records
from fidara_agents_builtin.research.texts import head, say
from fidara_core import (
    BadReply,
    Model,
    ModelError,
    OpenTopic,
    Prompt,
    Reply,
    Report,
    ReportSection,
    ReportSource,
    Result,
    Span,
    Turn,
    estimate_tokens,
    prompt_size,
)
from fidara_core.ir import ResultColumn
from fidara_core.text import language_request

MOST_SECTIONS = 12
MOST_FAULTS = 12
# The share of the prompt that is kept free for a draft that comes back with its faults.
CORRECTION_SHARE = 0.3


class DraftSection(BaseModel):
    heading: str = ""
    paragraphs: list[str] = []
    exhibits: list[str] = []


class Draft(BaseModel):
    title: str = ""
    summary: list[str]
    sections: list[DraftSection] = []


async def write_report(turn: Turn, model: Model, findings: Sequence[Finding], gaps: Sequence[Gap]) -> Reply:
    """A draft with faults is sent back once. Sentences that are still at fault are left out."""
    locale = turn.user.locale
    await turn.jobs.progress("write", say("step_write", locale))
    prompt = await asyncio.to_thread(_prompt, turn, model, findings, gaps)
    reply = None
    correction: list[str] = []
    for _ in range(WRITER_CALLS):
        try:
            draft = await model.ask(replace(prompt, parts=[*prompt.parts, *correction]), Draft)
        except ModelError as error:
            if isinstance(error, BadReply) and not reply:
                correction = [f"Your last reply was not usable: {error}"]
            continue
        await turn.jobs.progress("write", say("step_write", locale), "done")
        await turn.jobs.progress("check", say("step_check", locale))
        reply, faults = await _edited(turn, draft, findings, gaps)
        if not faults:
            break
        correction = [_correction(draft, faults, model.context_tokens - prompt_size(prompt))]
    if reply:
        return reply
    sections = [DraftSection(heading=finding.title, exhibits=[finding.key]) for finding in findings]
    bare = Draft(summary=[say("not_written", locale)], sections=sections)
    return (await _edited(turn, bare, findings, gaps))[0]


def _prompt(turn: Turn, model: Model, findings: Sequence[Finding], gaps: Sequence[Gap]) -> Prompt:
    lines = [f"Not answered: {gap.title}. {say(gap.reason)}" for gap in gaps]
    lines += language_request(turn.user.locale, "the whole report, whatever the question's language,")
    request = "\n".join([*lines, f"Today is {turn.today}.", f"Question: {turn.question}"])
    prompt = Prompt("research_write", head("research_write"), ["", request])
    room = int(model.context_tokens * (1 - CORRECTION_SHARE)) - prompt_size(prompt)
    return replace(prompt, parts=[describe(findings, room), request])


def _correction(draft: Draft, faults: Sequence[str], room: int) -> str:
    """The faults as far as they fit, after the draft if that fits too."""
    room -= prompt_size(Prompt("", "", [""]))
    text = "Send the whole report again, with these sentences mended. Any that is still at fault is removed."
    for fault in faults[:MOST_FAULTS]:
        if estimate_tokens(longer := f"{text}\n- {fault}") <= room:
            text = longer
    whole = f"Your draft: {draft.model_dump_json()}\n{text}"
    return whole if estimate_tokens(whole) <= room else text


async def _edited(
    turn: Turn, draft: Draft, findings: Sequence[Finding], gaps: Sequence[Gap]
) -> tuple[Reply, list[str]]:
    titles = [finding.title for finding in findings] + [gap.title for gap in gaps]
    records = await mentioned_records(" | ".join([draft.model_dump_json(), *titles]), turn.data)

    def edit() -> tuple[Reply, list[str]]:
        by_key = {finding.key: finding for finding in findings}
        reader = Proofreader(
            by_key, turn.question, turn.today, turn.user.locale, turn.data.catalogue, records
        )
        return _Layout(reader).reply(draft, gaps), reader.faults

    return await asyncio.to_thread(edit)


class _Layout:
    """A report in the making. Each result gets its number when the report first uses it."""

    def __init__(self, reader: Proofreader) -> None:
        self._reader, self._locale = reader, reader.locale
        self._order: list[str] = []
        self._cited: dict[str, set[int]] = {}
        # What the section being written quotes, and for each exhibit the columns that its section quoted.
        self._quoted: list[Term] = []
        self._discussed: dict[str, list[str]] = {}

    def reply(self, draft: Draft, gaps: Sequence[Gap]) -> Reply:
        reader = self._reader
        title = reader.heading(draft.title) or reader.question
        summary = self._paragraphs(draft.summary) or [[Span(text=say("no_summary", self._locale))]]
        sections = [self._section(section) for section in draft.sections[:MOST_SECTIONS]]
        if not self._order:
            sections.append(self._section(DraftSection(exhibits=list(reader.findings))))
        # Numbering what a source was made from lengthens the list that this walks.
        sources = [self._source(reader.findings[key]) for key in self._order]
        report = Report(
            title=title,
            summary=summary,
            sections=[section for section in sections if section.paragraphs or section.exhibits],
            unanswered=[
                OpenTopic(topic=reader.title(gap.title), reason=say(gap.reason, self._locale)) for gap in gaps
            ],
            sources=sources,
        )
        results = [self._result(reader.findings[key]) for key in self._order]
        return Reply(report.summary_text, results, report=report)

    def _section(self, section: DraftSection) -> ReportSection:
        heading = self._reader.heading(section.heading) or say("findings", self._locale)
        self._quoted = []
        paragraphs = self._paragraphs(section.paragraphs)
        keys = [key for key in dict.fromkeys(section.exhibits) if key in self._reader.findings]
        exhibits = [self._number(key) for key in keys if key not in self._discussed]
        for key in keys:
            self._discussed.setdefault(
                key, [each.column.name for each in self._quoted if each.finding.key == key]
            )
        return ReportSection(heading=heading, paragraphs=paragraphs, exhibits=exhibits)

    def _paragraphs(self, texts: Sequence[str]) -> list[list[Span]]:
        paragraphs = [
            [
                self._span(sentence, first=not place)
                for place, sentence in enumerate(self._reader.paragraph(text))
            ]
            for text in texts
        ]
        return [paragraph for paragraph in paragraphs if paragraph]

    def _span(self, sentence: Sentence, *, first: bool) -> Span:
        for key, rows in sentence.rows.items():
            self._cited.setdefault(key, set()).update(rows)
        self._quoted += sentence.terms
        text = sentence.text if first else f" {sentence.text}"
        return Span(text=text, cites=sorted(map(self._number, sentence.keys)))

    def _source(self, finding: Finding) -> ReportSource:
        made_from = [self._number(key) for key in finding.made_from]
        code = finding.code and _renumbered(
            finding.code, dict(zip(finding.made_from, made_from, strict=True))
        )
        return ReportSource(
            label=self._reader.title(finding.title, finding.key),
            made_from=sorted(made_from),
            code=code,
            cited_rows=sorted(self._cited.get(finding.key, ())),
        )

    def _result(self, finding: Finding) -> Result:
        """A model named the figures, and the whole of a result that was worked out."""
        title, result = partial(self._reader.title, key=finding.key), finding.result
        result = _led_by(result, self._discussed.get(finding.key, ()))
        columns = tuple(
            each.model_copy(update={"label": title(each.label)})
            if finding.made_from or not each.source
            else each
            for each in result.columns
        )
        return replace(
            result, columns=columns, reading=title(finding.title) if finding.made_from else result.reading
        )

    def _number(self, key: str) -> int:
        if key not in self._order:
            self._order.append(key)
        return self._order.index(key) + 1


def _led_by(result: Result, quoted: Sequence[str]) -> Result:
    """A chart draws the first figure, and others in its unit. If the text quotes none of those, its own goes first."""
    figures = [each for each in result.columns if each.role == "measure"]
    wanted = [each for name in quoted for each in figures if each.name == name and not each.compares]

    def axis(column: ResultColumn) -> object:
        return column.unit, column.unit_column, column.percent, column.type == "integer"

    if result.waterfall or not wanted or axis(figures[0]) in map(axis, wanted):
        return result
    places = list(range(len(result.columns)))
    places.insert(result.columns.index(figures[0]), places.pop(result.columns.index(wanted[0])))
    return replace(
        result,
        columns=tuple(result.columns[place] for place in places),
        rows=[tuple(row[place] for place in places) for row in result.rows],
    )


def _renumbered(code: str, numbers: Mapping[str, int]) -> str:
    """The code, with each result called by the number that the reader knows it by."""
    return re.sub(rf"\b({'|'.join(numbers)})\b", lambda found: f"source_{numbers[found[0]]}", code)
