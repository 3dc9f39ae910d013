"""The values of a field that a user can pick from, read through their own access."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fidara_core.ir import Arg, Condition, Order, Plan, Step
from fidara_core.text import fold
from fidara_tools.chips.fields import Field
from fidara_tools.chips.model import MOST_VALUES, Editing
from fidara_tools.chips.wording import say
from fidara_tools.editing.steps import Unfit

MOST_WORDS = 6


@dataclass(frozen=True)
class Value:
    """`text` stands for it on the wire, and `arg` in a plan."""

    text: str
    label: str
    arg: Arg


async def search(editing: Editing, field: Field, typed: str) -> list[Value]:
    """Those that hold each typed word. Of values in rows it gives one more than can be shown, if there is one."""
    words = re.findall(r"\w+", typed)[:MOST_WORDS]
    if field.kind == "listed":
        return [each for each in _declared(editing, field) if all(fold(w) in fold(each.label) for w in words)]
    tests = [
        Condition(ref=ref, op="contains", args=[Arg(value=word)], any=f"word_{place}")
        for place, word in enumerate(words)
        for ref in _shown(editing, field)
    ]
    return await _stored(editing, field, tests)


async def picked(editing: Editing, field: Field, texts: Sequence[str]) -> list[Value]:
    """The values that a client sent. They are read again, so that no label is taken on trust."""
    if field.kind == "listed":
        found = _declared(editing, field)
    else:
        args = [Arg(value=text) for text in texts]
        found = await _stored(editing, field, [Condition(ref=field.ref, op="in", args=args)])
    found = [each for each in found if each.text in texts]
    if {each.text for each in found} != set(texts):
        raise Unfit
    return found


async def tested(editing: Editing, field: Field, conditions: Sequence[Condition]) -> list[Value]:
    """The values that a filter names. A typed name gives the stored one that it was taken for."""
    args = [arg for each in conditions for arg in each.args]
    if field.kind == "listed":
        said = {fold(str(arg.value)) for arg in args}
        return [each for each in _declared(editing, field) if said & {fold(each.text), fold(each.label)}]
    op = "named" if any(each.op.endswith("named") for each in conditions) else "in"
    return await _stored(editing, field, [Condition(ref=conditions[0].ref, op=op, args=args)])


def _declared(editing: Editing, field: Field) -> list[Value]:
    domain = editing.data.catalogue.tables[field.table].columns[field.column].values
    return [
        Value(str(each.value), each.label, Arg(value=each.value))
        for each in (domain.options if domain else ())
    ]


def _shown(editing: Editing, field: Field) -> list[str]:
    table = editing.data.catalogue.tables[field.table]
    return [f"{table.name}.{each}" for each in table.name_columns] if field.kind == "record" else [field.ref]


async def _stored(editing: Editing, field: Field, tests: list[Condition]) -> list[Value]:
    shown = _shown(editing, field)
    step = Step(
        name="values",
        from_=field.table,
        where=[Condition(ref=field.ref, op="not_null"), *tests],
        select=list(dict.fromkeys([field.ref, *shown])),
        distinct=field.kind != "record",
        order=[Order(ref=ref) for ref in shown],
        lift=[each for each in editing.subject.step.lift if each.startswith(f"{field.table}.")],
        limit=MOST_VALUES + 1,
    )
    result = await editing.data.run(Plan(steps=[step]))
    names = {
        row[0]: " ".join(str(cell) for cell in row[step.select.index(shown[0]) : len(step.select)] if cell)
        for row in result.rows
    }
    counts, found = Counter(names.values()), []
    for key, name in names.items():
        shared = counts[name] > 1 or not name
        label = say("namesake", editing.locale, name=name, key=key).strip() if shared else name
        value = key if isinstance(key, int | str) else str(key)
        arg = Arg(value=value, label=label if field.kind == "record" else None, from_rows=True)
        found += [Value(str(key), label, arg)] * bool(str(key).strip())
    return found
