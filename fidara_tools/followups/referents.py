"""Whole questions with a pronoun in them: "how much do they owe us", "what's on it".

The pronoun is read as a name would be. It stands for the records that the last answer showed, or for the one that
it was about.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from fidara_core.ir import Join, On, Plan, Step
from fidara_tools.editing.periods import dated_last, period_of
from fidara_tools.editing.steps import MISFITS, Unfit, time_keys
from fidara_tools.followups.subject import Subject
from fidara_tools.followups.words import Message
from fidara_tools.planning.direct.phrases import tables_named
from fidara_tools.planning.direct.readings import readings_of
from fidara_tools.planning.direct.syntax import Name
from fidara_tools.planning.direct.text import Span, Text
from fidara_tools.planning.direct.typed_names import Home
from fidara_tools.planning.direct.unknown import unknown_places
from fidara_tools.planning.direct.words import is_a, stems

THE_ROWS_SHOWN = "\N{OBJECT REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class Referent:
    """A record of `table` by its typed name, or the records that the last of `steps` picks."""

    table: str
    name: str = THE_ROWS_SHOWN
    steps: tuple[Step, ...] = ()


def plans_with_pronoun(message: Message, start: int, subject: Subject) -> list[Plan]:
    """Its plans, one for each sense of a doubtful word. The question proper begins at `start`."""
    if start:
        text = message.text
        message = Message(text.question[text.tokens[start].start :], subject.catalogue, text.tag)
    pronouns = list(message.scan(lambda at: iter(message.means("pronoun", at))))
    pronouns += [("thing", at, at + 1) for at in range(message.length) if message.past("any_of_it", at)]
    if message.past("part_of_it", 0):
        return []
    if not pronouns:
        return _plans_for_the_same(message, subject)
    if pronouns[1:]:
        return []
    kind, *span = pronouns[0]
    # People are meant sooner than things, and the rows that were shown sooner than a name that picked them.
    for referent in sorted(_referents(subject), key=lambda each: (_is_thing(each), not each.steps)):
        if _agrees(message, kind, span[0], referent, subject):
            with suppress(*MISFITS):
                return _plans(message.text, (span[0], span[1]), kind, referent, subject)
    return []


def _is_thing(referent: Referent) -> bool:
    return any(
        is_a(part, *stems(referent.table)[-1:]) for part in ("event_record", "sold_record", "money_record")
    )


def _plans_for_the_same(message: Message, subject: Subject) -> list[Plan]:
    """After one record, "who is the rep?" and "any open orders?" are about that record."""
    text = message.text
    # Any word that could be a name or a condition might be about other records.
    places = range(message.length)
    if any(text.names(at) and text.past("belongs", at - 1) for at in places[1:]) or unknown_places(
        text, names=False
    ):
        return []
    question = text.question.rstrip(" ?.!") + " for it"
    whole, plans = Text(question, text.lexicon, text.tag), []
    for referent in _referents(subject):
        if _is_one(referent, subject):
            with suppress(*MISFITS):
                plans += _plans(whole, (len(whole.tokens) - 1, len(whole.tokens)), "any", referent, subject)
    return plans


def _is_one(referent: Referent, subject: Subject) -> bool:
    return not referent.steps or (subject.is_ranking and subject.step.limit in (None, 1))


def _referents(subject: Subject) -> Iterator[Referent]:
    tables, named = subject.catalogue.tables, []
    for test in subject.plan.conditions():
        name, _, column = test.ref.rpartition(".")
        of_one = test.op == "named" and not (test.args[1:] or test.any or test.below)
        if of_one and name in tables and column in tables[name].name_columns:
            named.append(Referent(name, str(test.args[0].value)))
    yield from named
    with suppress(*MISFITS):
        *steps, held, _ = subject.pinned().plan.steps
        table = tables[held.select[0].rpartition(".")[0]]
        are_records = held.select == [f"{table.name}.{key}" for key in table.primary_key]
        if are_records and (subject.is_list or subject.keys) and all(e.table != table.name for e in named):
            yield Referent(table.name, steps=(*steps, held))


def _agrees(message: Message, kind: str, at: int, referent: Referent, subject: Subject) -> bool:
    """An order is "it", and a rep is "she". In "customers and their cities" the pronoun has its own noun."""
    nouns = [name for before in range(at) for name, _ in message.text.names(before) if name.plural]
    if any(referent.table in tables_named(noun) for noun in nouns) or (nouns and message.past("owner", at)):
        return False
    if kind == "each" and not referent.steps:
        return False
    if kind in ("thing", "person"):
        return _is_thing(referent) == (kind == "thing")
    if not referent.steps and is_a("kind", *stems(referent.table)[-1:]):
        return False  # Of invoices in the South, "they" are not the South.
    # Of one customer's orders, "they" are the customer. Of one product, they are nobody.
    return not (_is_thing(referent) and _is_one(referent, subject))


def _plans(text: Text, span: Span, kind: str, referent: Referent, subject: Subject) -> list[Plan]:
    table = subject.catalogue.tables[referent.table]
    name = Name((Home(table.name, table.name_columns, table.label, True).term(referent.name),))
    # In quotes, it can no longer be read as a plain "their" or "it".
    start, end = text.tokens[span[0]].start, text.tokens[span[1] - 1].end
    question = f'{text.question[:start]}"{THE_ROWS_SHOWN}"{text.question[end:]}'
    text = Text(question, text.lexicon, text.tag, {(span[0], span[0] + 1): name})
    plans = [each.plan for each in readings_of(text)]
    if any(_measures_what_picked_them(plan, referent, subject) for plan in plans):
        raise Unfit
    if referent.steps:
        plans = [_among(plan, referent, subject, apart=kind == "each") for plan in plans]
    return [_in_the_same_period(plan, subject) for plan in plans]


def _measures_what_picked_them(plan: Plan, referent: Referent, subject: Subject) -> bool:
    """After those who bought drills in May, "how much did they spend" may be on those drills, or on everything."""
    step = plan.steps[-1]
    owner = subject.meanings.routes.owner(step.from_)
    sources = {each.name: each.from_ for each in referent.steps}
    picked_by = {
        sources.get(j.table, j.table) for each in referent.steps for j in each.join if j.kind == "has"
    }
    is_dated = any(each.period for each in step.where)
    return bool(step.measures and not is_dated and picked_by & {step.from_, owner and owner.target})


def _among(plan: Plan, referent: Referent, subject: Subject, *, apart: bool) -> Plan:
    """The test of the name gives way to a join with the rows that were shown."""
    held, (step, *more) = referent.steps[-1], plan.steps
    tests = [each for each in step.where if any(arg.value == THE_ROWS_SHOWN for arg in each.args)]
    if more or len(tests) != 1 or tests[0].op != "named" or tests[0].any or tests[0].below:
        raise Unfit
    on = [On(left=key, right=f"{held.name}.{key.rpartition('.')[2]}") for key in held.select]
    changes: dict[str, object] = {
        "where": [each for each in step.where if each not in tests],
        "join": [*step.join, Join(table=held.name, kind="has", on=on)],
    }
    if apart and step.measures:
        if step.select or step.limit or step.derive:
            raise Unfit
        names = subject.catalogue.tables[referent.table].name_columns
        changes["group"] = [*(f"{referent.table}.{name}" for name in names), *step.group]
    elif apart and (step.limit or step.derive):
        raise Unfit
    return Plan(steps=[*referent.steps, step.model_copy(update=changes)])


def _in_the_same_period(plan: Plan, subject: Subject) -> Plan:
    """After a figure for 2024, "how many orders did they place" is for 2024 too. What they owe has no period."""
    step = plan.steps[-1]
    if not step.measures or time_keys(step) or any(each.period for each in step.where):
        return plan
    with suppress(*MISFITS):
        period = period_of(subject.plan) if subject.step.measures else None
        if period and not any(map(subject.is_of_today, subject.with_plan(plan).figures)):
            return dated_last(plan, period, subject.catalogue)
    return plan
