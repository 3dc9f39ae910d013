"""Settles each typed name of a plan: exactly, by one clear match, by asking, or not at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fidara_core.api.result import NameMatch, PlanChoice, SeveralMatches
from fidara_core.catalogue.model import Catalogue
from fidara_core.data.names.candidates import Read
from fidara_core.data.names.halves import with_whole_names
from fidara_core.data.names.readings import Reading, Readings, StoredNames, among_options
from fidara_core.data.names.rewrite import Replacement, conditions_of, replacement, rewritten
from fidara_core.data.names.spelling import spell
from fidara_core.data.names.subject import Subject, Target, find_target
from fidara_core.errors import NoMatch, PlanError
from fidara_core.ir.binding.model.state import NamedUse
from fidara_core.ir.plan import Arg, Condition, Plan, Step
from fidara_core.user import User

MAX_NAMES = 50
MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class _Typed:
    """One argument of a condition. Those with the same `topic` are one question to the user."""

    arg: Arg
    text: str
    topic: tuple[object, ...]
    readings: Readings


@dataclass(frozen=True)
class _Test:
    """A condition that has typed names, with what each of them may mean."""

    condition: Condition
    target: Target
    declared: bool
    names: Sequence[_Typed]

    def settled(self, chosen: Mapping[int, Reading]) -> Replacement:
        """`chosen` is keyed by the identity of each `_Typed`. The others stay as they were typed."""
        readings = [chosen[id(name)] for name in self.names if id(name) in chosen]
        unsettled = [name.arg for name in self.names if id(name) not in chosen]
        return replacement(self.condition, self.target, readings, unsettled, declared=self.declared)


async def match_names(
    plan: Plan, uses: Sequence[NamedUse], catalogue: Catalogue, user: User, read: Read
) -> tuple[Plan, tuple[NameMatch, ...]]:
    """The plan with stored values for typed names, and the inexact matches that the answer should state.

    Raises `NoMatch`, or `SeveralMatches` for the first name that the user has to settle.
    """
    if sum(len(use.condition.args) for use in uses) > MAX_NAMES:
        raise PlanError(f"A plan can look up at most {MAX_NAMES} typed names.")
    plan, uses = with_whole_names(plan, uses)
    steps = {id(condition): step for step in plan.steps for condition in conditions_of(step)}
    stored = StoredNames(catalogue, read, user.locale)
    plain = {id(use.condition): _as_given(use.condition) for use in uses if _needs_no_lookup(use, catalogue)}
    tests = [
        await _look_up(use, steps[id(use.condition)], catalogue, user, stored)
        for use in uses
        if id(use.condition) not in plain
    ]
    names = [(test.target.subject.called(user.locale), name) for test in tests for name in test.names]
    for label, name in names:
        if not name.readings.sure:
            choices = [PlanChoice(o.label, _choosing(plan, tests, name, o)) for o in name.readings.options]
            raise SeveralMatches(name.text, label, choices)
    chosen = {id(name): name.readings.options[0] for _, name in names}
    matches = [
        NameMatch(typed=name.text, matched=chosen[id(name)].label, label=label)
        for label, name in names
        if name.readings.noted
    ]
    settled = {id(test.condition): test.settled(chosen) for test in tests}
    return rewritten(plan, plain | settled), tuple(dict.fromkeys(matches))


def _choosing(plan: Plan, tests: Sequence[_Test], asked: _Typed, option: Reading) -> Plan:
    """The plan with this one name settled wherever it stands, so that its figures agree."""
    chosen = {id(name): option for test in tests for name in test.names if name.topic == asked.topic}
    touched = [test for test in tests if any(id(name) in chosen for name in test.names)]
    return rewritten(plan, {id(test.condition): test.settled(chosen) for test in touched})


def _needs_no_lookup(use: NamedUse, catalogue: Catalogue) -> bool:
    """A number, a date or another column is not a name, and neither is the id that a key column holds."""
    column, args = use.column, use.condition.args
    typed = [arg for arg in args if arg.value is not None or arg.user == "name"]
    if not typed:
        return True
    if len(typed) < len(args):
        raise PlanError(f"`{use.condition.op}` takes only typed names. Test other values with `in`.")
    if column.type == "string" or (column.values and column.values.options):
        return False
    parents = [catalogue.tables[key.table] for key in use.table.foreign_keys if key.columns == (column.name,)]
    return not any(parent.name_columns for parent in parents) or all(
        isinstance(arg.value, int) for arg in args
    )


def _as_given(condition: Condition) -> Replacement:
    return Replacement([[condition.model_copy(update={"op": "in" if condition.op == "named" else "not_in"})]])


async def _look_up(use: NamedUse, step: Step, catalogue: Catalogue, user: User, stored: StoredNames) -> _Test:
    condition, column = use.condition, use.column
    options = column.values.options if column.values else ()
    if options:
        target = Target(Subject(use.table, column.label, (column.name,)), (condition.ref,))
    else:
        target = find_target(use, step, catalogue)
    label, names = target.subject.called(user.locale), []
    for arg in condition.args:
        text = user.display_name if arg.user else str(arg.value)
        if not text.strip() or len(text) > MAX_NAME_LENGTH:
            raise NoMatch(text[:MAX_NAME_LENGTH], label)
        if options:
            readings = among_options(text, options, label, user.locale)
        else:
            negated = condition.op == "not_named"
            readings = await stored.country(text, target) or await stored.readings(
                text, target, negated=negated
            )
        names.append(_Typed(arg, text, (*target.subject.identity, spell(text).literal), readings))
    return _Test(condition, target, bool(options), names)
