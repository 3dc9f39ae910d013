"""The check of a whole import, which ends in one proposal for the ready rows."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import get_args

from pydantic import BaseModel

from fidara_agents_builtin.records.sheets.book import Book, open_book
from fidara_agents_builtin.records.sheets.conversion import XLSX, Writer
from fidara_agents_builtin.records.sheets.facts import Gap
from fidara_agents_builtin.records.sheets.imports.plan import ImportPlan, checked, rows_meant
from fidara_agents_builtin.records.sheets.imports.rows import Problem, convert
from fidara_agents_builtin.records.sheets.picks import picks_of
from fidara_agents_builtin.records.sheets.wording import counted, say
from fidara_core import (
    Conflict,
    Context,
    FidaraError,
    File,
    Invalid,
    NotFound,
    Proposal,
    ProposedRow,
    RowState,
)

MAPPING, REVIEW, PROPOSAL = "mapping", "review", "proposal"
MOST_PROBLEMS_TOLD = 3
FINE: tuple[RowState, ...] = ("ready", "sending", "written", "unchanged", "skipped")
TROUBLED = [state for state in get_args(RowState) if state not in FINE]
REFUSED: tuple[RowState, ...] = ("invalid", "failed", "changed")
FAILED = [state for state in TROUBLED if state != "repeat"]


class Mapping(BaseModel):
    """With a `parent`, the rows are the lines of one new record: see `document`."""

    sheet: str
    plan: ImportPlan
    parent: ImportPlan | None = None


class Review(Mapping):
    """The result of checking one `version` of a file. `problems` are the rows, by number, that were not proposed."""

    version: int
    proposal_id: str | None = None
    problems: dict[int, Problem] = {}
    gaps: list[Gap] = []

    def problem_of(self, row: ProposedRow) -> Problem:
        """In the app's own words, where it was the app that objected."""
        column = next((each.column for each in self.plan.fields if each.field == row.field), None)
        return Problem(message=row.message or row.state, column=column)


def state_in_sheet(row: ProposedRow) -> RowState:
    """A row that an earlier check has saved stays saved in the panel, though this check holds it back."""
    return "written" if (row.state, row.earlier) == ("repeat", "written") else row.state


async def mapping_of(context: Context, file_id: str) -> Mapping | None:
    note = await context.files.note(file_id, MAPPING)
    return None if note is None else Mapping.model_validate(note)


async def review_of(context: Context, file_id: str) -> Review | None:
    note = await context.files.note(file_id, REVIEW)
    return None if note is None else Review.model_validate(note)


async def current_proposal(context: Context, proposal_id: str) -> Proposal:
    """An edit on its card replaces a proposal by another. An undo follows it too, but is no part of the import."""
    proposal = await context.propose.get(proposal_id)
    is_replaced = proposal.state == "revoked" and proposal.successor
    return await current_proposal(context, str(proposal.successor)) if is_replaced else proposal


async def last_proposal(context: Context, file_id: str) -> Proposal | None:
    """The proposal of the file's last check. Raises `Invalid` while it is being applied."""
    proposal_id = await context.files.note(file_id, PROPOSAL)
    try:
        proposal = await current_proposal(context, proposal_id) if proposal_id else None
    except NotFound:  # One that was never approved is dropped after a while.
        return None
    if proposal and proposal.state == "applying":
        raise Invalid(say("import_is_running", context.user.locale))
    return proposal


@asynccontextmanager
async def kept_in_step(context: Context, file_id: str) -> AsyncIterator[None]:
    """Around a change to a file: checks its import again afterwards, if that was waiting for approval."""
    before = await last_proposal(context, file_id)
    yield
    mapping = await mapping_of(context, file_id)
    if (
        mapping
        and before
        and before.state != "revoked"
        and (before.state == "held" or "ready" in before.counts)
    ):
        # The change itself is saved and the old approval revoked. The panel offers the check that failed here.
        with suppress(FidaraError):
            await review(context, await open_book(context, file_id), mapping)


async def review(
    context: Context, book: Book, mapping: Mapping, step: Callable[[str], None] = lambda text: None
) -> tuple[Review, Proposal]:
    """It revokes the file's earlier proposal. Rows that one has written come back as repeats, and are held back."""
    locale, file_id = book.locale, book.link.file_id
    sheet = rows_meant(book.settled(mapping.sheet), mapping.plan, locale)
    plan, form = checked(mapping.plan, await context.propose.forms(), sheet, context.data.catalogue)
    await context.files.keep_note(
        file_id, MAPPING, Mapping(sheet=sheet.name, plan=plan).model_dump(mode="json")
    )
    mapped = {each.field for each in plan.fields}
    if form.verb == "create" and (
        lacking := [f.label for f in form.fields if f.required and f.name not in mapped]
    ):
        raise Invalid(say("needs_fields", locale, label=form.label, fields=", ".join(lacking)))
    step(say("step_matching", locale))
    converted = await convert(context, sheet, plan, form, await picks_of(context, file_id))
    await last_proposal(context, file_id)

    def progress(done: int, total: int) -> None:
        step(say("step_checking", locale, percent=done * 20 // max(total, 1) * 5))

    proposal = await context.propose.hold(
        form.action, converted.changes, title=book.link.name, file=file_id, progress=progress
    )
    if (await context.files.get(file_id)).versions[-1].number != book.link.version:
        # The file was edited during the check, before there was an approval for that to revoke.
        await context.propose.discard(proposal.id)
        raise Conflict(say("changed_during_check", locale))
    done = Review(
        sheet=sheet.name,
        plan=plan,
        version=book.link.version,
        proposal_id=proposal.id,
        problems=converted.problems,
        gaps=converted.gaps,
    )
    await context.files.keep_note(file_id, PROPOSAL, proposal.id)
    await context.files.keep_note(file_id, REVIEW, done.model_dump(mode="json"), from_app=True)
    return done, proposal


def summary(book: Book, done: Review, proposal: Proposal | None) -> str:
    """Such as "183 rows ready, 12 names unmatched"."""
    counts = proposal.counts if proposal else {}
    repeats = proposal.repeats if proposal else {}
    open_gaps = [gap for gap in done.gaps if gap.kind != "probable"]
    gap_columns = {gap.column for gap in open_gaps}
    figures = {
        "saved": counts.get("written", 0),
        "ready": counts.get("ready", 0),
        "unmatched": len(open_gaps),
        "probable": len(done.gaps) - len(open_gaps),
        "invalid": sum(counts.get(state, 0) for state in REFUSED)
        + sum(each.column not in gap_columns for each in done.problems.values()),
        "unchanged": counts.get("unchanged", 0),
        "skipped": counts.get("skipped", 0),
        "unclear": counts.get("in_doubt", 0) + counts.get("disputed", 0),
        **{str(kind): count for kind, count in repeats.items()},
    }
    parts = [
        counted(f"count_{name}", count, book.locale)
        for name, count in figures.items()
        if count or (name == "ready" and not figures["saved"])
    ]
    used = {done.plan.target_column, *(each.column for each in done.plan.fields)}
    unused = [f"“{column.name}”" for column in book.sheet(done.sheet).columns if column.name not in used]
    sentences = [f"{', '.join(parts)}."]
    if proposal and "edited" in repeats:
        sentences.append(say("edits_can_update" if proposal.can_amend else "edits_are_held", book.locale))
    elif repeats.get("written") and not (figures["ready"] or figures["saved"]):
        sentences.append(say("imported_before", book.locale))
    if book.hidden_rows_unknown and figures["ready"]:
        sentences.append(say("hidden_unknown", book.locale))
    if unused:
        sentences.append(say("columns_unused", book.locale, columns=", ".join(unused)))
    return " ".join([*sentences, *problems_in_words(done.problems, book.locale)])


def problems_in_words(problems: dict[int, Problem], locale: str) -> list[str]:
    """Of rows that were not proposed, and so are on no card. Each message is given once, for its first row."""
    first = {each.message: row for row, each in sorted(problems.items(), reverse=True)}
    told = sorted((row, message) for message, row in first.items())[:MOST_PROBLEMS_TOLD]
    sentences = [say("row_problem", locale, row=row, message=message) for row, message in told]
    return sentences + [say("more_problems", locale)] * (len(problems) > len(told))


async def failed_rows(context: Context, file_id: str) -> File:
    """As they are in the sheet, each with what went wrong, to be mended and imported again."""
    if (done := await review_of(context, file_id)) is None:
        raise NotFound(say("no_import", context.user.locale))
    book = await open_book(context, file_id, done.version)
    rows: Sequence[ProposedRow] = []
    if done.proposal_id:
        rows = await context.propose.rows(
            (await current_proposal(context, done.proposal_id)).id, states=FAILED
        )
    problems = done.problems | {int(row.ref): done.problem_of(row) for row in rows if row.ref}

    def written() -> bytes:
        sheet, writer = book.sheet(done.sheet), Writer()
        names = [*(column.name for column in sheet.columns), say("problem_column", book.locale)]
        target = writer.add_sheet(sheet.worksheet, {place: len(name) + 8 for place, name in enumerate(names)})
        for place, name in enumerate(names):
            writer.write(target, 0, place, name, bold=True)
        failed = (each for each in zip(sheet.layout.rows, sheet.rows, strict=True) if each[0] + 1 in problems)
        for at, (row, cells) in enumerate(failed, 1):
            for place, cell in enumerate([*cells, problems[row + 1].message]):
                writer.write(target, at, place, cell)
        return writer.save()

    name = say("failed_file", book.locale, name=book.link.name.rpartition(".")[0] or book.link.name)
    return File(f"{name}.xlsx", XLSX, await asyncio.to_thread(written))
