"""The routes that list an answer's chips and their options, and the tool that changes one."""

import asyncio
from collections.abc import Callable, Iterator

from pydantic import BaseModel, Field

from fidara_core import Context, Edited, Http, Invalid, Tool
from fidara_core.ir import Plan
from fidara_core.text import fold
from fidara_tools.chips import filters, groups, periods, tops
from fidara_tools.chips.model import Change, Chip, ChipOption, ChipOptions, Editing, Kind
from fidara_tools.chips.wording import say
from fidara_tools.editing.steps import MISFITS, Unfit
from fidara_tools.followups.subject import Subject

CHIPS: dict[Kind, Callable[[Editing], Iterator[Chip]]] = {
    "period": periods.chips,
    "group": groups.chips,
    "filter": filters.chips,
    "top": tops.chips,
}
OPTIONS: dict[Kind, Callable[[Editing, str], Iterator[ChipOption]]] = {
    "period": periods.options,
    "group": groups.options,
    "filter": filters.options,
    "top": tops.options,
}
CHANGES = {"period": periods.changed, "group": groups.changed, "top": tops.changed}


class AnswerId(BaseModel):
    message_id: str


class Chips(BaseModel):
    """`addable` are the kinds of which the answer can take one more."""

    chips: list[Chip] = []
    addable: list[Kind] = []


class Wanted(AnswerId):
    kind: Kind = "filter"
    id: str = Field("", description="A chip, a field to filter by, or nothing for what can be added.")
    q: str = Field("", max_length=200, description="Words that an option must hold.")


class Request(BaseModel):
    plan: Plan
    change: Change


async def chips_of(context: Context, which: AnswerId) -> Chips:
    try:
        return await asyncio.to_thread(_chips, await _stored(context, which.message_id))
    except (*MISFITS, Invalid):
        return Chips()


async def options_of(context: Context, wanted: Wanted) -> ChipOptions:
    try:
        editing = await _stored(context, wanted.message_id)
        if wanted.kind == "filter" and wanted.id:
            return await filters.values_of(editing, wanted.id, wanted.q)
        found = await asyncio.to_thread(list, OPTIONS[wanted.kind](editing, wanted.id))
    except MISFITS:
        raise Invalid(say("unfit", context.user.locale)) from None
    return ChipOptions(options=[each for each in found if fold(wanted.q) in fold(each.label)])


async def edit(context: Context, request: Request) -> Edited:
    before, change = _editing(context, request.plan), request.change
    try:
        if change.kind == "filter":
            subject = await filters.changed(before, change)
        else:
            subject = await asyncio.to_thread(CHANGES[change.kind], before, change)
        words = await asyncio.to_thread(_words, before, _editing(context, subject.plan), change.kind)
    except MISFITS:
        raise Invalid(say("unfit", context.user.locale)) from None
    return Edited(subject.plan, words)


def _editing(context: Context, plan: Plan) -> Editing:
    subject = Subject(plan, context.data.catalogue, context.today, locale=context.user.locale)
    return Editing(subject, context.data, context.user.locale)


async def _stored(context: Context, message_id: str) -> Editing:
    recipe = await context.recipe(message_id)
    if len(recipe.plans) != 1 or recipe.file_ids:
        raise Unfit
    if recipe.holds_row_values:
        await context.answer(message_id)  # Chips would quote its rows, so they are withheld with them.
    return _editing(context, recipe.plans[0])


def _chips(editing: Editing) -> Chips:
    editing.data.check(editing.subject.plan)
    chips = [chip for of_kind in CHIPS.values() for chip in of_kind(editing)]
    full = {chip.kind for chip in chips} & {"period", "top"}
    return Chips(chips=chips, addable=[k for k in OPTIONS if k not in full and any(OPTIONS[k](editing, ""))])


def _words(before: Editing, after: Editing, kind: Kind) -> str:
    """What stands for the click in the chat."""
    after.data.check(after.subject.plan)
    old, new = ([chip.label for chip in CHIPS[kind](each)] for each in (before, after))
    gone, come = [each for each in old if each not in new], [each for each in new if each not in old]
    if gone and not come:
        return say("removed", before.locale, chip=gone[0])
    return say("added" if len(new) > len(old) else "changed", before.locale, chip=[*come, *new, ""][0])


TOOLS = (
    Tool(
        "chips",
        "An answer's period, grouping, filters and ranking, and what can be done with each.",
        chips_of,
        frozenset({"read"}),
        http=Http("GET", "/messages/{message_id}/chips"),
    ),
    Tool(
        "chip_options",
        "What one of an answer's chips can be set to.",
        options_of,
        frozenset({"read"}),
        http=Http("GET", "/messages/{message_id}/chips/options"),
    ),
    Tool("edit_answer", "An answer's plan with one chip changed.", edit, frozenset({"read"}), edits=True),
)
