"""Each thing that the agent can do with a file, and how it tells of it."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fidara_agents_builtin.records.drafting import Drafter, Task
from fidara_agents_builtin.records.formulas.editor import position_of
from fidara_agents_builtin.records.formulas.operation import check_said
from fidara_agents_builtin.records.sheets.book import Book, InDoubt, add_version, open_book
from fidara_agents_builtin.records.sheets.comparison.answer import Comparison
from fidara_agents_builtin.records.sheets.comparison.pairing import pair
from fidara_agents_builtin.records.sheets.comparison.unmatched import without_unmatched_differences
from fidara_agents_builtin.records.sheets.fill import filling
from fidara_agents_builtin.records.sheets.fill.coverage import unused_words
from fidara_agents_builtin.records.sheets.fill.outcome import fill_words
from fidara_agents_builtin.records.sheets.fill.periods import NoYear
from fidara_agents_builtin.records.sheets.imports import review as reviews
from fidara_agents_builtin.records.sheets.imports.document import document_of, hold_document
from fidara_agents_builtin.records.sheets.imports.plan import checked
from fidara_agents_builtin.records.sheets.picks import Pick, keep_pick, picks_of
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reading.table import odd_cells
from fidara_agents_builtin.records.sheets.reshaping import reshaped
from fidara_agents_builtin.records.sheets.tables import NamedSheet, column_names, keep_links, stored_spellings
from fidara_agents_builtin.records.sheets.wording import counted
from fidara_agents_builtin.records.sheets.wording import say as say_of_sheets
from fidara_core import Ask, Choice, Messages, PlanError, Reply, Turn
from fidara_core.ir import Period
from fidara_tools.planning import Draft
from fidara_tools.planning import answer as plan_and_answer

MOST_NAMED = 12
say = Messages(Path(__file__).with_name("wording"))


def describe(turn: Turn, named: NamedSheet) -> Reply:
    file = file_in_words(named.book, named.sheet)
    text = " ".join([say("described", turn.user.locale, file=file), *named.sheet.notes])
    return Reply(text, file=named.book.link)


def file_in_words(book: Book, sheet: Sheet) -> str:
    """A table's rows and columns, after a list of the file's tables if it has several."""
    locale, name = book.locale, book.link.name
    size = {"count": len(sheet.rows), "columns": _listed([column.name for column in sheet.columns])}
    if len(book.sheets) == 1:
        return say("file", locale, name=name, **size)
    tables = ", ".join(sheet_in_words(each, locale) for each in book.sheets[:MOST_NAMED])
    opening = say("file_of_tables", locale, name=name, count=len(book.sheets), tables=tables)
    return f"{opening} {say('file', locale, name=sheet.label, **size)}"


def sheet_in_words(sheet: Sheet, locale: str) -> str:
    return say("table", locale, name=sheet.label, count=len(sheet.rows))


def ask_about(error: InDoubt, book: Book) -> Ask:
    doubt = error.doubt
    choices = [Choice(label, way) for way, label in doubt.options.items()]
    return Ask(doubt.question, choices, {"about": doubt.about, "file_id": book.link.file_id})


async def change(turn: Turn, book: Book, sheet: str, task: Task, *, insist: bool = False) -> Reply | Ask:
    """A fill, then operations, as one new version. `insist` turns down a fill that ignores words of the request."""
    locale, sentences, filled = turn.user.locale, [], None
    position = book.sheets.index(book.sheet(sheet))
    if task.fill:
        turn.step(say("step_filling", locale))
        unused = await _unused(turn, book.sheet(sheet), task, insist)
        try:
            filled = await filling.fill(turn, book, sheet, task.fill, turn.question)
        except NoYear as error:
            return _ask_which_year(turn, book, sheet, task, error)
        sentences += [fill_words(filled, is_refresh=False)]
        sentences += [say("not_applied", locale, words=_listed(unused))] if unused else []
        book = replace(filled.book, notes=())
    if task.operations or not filled:
        turn.step(say("step_changing", locale))
        book, done = await asyncio.to_thread(
            reshaped, book, book.sheets[position].name, task.operations, turn.question
        )
        sentences += [*done, *book.notes]
    sentences += not_done(turn, task)
    note = turn.question if turn.model else sentences[0]
    reply = Reply(" ".join(sentences), file=await add_version(turn, book, note))
    return _with_question(turn, reply, filled) if filled else reply


def not_done(turn: Turn, task: Task) -> list[str]:
    """A sentence on the user's own words that the model could not carry out, if there are any."""
    left = [words for words in task.not_done if words and words.casefold() in turn.question.casefold()]
    return [say("not_applied", turn.user.locale, words=_listed(left))] if left else []


async def compare(turn: Turn, book: Book, name: str, task: Task, *, insist: bool = False) -> Reply | Ask:
    """The app's figures against the sheet's. The task's fill says which, and is not written."""
    if task.fill is None:
        raise PlanError("`compare` needs a `fill`, whose targets name the sheet's columns of figures.")
    locale, sheet = turn.user.locale, book.settled(name)
    unused = await _unused(turn, sheet, task, insist)
    plan, comparisons = filling.checked_fill(turn, sheet, task.fill, turn.question), []
    picks = await picks_of(turn, book.link.file_id)
    for target in plan.targets:
        own = plan.model_copy(update={"targets": [target]})
        try:
            comparisons.append(Comparison(turn, own, await pair(turn, sheet, own, picks), task.per_period))
        except NoYear as error:
            return _ask_which_year(turn, book, name, task, error)
    sentences = [each.text for each in comparisons]
    sentences += _notes_on(sheet, [position_of(sheet, column) for column in plan.columns], locale)
    sentences += [counted("hidden_included", len(sheet.hidden), locale)] if sheet.hidden else []
    sentences += [say("not_applied", locale, words=_listed(unused))] if unused else []
    return Reply(" ".join(sentences), [result for each in comparisons for result in each.results])


async def _unused(turn: Turn, sheet: Sheet, task: Task, insist: bool) -> list[str]:
    """The words of the request that the task's fill ignores."""
    assert task.fill
    if not turn.model:  # Code has read every word, or has said that it could not.
        return []
    unused = await asyncio.to_thread(unused_words, turn, sheet, task.fill, task.operations)
    if unused and insist:
        raise PlanError(
            f"The request says {unused}, which the fill does not use. Put that in, or send it again."
        )
    return unused


def _notes_on(sheet: Sheet, positions: Sequence[int], locale: str) -> list[str]:
    """Names the cells of these columns that are not of their type, and so count as empty."""
    notes = [
        odd_cells(sheet.columns[at], (row[at] for row in sheet.rows), sheet.layout.rows, locale)
        for at in positions
    ]
    return [text for note in notes if note for text in (note, say("left_out_of_figures", locale))]


def _ask_which_year(turn: Turn, book: Book, sheet: str, task: Task, error: NoYear) -> Ask:
    state = {
        "about": "year",
        "file_id": book.link.file_id,
        "sheet": sheet,
        "task": task.model_dump(mode="json", exclude={"steps"}),
    }
    years = [Choice(str(year), year) for year in range(turn.today.year, turn.today.year - 3, -1)]
    return Ask(say("which_year", turn.user.locale, text=error), years, state)


def in_year(task: Task, year: int) -> Task:
    assert task.fill
    targets = [target.model_copy(update={"period": Period(year=year)}) for target in task.fill.targets]
    return task.model_copy(update={"fill": task.fill.model_copy(update={"targets": targets})})


async def refresh(turn: Turn, file_id: str) -> Reply | Ask:
    turn.step(say("step_filling", turn.user.locale))
    filled = await filling.refresh(turn, await open_book(turn, file_id, to_refresh=True))
    link = await add_version(turn, filled.book, say_of_sheets("refresh_note", turn.user.locale))
    return _with_question(turn, Reply(fill_words(filled, is_refresh=True), file=link), filled)


async def check_import(turn: Turn, named: NamedSheet, task: Task) -> Reply | Ask:
    if not await turn.propose.forms():
        return Reply(say("read_only", turn.user.locale), status="refused")
    return await propose_import(turn, named.book, await mapping_in(turn, named, task))


async def mapping_in(turn: Turn, named: NamedSheet, task: Task) -> reviews.Mapping:
    """The import that a model has mapped. Only the user can say whether hidden rows are meant."""
    book, forms = named.book, await turn.propose.forms()
    if task.mapping is None:
        raise PlanError("`import` needs a `mapping`.")
    fields = [*task.mapping.fields, *(task.parent.fields if task.parent else ())]
    constants = [each.constant for each in fields if not isinstance(each.constant, bool | None)]
    said = turn.question + await _constants_before(turn, book)
    check_said([str(each) for each in constants if not _is_day(str(each))], said)
    actions = {task.mapping.action, task.parent and task.parent.action}
    numbers = {f.name for form in forms if form.action in actions for f in form.fields if f.kind == "number"}
    for meaning in (each for field in fields if field.field in numbers for each in field.values):
        check_said([str(meaning.value)], f"{meaning.text} {said}")
    for alias in task.names:
        if alias.name.casefold() in turn.question.casefold():  # Any other would be the model's own guess.
            column = named.sheet.columns[position_of(named.sheet, alias.column)].name
            await keep_pick(turn, book.link.file_id, column, alias.text, Pick(name=alias.name[:200]))
    before = await reviews.mapping_of(turn, book.link.file_id)
    chosen = before.plan.rows if before and before.sheet == named.sheet.name else None
    plan = task.mapping.model_copy(update={"rows": chosen if task.mapping.rows in (None, chosen) else None})
    checked(plan, forms, named.sheet, turn.data.catalogue)
    if task.parent:
        checked(task.parent, forms, named.sheet, turn.data.catalogue, is_parent=True)
    return reviews.Mapping(sheet=named.sheet.name, plan=plan, parent=task.parent)


async def propose_import(turn: Turn, book: Book, mapping: reviews.Mapping, note: str = "") -> Reply | Ask:
    """Check the rows and show their card. Where some are hidden, first ask which are meant."""
    locale, sheet = turn.user.locale, book.settled(mapping.sheet)
    if sheet.hidden and mapping.plan.rows is None:
        checked(mapping.plan, await turn.propose.forms(), sheet, turn.data.catalogue)
        return _ask_which_rows(book, mapping, note)
    if mapping.parent:
        proposal, sentences = await hold_document(turn, book, mapping)
        sentences += [say_of_sheets("hidden_unknown", locale)] * book.hidden_rows_unknown
    else:
        done, proposal = await reviews.review(turn, book, mapping, turn.step)
        sentences = [reviews.summary(book, done, proposal)]
    sentences += [note, *sheet.notes]
    if sheet.hidden and mapping.plan.rows == "shown":
        sentences.append(counted("hidden_not_imported", len(sheet.hidden), locale))
    if mapping.parent and proposal.counts.keys() != {"ready"}:
        sentences.append(say("needs_attention", locale))
    elif proposal.counts.get("ready"):
        sentences.append(say("review", locale))
    return Reply(" ".join(filter(None, sentences)), proposal=proposal, file=book.link)


def _ask_which_rows(book: Book, mapping: reviews.Mapping, note: str) -> Ask:
    sheet, locale = book.sheet(mapping.sheet), book.locale
    counts = {"shown": len(sheet.rows) - len(sheet.hidden), "all": len(sheet.rows)}
    choices = [Choice(counted(f"rows_{way}", count, locale), way) for way, count in counts.items() if count]
    state = {"about": "rows", "file_id": book.link.file_id, "mapping": mapping.model_dump(mode="json")}
    question = say("which_rows", locale, **counts)
    return Ask(question, choices, state | {"note": note})


async def answer(
    turn: Turn, drafter: Drafter, sheets: Sequence[NamedSheet], named: NamedSheet, task: Task
) -> Reply | Ask:
    """The plan goes through the same checks, critique and retries as any other."""
    assert turn.model
    locale, sheet = turn.user.locale, named.sheet
    links = [
        link.model_copy(update={"column": sheet.columns[position].name})
        for link in task.links
        if (position := sheet.find(link.column)) is not None
    ]
    if links:
        await keep_links(turn, named, links)
        await turn.files.open_as_tables(list(dict.fromkeys(each.book.link.file_id for each in sheets)))
    outcome = await plan_and_answer(turn, turn.model, drafter, Draft(steps=task.steps))
    if not isinstance(outcome, Reply) or not outcome.results:
        return outcome
    written = outcome.results[0].plan.model_dump_json()
    used = [position for position, name in enumerate(column_names(sheet)) if f'{name}"' in written]
    notes = [outcome.note, *_notes_on(sheet, used, locale)]
    read = turn.data.check(outcome.results[0].plan).tables
    if hidden := sum(len(each.sheet.hidden) for each in sheets if each.table in read):
        notes.append(counted("hidden_included", hidden, locale))
    for link in links:
        if unmatched := [
            text for text, stored in (await stored_spellings(turn, sheet, link)).items() if not stored
        ]:
            notes.append(say("unmatched", locale, names=_listed(unmatched)))
            result, column = outcome.results[0], column_names(sheet)[position_of(sheet, link.column)]
            shown = [each.ref for each in result.columns if each.ref and each.role != "key"]
            if (plan := without_unmatched_differences(result.plan, column, unmatched, shown)) != result.plan:
                outcome = replace(outcome, results=[await turn.data.run(plan)])
    return replace(outcome, note=" ".join(filter(None, notes)))


def _with_question(turn: Turn, reply: Reply, filled: filling.Filled) -> Reply | Ask:
    """The file is saved either way. Each answer brings the next unclear name."""
    gap = next((gap for gap in filled.gaps if gap.kind == "several"), None)
    if gap is None:
        return replace(reply, access_notes=filled.access_notes)
    locale = turn.user.locale
    choices = [Choice(candidate.label, {"key": candidate.key}) for candidate in gap.candidates]
    choices += [Choice(say("leave_out", locale), {"skip": True}), Choice(say("decide_later", locale))]
    state = {"about": "name", "file_id": filled.book.link.file_id, "column": gap.column, "text": gap.text}
    return Ask(f"{reply.text} {say('which_record', locale, text=gap.text)}", choices, state)


async def _constants_before(turn: Turn, book: Book) -> str:
    """The values that the file's earlier mappings were given, which the user need not say again."""
    document = (await document_of(turn, book.link.file_id)).get("mapping")
    mappings = await reviews.mapping_of(turn, book.link.file_id), document and reviews.Mapping(**document)
    plans = [plan for each in mappings if each for plan in (each.plan, each.parent) if plan]
    fields = [field for plan in plans for field in plan.fields]
    given = [*(each.constant for each in fields), *(each.value for field in fields for each in field.values)]
    return "".join(f" {each}" for each in given)


def _is_day(text: str) -> bool:
    """The user may have said "today", and sees the date before approving."""
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", text))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:MOST_NAMED]) + ", …" * (len(names) > MOST_NAMED)
