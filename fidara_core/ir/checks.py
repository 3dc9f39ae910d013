"""Validating a plan. Each error names the step and the valid choices, since it is a model's only feedback."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from pydantic import ValidationError

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.inference import person_name_columns
from fidara_core.catalogue.model import Catalogue
from fidara_core.errors import MissingData, PlanError
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import Binder, NamedUse
from fidara_core.ir.binding.model.values import Buckets, Origin, Value
from fidara_core.ir.binding.rows.joins import refuse_unused_join_filters
from fidara_core.ir.binding.steps.balances import check_current_balances
from fidara_core.ir.binding.steps.caveats import caveats_of
from fidara_core.ir.binding.steps.steps import BoundStep, bind_step
from fidara_core.ir.binding.steps.ties import keeping_ties
from fidara_core.ir.caveats import Caveats, RowFacts
from fidara_core.ir.expressions import Field
from fidara_core.ir.functions import Context
from fidara_core.ir.headings import by_conditions, told_apart
from fidara_core.ir.outline import Outline, ResultColumn
from fidara_core.ir.plan import Plan
from fidara_core.ir.relations import Select
from fidara_core.text.phrases import SEPARATOR, capitalised
from fidara_core.user import User

MOST_STEPS, MOST_JOINS, MOST_EXPRESSIONS, MOST_VALUES, MOST_BYTES = 20, 12, 100, 5000, 256_000


@dataclass(frozen=True)
class Output:
    """A result column. An exact `quotient` is fetched as its two sides and divided here, to keep its places."""

    field: Field
    quotient: tuple[Field, Field] | None
    computed: bool


@dataclass(frozen=True)
class Bound:
    """A valid plan as a relation with no scope yet.

    If one of the `assertions` gives a row, or one of the extra columns in `violations` is true in any row, the
    result would be wrong, and that entry's message is shown instead. `snapshot_dates` are by each figure's heading.
    """

    relation: Select
    outputs: tuple[Output, ...]
    outline: Outline
    named: tuple[NamedUse, ...]
    assertions: Mapping[Select, str]
    violations: Mapping[Output, str]
    snapshot_dates: Mapping[str, Select]
    caveats: Caveats

    def checked_rows(self, rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """The rows without their trailing `violations` columns. Raises if one of those is true."""
        shown = len(self.outputs)
        for place, message in enumerate(self.violations.values(), shown):
            if any(row[place] for row in rows):
                raise MissingData(message)
        return [row[:shown] for row in rows] if self.violations else rows


def parse_plan(data: Any) -> Plan:
    """The plan that some parsed JSON describes. Raises `PlanError`."""
    try:
        return Plan.model_validate(data)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc'])) or 'plan'}: {fault['msg']}" for fault in error.errors()[:6]
        ]
        raise PlanError(f"The plan is not in the right shape. {'; '.join(faults)}.") from None


def check(plan: Plan, catalogue: Catalogue, *, today: date, user: User | None = None) -> Outline:
    """The outline of a plan, checked against a catalogue without running it. Raises `PlanError`."""
    return bind(plan, catalogue, now=datetime.combine(today, time(12)), user=user).outline


def bind(
    plan: Plan,
    catalogue: Catalogue,
    *,
    now: datetime,
    user: User | None = None,
    access: Access | None = None,
    facts: RowFacts | None = None,
) -> Bound:
    """`now` is wall-clock time in the user's zone."""
    with words.spoken_in(user.locale if user else "en"):
        return _bind(plan, catalogue, now, user, access, facts)


def _bind(
    plan: Plan,
    catalogue: Catalogue,
    now: datetime,
    user: User | None,
    access: Access | None,
    facts: RowFacts | None,
) -> Bound:
    _check_size(plan)
    context = Context(now, user.timezone if user else "UTC", catalogue.calendar, plan.verbatim)
    facts = facts or RowFacts()
    plan = keeping_ties(plan, facts.tied) if facts.tied else plan
    binder = Binder(
        plan,
        catalogue,
        context,
        user,
        access.tables if access else {},
        access.timezone if access else None,
        facts,
    )
    try:
        step = bind_step(binder, plan.steps[-1])
        check_current_balances(binder)
        refuse_unused_join_filters(binder)
        relation = step.relation()
        caveats = caveats_of(step)
        assertions = {query(): message for query, message in binder.assertions}
    except RecursionError:
        raise PlanError("The plan is nested too deeply. Make it simpler.") from None
    except OverflowError:
        raise PlanError("A date in the plan is out of range.") from None
    outline = Outline(
        columns=_columns(step),
        reading=_reading(binder),
        defaults=tuple(binder.defaults),
        tables=frozenset(source.table.name for source in binder.sources),
        joins=binder.joins,
        aggregates=binder.aggregates,
        filters=tuple(binder.filters),
    )
    outputs = tuple(
        Output(
            value.expr,
            step.quotients.get(value.expr),
            computed=not value.origin or bool(value.origin.column.formula),
        )
        for value in step.columns.values()
        if isinstance(value.expr, Field)
    )
    named = tuple(binder.named.values())
    violations = {
        Output(field, None, computed=True): message for field, message in step.violation_columns.items()
    }
    return Bound(relation, outputs, outline, named, assertions, violations, _snapshot_dates(binder), caveats)


def _check_size(plan: Plan) -> None:
    if len(plan.steps) > MOST_STEPS:
        raise PlanError(f"A plan can have at most {MOST_STEPS} steps.")
    _refuse_repeats([step.name for step in plan.steps], "Two steps")
    for step in plan.steps:
        lists: tuple[Sized, ...] = (
            step.derive,
            step.where,
            step.measures,
            step.group,
            step.order,
            step.combine,
        )
        if len(step.join) > MOST_JOINS or max(map(len, lists)) > MOST_EXPRESSIONS:
            raise PlanError(
                f"Step {step.name!r}: a step can have at most {MOST_JOINS} joins, "
                f"and {MOST_EXPRESSIONS} of anything else."
            )
        _refuse_repeats(step.own_names, f"Step {step.name!r}: two values")
    try:
        size = len(plan.model_dump_json(exclude_defaults=True))
    except ValueError:  # Half of a surrogate pair.
        raise PlanError("The plan holds text that is not valid Unicode.") from None
    if len(plan.args()) > MOST_VALUES or size > MOST_BYTES:
        raise PlanError(f"A plan can have at most {MOST_VALUES} values and {MOST_BYTES // 1000} kB.")


def _refuse_repeats(names: list[str], what: str) -> None:
    if repeated := [name for place, name in enumerate(names) if name in names[:place]]:
        raise PlanError(f"{what} are named {repeated[0]!r}. Give each its own name.")


def _columns(step: BoundStep) -> tuple[ResultColumn, ...]:
    columns = {name: _column(step, name, value) for name, value in step.columns.items()}
    shown = [name for name, column in columns.items() if column.role != "key"]
    labels = [columns[name].label for name in shown]
    conditions = [step.columns[name].measure.conditions for name in shown]
    for name, heading in zip(shown, told_apart(labels, conditions, shown), strict=True):
        if heading != columns[name].label:
            columns[name] = columns[name].model_copy(update={"label": heading})
    return tuple(columns.values())


def _snapshot_dates(binder: Binder) -> dict[str, Select]:
    uses = list({(use.label, use.conditions): use for use in binder.snapshots}.values())
    headings = by_conditions([use.label for use in uses], [use.conditions for use in uses])
    return {heading: use.query() for heading, use in zip(headings, uses, strict=True)}


def _column(step: BoundStep, name: str, value: Value) -> ResultColumn:
    type, unit = value.expr.type, value.unit
    per_row = value.unit_column
    options = value.origin.column.values.options if value.origin and value.origin.column.values else ()
    labels = {str(option.value): option.label for option in options if option.label != option.value}
    if isinstance(value.kind, Buckets):
        labels = {band: shown for band in value.kind.labels if (shown := words.band_words(band)) != band}
    return ResultColumn(
        name=name,
        label=value.label or name,
        type="string" if type.kind == "null" else type.kind,
        role=value.role,
        ref=step.refs[name],
        source=".".join(value.origin.name) if value.origin else None,
        grain=value.period,
        scale=type.scale if type.kind == "decimal" else None,
        unit=(unit.fixed or None) if unit else None,
        unit_column=next(
            (n for n, other in step.columns.items() if per_row and other.expr is per_row.expr), None
        ),
        percent=value.amount.percent,
        additive=value.measure.additive and not (unit and unit.varies),
        labels=labels,
        compares=value.measure.compares,
        of=next(
            (n for n, ref in step.refs.items() if value.measure.of and value.measure.of in (n, ref)), None
        ),
        surname=_surname(step, value.origin) if value.origin and value.role == "dimension" else None,
    )


def _surname(step: BoundStep, origin: Origin) -> str | None:
    first, last = person_name_columns(origin.source.table.columns) or (None, None)
    if origin.column.name != first:
        return None
    shown = ((name, value.origin) for name, value in step.columns.items() if value.origin)
    return next((name for name, of in shown if of.source is origin.source and of.column.name == last), None)


def _reading(binder: Binder) -> str:
    *earlier, last = (
        binder.readings[step.name] for step in binder.plan.steps if step.name in binder.readings
    )
    parts = [last.title, *last.details, *binder.notes]
    for reading in reversed(earlier):
        # A step is spoken of where it is used. If a label stands there in its place, its limits are still told.
        if not all(any(limit in part for part in parts) for limit in reading.limits):
            parts.append(words.say("read_from", source=reading.in_full))
    parts += [default.note for default in binder.defaults]
    parts += [words.say("filter_means", label=each.label, meaning=each.meaning) for each in binder.filters]
    return SEPARATOR.join(dict.fromkeys(map(capitalised, parts)))
