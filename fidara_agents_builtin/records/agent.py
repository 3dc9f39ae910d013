"""The records agent: one model call says what to do with a file, and code does it to every row."""

import asyncio
import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from fidara_agents_builtin.records import corrections, tasks
from fidara_agents_builtin.records.drafting import Drafter, Task
from fidara_agents_builtin.records.guided import jobs
from fidara_agents_builtin.records.guided.answers import Answers
from fidara_agents_builtin.records.sheets.book import InDoubt, open_book, settle, sheets_of
from fidara_agents_builtin.records.sheets.imports.document import document_of
from fidara_agents_builtin.records.sheets.imports.review import Mapping, mapping_of
from fidara_agents_builtin.records.sheets.picks import Pick, keep_pick
from fidara_agents_builtin.records.sheets.reading import Conventions
from fidara_agents_builtin.records.sheets.tables import NamedSheet, named_sheets
from fidara_agents_builtin.records.tasks import say
from fidara_core import (
    Agent,
    Ask,
    BadReply,
    Choice,
    Context,
    FileTypes,
    NotInCatalogue,
    PlanError,
    Reply,
    StoredFile,
    Turn,
    Upload,
)
from fidara_tools.planning import FailedAttempt, missing_data, run_choice

MOST_FILES = 3
ROUNDS = 3
CHANGES_RECALLED = 4
_A_FILE = re.compile(
    r"sheet|workbook|excel|xlsx?|csv|\bfiles?\b|\bimport(?!ant)|attach|upload|datei|fichier|archivo|arquivo|bestand",
    re.IGNORECASE,
)


class Records(Agent):
    name = "records"
    capabilities = frozenset({"read", "model", "files", "propose"})
    route = (
        "Anything to do with the user's own spreadsheet or file: import it or correct its import, fill or refresh it, "
        "add a column or totals, correct a cell, sort, filter or format it, undo a change to it, "
        "or ask about it or compare it with the app's data."
    )
    # A sheet is known by its content, so one with any other name is tried too.
    file_types = FileTypes(
        partial(say, "attach"),
        (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".csv", ".tsv", ".txt", "*"),
        sheet_panel=True,
    )

    async def check_upload(self, context: Context, upload: Upload) -> None:
        await asyncio.to_thread(sheets_of, upload.content, context.user.locale, Conventions())

    async def fits(self, turn: Turn) -> bool | None:
        """With no file in the chat, a message must at least speak of one."""
        return None if _A_FILE.search(turn.question) or await turn.files.in_chat() else False

    async def run(self, turn: Turn) -> Reply | Ask:
        locale, files = turn.user.locale, (await turn.files.in_chat())[:MOST_FILES]
        if not files:
            return Reply(say("attach_a_file", locale), status="unsure")
        turn.step(say("step_reading", locale))
        books = [await open_book(turn, file.file_id, to_refresh=True) for file in files]
        if books[0].outdated:  # Nothing else can be done with it until then.
            return await tasks.refresh(turn, books[0].link.file_id)
        books = [book for book in books if not book.outdated]
        sheets = named_sheets(books, turn.data.catalogue.tables)
        if not turn.model:
            return await jobs.start(turn, books[0].link.file_id)
        if doubts := sheets[0].sheet.doubts:
            return tasks.ask_about(InDoubt(doubts[0]), sheets[0].book)
        await turn.files.open_as_tables([book.link.file_id for book in books])
        drafter = Drafter(
            turn, turn.model, sheets, await turn.propose.forms(), await _history(turn, files[0])
        )
        return await _rounds(turn, drafter, sheets)

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply | Ask:
        match state.get("about"):
            case None:
                return await run_choice(turn, choice)
            case "year":
                book = await open_book(turn, state["file_id"])
                task = tasks.in_year(Task.model_validate(state["task"]), choice.value)
                do = tasks.compare if task.outcome == "compare" else tasks.change
                return await do(turn, book, state["sheet"], task)
            case "guided":
                return await jobs.go_on(
                    turn, Answers.model_validate(state["answers"]).with_pick(choice.value)
                )
            case "rows":
                mapping = Mapping.model_validate(state["mapping"])
                mapping.plan = mapping.plan.model_copy(update={"rows": choice.value})
                book = await open_book(turn, state["file_id"])
                return await tasks.propose_import(turn, book, mapping, state["note"])
            case "name" if choice.value is None:
                return Reply(say("left_for_now", turn.user.locale))
            case "name":
                await keep_pick(turn, state["file_id"], state["column"], state["text"], Pick(**choice.value))
                return await tasks.refresh(turn, state["file_id"])
            case about:
                await settle(turn, state["file_id"], Conventions.model_validate({about: choice.value}))
                if "answers" in state:
                    return await jobs.go_on(turn, Answers.model_validate(state["answers"]))
                await turn.files.open_as_tables([])
                return await self.run(turn)


async def _rounds(turn: Turn, drafter: Drafter, sheets: Sequence[NamedSheet]) -> Reply | Ask:
    """A task that code turns down goes back to the model, before anything is stored."""
    failures: list[FailedAttempt] = []
    for _ in range(ROUNDS):
        task = None
        try:
            task = await drafter.task(failures)
            named = _sheet(task, sheets)
        except (BadReply, PlanError) as error:
            failures.append(FailedAttempt(str(error)))
            continue
        if task.outcome == "answer" and not named.sheet.doubts:  # It has rounds of its own.
            return await tasks.answer(turn, drafter, sheets, named, task)
        try:
            return await _do(turn, named, task, failures)
        except InDoubt as doubt:
            return tasks.ask_about(doubt, named.book)
        except PlanError as error:
            given = task.model_dump_json(
                include={"outcome", "fill", "operations", "cells", "mapping", "parent"}, exclude_defaults=True
            )
            failures.append(
                FailedAttempt(f"{error} It was: {given}", new_tables=isinstance(error, NotInCatalogue))
            )
    if failures[-1].new_tables:
        return missing_data(turn)
    return Reply(say("unsure", turn.user.locale), status="unsure")


async def _do(turn: Turn, named: NamedSheet, task: Task, failures: Sequence[FailedAttempt]) -> Reply | Ask:
    match task.outcome:
        case "change":
            # A fill that failed halfway may have left its marks on the book, so each round opens its own.
            book = await open_book(turn, named.book.link.file_id)
            return await tasks.change(turn, book, named.sheet.name, task, insist=not failures)
        case "edit":
            return await corrections.type_cells(turn, named, task)
        case "undo":
            return await corrections.undo(turn, named.book)
        case "compare":
            return await tasks.compare(turn, named.book, named.sheet.name, task, insist=not failures)
        case "import":
            return await tasks.check_import(turn, named, task)
        case "refresh":
            return await tasks.refresh(turn, named.book.link.file_id)
        case "answer":
            raise InDoubt(named.sheet.doubts[0])
        case "describe":
            return tasks.describe(turn, named)
        case "missing":
            return missing_data(turn)
    return Reply(say("unsure", turn.user.locale), status="unsure")


def _sheet(task: Task, sheets: Sequence[NamedSheet]) -> NamedSheet:
    for named in sheets:
        if task.sheet.casefold() in (
            "",
            named.table,
            named.sheet.name.casefold(),
            named.sheet.label.casefold(),
            named.book.link.name.casefold(),
        ):
            return named
    raise PlanError(f"`sheet` is one of: {', '.join(named.table for named in sheets)}.")


async def _history(turn: Turn, file: StoredFile) -> list[str]:
    """The notes of versions are the user's own requests, so they hold no cell."""
    notes = [version.note[:200] for version in file.versions if version.note][-CHANGES_RECALLED:]
    lines = [f"Done to the latest file so far: {json.dumps(notes, ensure_ascii=False)}"] if notes else []
    if document := (await document_of(turn, file.file_id)).get("mapping"):
        kept = json.dumps({"mapping": document["plan"], "parent": document["parent"]}, ensure_ascii=False)
        lines.append(f"Its import as one record so far, to give again in full if it is corrected: {kept}")
    if mapping := await mapping_of(turn, file.file_id):
        kept = json.dumps(mapping.plan.to_json(), ensure_ascii=False)
        lines.append(f"Its import so far, to give again in full if it is corrected: {kept}")
    return lines
