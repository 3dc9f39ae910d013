"""The chips for an answer's filters."""

import re
from collections.abc import Iterator
from contextlib import suppress

from fidara_core import NoMatch, SeveralMatches
from fidara_core.ir import Arg, Condition
from fidara_tools.chips import values
from fidara_tools.chips.fields import Field, fields_of
from fidara_tools.chips.model import MOST_VALUES, Change, Chip, ChipOption, ChipOptions, Editing
from fidara_tools.chips.readings import condition_words
from fidara_tools.chips.wording import say
from fidara_tools.editing.filters import filtered
from fidara_tools.editing.steps import Unfit
from fidara_tools.followups.filters import EXCLUDING, PICKING
from fidara_tools.followups.subject import Subject

BOUNDS = ("gt", "gte", "lt", "lte")
PICKS = {"flag": "one", "number": "number"}


def chips(editing: Editing) -> Iterator[Chip]:
    for key, tests in _filters(editing.subject).items():
        field, removable = _field(editing, tests), editing.fits(_swapped, tests, None)
        yield Chip.model_validate(
            {
                "kind": "filter",
                "id": key,
                "label": condition_words(editing, tests),
                "changeable": bool(field and removable and editing.fits(_swapped, tests, _trial(field))),
                "removable": removable,
                "picks": PICKS.get(field.kind, "several") if field else "one",
            }
        )


def options(editing: Editing, _: str) -> Iterator[ChipOption]:
    """The fields that a filter can be added on."""
    used = [_field(editing, tests) for tests in _filters(editing.subject).values()]
    for field in fields_of(editing.subject, editing.locale):
        if (field not in used or field.kind == "number") and editing.fits(_swapped, [], _trial(field)):
            picks = PICKS.get(field.kind, "several")
            yield ChipOption.model_validate({"value": field.id, "label": field.label, "picks": picks})


async def values_of(editing: Editing, key: str, typed: str) -> ChipOptions:
    """What a chip or a field can be set to. The values that it has now come first."""
    field, tests = _target(editing, key)
    op = tests[0].op if tests else ""
    if field.kind == "flag":
        flags = {"yes": "is_true", "no": "is_false"}
        return ChipOptions(
            options=[ChipOption(value=v, label=say(v, editing.locale), chosen=op == flags[v]) for v in flags]
        )
    if field.kind == "number":
        now = [str(each.args[0].value) for each in tests]
        return ChipOptions(options=[ChipOption(value=v, label=v, chosen=True) for v in now], op=op or "gte")
    chosen: list[values.Value] = []
    if tests and not typed:
        with suppress(NoMatch, SeveralMatches):
            chosen = await values.tested(editing, field, tests)
    found, texts = await values.search(editing, field, typed), {each.text for each in chosen}
    shown = [*chosen, *(each for each in found[:MOST_VALUES] if each.text not in texts)]
    return ChipOptions(
        options=[ChipOption(value=each.text, label=each.label, chosen=each.text in texts) for each in shown],
        more=len(found) > MOST_VALUES,
        op="not_in" if op in EXCLUDING else "in",
    )


async def changed(editing: Editing, change: Change) -> Subject:
    subject = editing.subject
    if not change.values:
        if change.id not in _filters(subject):
            raise Unfit
        return _swapped(subject, _filters(subject)[change.id], None)
    field, tests = _target(editing, change.id)
    if (field.kind == "number") != (change.op in BOUNDS):
        raise Unfit
    match field.kind, change.values:
        case "flag", ["yes" | "no" as flag] if change.op == "in":
            new = Condition(ref=field.ref, op="is_true" if flag == "yes" else "is_false")
        case "number", [number] if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,6})?", number):
            value = float(number) if "." in number else int(number)
            new = Condition(ref=field.ref, op=change.op, args=[Arg(value=value)])
        case "record" | "listed" | "text", texts:
            args = [each.arg for each in await values.picked(editing, field, texts)]
            op = change.op if args[1:] else {"in": "eq", "not_in": "neq"}[change.op]
            new = Condition(ref=field.ref, op=op, args=args)
        case _:
            raise Unfit
    return _swapped(subject, tests, new)


def _filters(subject: Subject) -> dict[str, list[Condition]]:
    """Each chip's conditions, by the place of its first. The sides of an "or" are one chip."""
    shown = [*subject.filters, *(each for each in subject.picks if each.ref not in subject.ranks)]
    found: dict[object, list[Condition]] = {}
    for place, each in enumerate(subject.step.where):
        if each in shown:
            found.setdefault(each.any or place, []).append(each)
    return {f"#{subject.step.where.index(tests[0])}": tests for tests in found.values()}


def _field(editing: Editing, tests: list[Condition]) -> Field | None:
    """The field whose picker can say all that these conditions do."""
    subject, first = editing.subject, tests[0]
    if any((each.ref, each.op) != (first.ref, first.op) for each in tests):
        return None
    if any(arg.value is None for each in tests for arg in each.args):
        return None
    ref = subject.in_full(first.ref)
    if first.op in BOUNDS and not tests[1:] and isinstance(first.args[0].value, int | float):
        return Field(ref, ref, "", "number") if _is_plain_number(editing, first) else None
    name, _, column = ref.rpartition(".")
    for field in fields_of(subject, editing.locale):
        names = subject.catalogue.tables[field.table].name_columns if field.kind == "record" else ()
        if field.ref == ref or (field.table == name and column in names):
            if field.kind == "number":
                return None
            is_flag = first.op in ("is_true", "is_false")
            return field if first.op in (*PICKING, *EXCLUDING) and is_flag == (field.kind == "flag") else None
    return None


def _is_plain_number(editing: Editing, test: Condition) -> bool:
    """Whether the chip shows the plan's own number. A rate of 0.3 may be shown, and would be typed, as 30%."""
    shown = condition_words(editing, [test]).replace(",", "")
    return str(test.args[0].value) in shown and "%" not in shown


def _target(editing: Editing, key: str) -> tuple[Field, list[Condition]]:
    subject = editing.subject
    tests = _filters(subject).get(key, [])
    fields = (each for each in fields_of(subject, editing.locale) if each.id == key)
    if not (field := _field(editing, tests) if tests else next(fields, None)):
        raise Unfit
    return field, [each.model_copy(update={"ref": subject.in_full(each.ref)}) for each in tests]


def _trial(field: Field) -> Condition:
    """A condition that tells whether the field can be tested at all."""
    return Condition(ref=field.ref, op="is_true" if field.kind == "flag" else "not_null")


def _swapped(subject: Subject, old: list[Condition], new: Condition | None) -> Subject:
    if subject.is_pinned:  # The rows that were shown are held by another step, with filters of its own.
        raise Unfit

    def in_full(each: Condition) -> Condition:
        return each.model_copy(update={"ref": subject.in_full(each.ref)})

    gone = list(map(in_full, old))
    rest = subject.changed(where=[each for each in subject.step.where if in_full(each) not in gone])
    return rest.with_plan(filtered(rest.plan, [new], rest.catalogue)) if new else rest
