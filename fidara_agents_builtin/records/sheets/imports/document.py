"""A sheet's rows as the lines of one new record, such as a customer's purchase order."""

from contextlib import suppress
from typing import Any

from fidara_agents_builtin.records.sheets.book import Book
from fidara_agents_builtin.records.sheets.imports.plan import checked, rows_meant
from fidara_agents_builtin.records.sheets.imports.review import (
    Mapping,
    current_proposal,
    last_proposal,
    problems_in_words,
)
from fidara_agents_builtin.records.sheets.imports.rows import Converted, convert
from fidara_agents_builtin.records.sheets.picks import picks_of
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Change, Conflict, Context, Form, Invalid, NotFound, PlanError, Proposal

DOCUMENT = "document"


async def document_of(context: Context, file_id: str) -> dict[str, Any]:
    """The file's last `mapping` as a document, with its `proposal` and the `version` that it read."""
    return await context.files.note(file_id, DOCUMENT) or {}


async def last_document(context: Context, file_id: str) -> Proposal | None:
    with suppress(NotFound):  # One that was never approved is dropped after a while.
        if proposal_id := (await document_of(context, file_id)).get("proposal"):
            return await current_proposal(context, proposal_id)
    return None


async def waiting_document(context: Context, file_id: str) -> Mapping | None:
    """The mapping of a document that waits for approval, or for its rows to be mended."""
    if (plain := await last_proposal(context, file_id)) and plain.state != "revoked":
        return None  # The user has gone on to import the rows in another way.
    mapping, last = (
        (await document_of(context, file_id)).get("mapping"),
        await last_document(context, file_id),
    )
    is_waiting = last is None or (last.state == "held" and "written" not in last.counts)
    return Mapping.model_validate(mapping) if mapping and is_waiting else None


async def hold_document(context: Context, book: Book, mapping: Mapping) -> tuple[Proposal, list[str]]:
    """The proposal, and what to say of it. It replaces the file's last one, and a new version revokes it.

    Raises `Invalid` if a row cannot be converted, since the record would be saved with a line missing.
    """
    assert mapping.parent
    locale, file_id, catalogue = book.locale, book.link.file_id, context.data.catalogue
    sheet, forms = (
        rows_meant(book.settled(mapping.sheet), mapping.plan, locale),
        await context.propose.forms(),
    )
    parent_plan, parent = checked(mapping.parent, forms, sheet, catalogue, is_parent=True)
    plan, form = checked(mapping.plan, forms, sheet, catalogue)
    links = {field.name for field in form.fields if field.table == parent.table}
    if {parent.verb, form.verb} != {"create"} or not links - {each.field for each in plan.fields}:
        raise PlanError("`parent` creates the record that the rows refer to. Do not map that reference.")
    if plain := await last_proposal(context, file_id):  # Or both cards could save the same rows.
        await context.propose.discard(plain.id)
    was_edited = False
    if before := await last_document(context, file_id):
        first_id = (await document_of(context, file_id))["proposal"]
        was_edited = before.id != first_id and "written" not in before.counts
        await context.propose.discard(before.id)
    kept = {"mapping": mapping.model_dump(mode="json", exclude_defaults=True)}
    await context.files.keep_note(file_id, DOCUMENT, kept)
    picks = await picks_of(context, file_id)
    heads = await convert(context, sheet, parent_plan, parent, picks)
    lines = await convert(context, sheet, plan, form, picks)
    if problems := problems_in_words(lines.problems | heads.problems, locale):
        raise Invalid(" ".join([say("document_has_problems", locale), *problems]))
    proposal = await context.propose.hold(
        parent.action, [_merged(heads, parent, locale)], lines=(form.action, lines.changes), source=file_id
    )
    if (await context.files.get(file_id)).versions[-1].number != book.link.version:
        await context.propose.discard(proposal.id)
        raise Conflict(say("changed_during_check", locale))
    await context.files.keep_note(
        file_id, DOCUMENT, kept | {"proposal": proposal.id, "version": book.link.version}
    )
    gaps = (gap for gap in (*heads.gaps, *lines.gaps) if gap.kind == "probable")
    names = "; ".join(f"“{gap.text}” → {gap.candidates[0].label}" for gap in gaps)
    used = {each.column for each in (*plan.fields, *parent_plan.fields)}
    unused = ", ".join(f"“{column.name}”" for column in sheet.columns if column.name not in used)
    notes = (
        names and say("taken_as", locale, names=names),
        unused and say("columns_unused", locale, columns=unused),
    )
    return proposal, [*filter(None, notes), *[say("card_edits_dropped", locale)] * was_edited]


def _merged(heads: Converted, form: Form, locale: str) -> Change:
    """A value of the parent's may stand on every row, or on just one."""
    values: dict[str, Cell] = {}
    for change in heads.changes:
        for field in form.fields:
            if (
                field.name in change.set
                and values.setdefault(field.name, change.set[field.name]) != change.set[field.name]
            ):
                raise Invalid(say("document_rows_differ", locale, field=field.label))
    return Change(values)
