"""Putting a file right by a message: a cell that the user dictates, and "undo"."""

import asyncio
import re
from dataclasses import replace

from fidara_agents_builtin.records import tasks
from fidara_agents_builtin.records.drafting import Task
from fidara_agents_builtin.records.sheets.book import Book, add_version, open_book, restore_version
from fidara_agents_builtin.records.sheets.imports import review as reviews
from fidara_agents_builtin.records.sheets.imports.document import document_of, last_document, waiting_document
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reshaping import with_typed_cell
from fidara_agents_builtin.records.sheets.tables import NamedSheet
from fidara_agents_builtin.records.tasks import say
from fidara_core import Ask, FileLink, Invalid, PlanError, Proposal, Reply, Turn

MOST_CELLS = 20
UNDONE = "undone"


async def type_cells(turn: Turn, named: NamedSheet, task: Task) -> Reply | Ask:
    """As one new version. Each text is the user's own, and code finds its row. The task may also mend an import."""
    if not 0 < len(task.cells) <= MOST_CELLS:
        raise PlanError(f"`edit` needs from 1 to {MOST_CELLS} `cells`.")
    book = await open_book(turn, named.book.link.file_id)
    locale, file_id, sheet = book.locale, book.link.file_id, book.settled(named.sheet.name)
    position, sentences = book.sheets.index(sheet), []
    for cell in task.cells:
        for text in filter(None, [cell.text.strip(), str(cell.row or "")]):
            if not re.search(rf"(?<![\w-])(?<!\d[.,]){re.escape(text)}(?!\w|[.,]\d)", turn.question, re.I):
                raise PlanError(f"The user did not type {text!r}. Copy it as it was typed.")
        row = cell.row or _row_named(sheet, cell.find, locale)
        table = book.sheets[position].name
        book, _ = await asyncio.to_thread(with_typed_cell, book, table, row, cell.column, cell.text)
        wording = "cell_set" if cell.text.strip() else "cell_emptied"
        sentences.append(say(wording, locale, row=row, column=cell.column, text=cell.text))
    sentences += [*book.notes, *tasks.not_done(turn, task)]
    before = await reviews.last_proposal(turn, file_id)
    mapping = (
        await tasks.mapping_in(turn, named, task) if task.mapping else await waiting_document(turn, file_id)
    )
    if mapping is None:
        async with reviews.kept_in_step(turn, file_id):
            link = await add_version(turn, book, turn.question)
        return await _with_import(turn, link, sentences, before)
    link = await add_version(turn, book, turn.question)
    book = await open_book(turn, file_id)
    mapping.sheet = book.sheets[position].name
    try:
        outcome = await tasks.propose_import(turn, book, mapping)
    except Invalid as error:  # The cells are saved all the same.
        return Reply(" ".join([*sentences, str(error)]), file=link)
    if isinstance(outcome, Ask):
        return replace(outcome, question=" ".join([*sentences, outcome.question]))
    return replace(outcome, text=" ".join([*sentences, outcome.text]))


def _row_named(sheet: Sheet, words: str, locale: str) -> int:
    """The one row with a cell that says just this, or else the one that has all of these words."""
    if not (wanted := _words(words)):
        raise PlanError("A cell needs its `row` number, or words to `find` its row by.")
    rows = {
        row + 1: [_words(str(cell)) for cell in cells if cell is not None]
        for row, cells in zip(sheet.layout.rows, sheet.rows, strict=True)
    }
    found = [row for row, cells in rows.items() if wanted in cells]
    found = found or [row for row, cells in rows.items() if wanted <= set().union(*cells)]
    if len(found) != 1:
        raise Invalid(say("several_rows_have" if found else "no_row_has", locale, text=words))
    return found[0]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


async def undo(turn: Turn, book: Book) -> Reply:
    """Take back the last thing done with the file: its import, or else its last change."""
    locale, file_id, latest = book.locale, book.link.file_id, book.link.version
    before, checked = await reviews.last_proposal(turn, file_id), await reviews.review_of(turn, file_id)
    imports = [
        (before, checked and checked.version),
        (await last_document(turn, file_id), (await document_of(turn, file_id)).get("version")),
    ]
    if any(proposal and "written" in proposal.counts and version == latest for proposal, version in imports):
        return Reply(say("review_undo", locale), proposal=await turn.propose.undo_last())
    # An undo adds a version. The next one goes on back from the version that it restored.
    undone: dict[str, int] = await turn.files.note(file_id, UNDONE) or {}
    shown = latest
    while str(shown) in undone:
        shown = undone[str(shown)]
    if shown == 1:
        return Reply(say("nothing_to_undo", locale), status="unsure")
    async with reviews.kept_in_step(turn, file_id):
        link, note = await restore_version(turn, file_id, shown - 1)
    await turn.files.keep_note(file_id, UNDONE, undone | {str(link.version): shown - 1})
    return await _with_import(turn, link, [note], before)


async def _with_import(turn: Turn, link: FileLink, sentences: list[str], before: Proposal | None) -> Reply:
    """With the new card, if the change has had a waiting import checked again."""
    after, checked = (
        await reviews.last_proposal(turn, link.file_id),
        await reviews.review_of(turn, link.file_id),
    )
    if not (before and after and checked) or after.id == before.id:
        return Reply(" ".join(sentences), file=link)
    sentences.append(reviews.summary(await open_book(turn, link.file_id), checked, after))
    if after.counts.get("ready"):
        sentences.append(say("review", turn.user.locale))
    return Reply(" ".join(sentences), proposal=after, file=link)
