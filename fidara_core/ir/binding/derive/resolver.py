"""Resolves the names in an expression, and binds constants and calls of plain functions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.layers import WindowLayers
from fidara_core.ir.binding.model import units, violations, words
from fidara_core.ir.binding.model.blanks import without_blanks
from fidara_core.ir.binding.model.state import StepUse
from fidara_core.ir.binding.model.values import (
    Buckets,
    CalendarPeriod,
    MeasureTraits,
    Value,
    Violation,
    grains_of,
)
from fidara_core.ir.expressions import DATE, NULL, TEXT, Call, Const, Expr, walk
from fidara_core.ir.functions import Function, apply
from fidara_core.ir.functions.coercion import constant, read_as
from fidara_core.ir.periods import DAY, period_bounds
from fidara_core.ir.plan import Arg, Expression

LARGEST_EXPRESSION = 20_000
DEEPEST_CHAIN = 30
AGEING = ("age_bucket", "days_between", "months_between")
# These look for nulls, so a sum of no rows must reach them as null and not as zero.
ABOUT_NULLS = ("is_null", "not_null", "coalesce", "null_if")


class Resolver(ABC):
    """The names that an expression can use, with their values. There is one kind for rows and one for groups.

    `layers` is None where no window is allowed. `from_sql` is true within an admin's query or a metric, where blanks
    and sums keep the meaning that SQL gives them.
    """

    def __init__(self, rows: StepUse, derives: Sequence[Expression], layers: WindowLayers | None) -> None:
        self.binder, self.context, self.step, self.shift = rows.binder, rows.context, rows.step, rows.shift
        self.layers, self.from_sql = layers, rows.context.verbatim
        self.derives = {expression.name: expression for expression in derives}
        self._bound: dict[str, Value] = {}
        self._binding: list[str] = []

    @abstractmethod
    def plain(self, ref: str) -> Value:
        """The value of a ref that is not in `derive`: a column, a group key or a measure."""

    @abstractmethod
    def keys(self) -> list[Value]:
        """The group keys that are in effect. A window that runs along one is partitioned by the others."""

    @abstractmethod
    def derived(self, expression: Expression) -> Value:
        """Binds one entry of `derive`. See `dispatch.py`."""

    def repeats(self, value: Value) -> bool:
        """Whether the joins give the row that this value belongs to more than once."""
        return False

    def reads_dropped_groups(self) -> bool:
        return False

    def with_earlier_periods(self, ref: str, along: Value) -> tuple[Value, WindowLayers] | None:
        """The figure with the periods before the filter included, and the layers that can see those."""
        return None

    def value(self, ref: str) -> Value:
        # Within its own definition, a name means the column that it shadows.
        if ref not in self.derives or self._binding[-1:] == [ref]:
            return self.plain(ref)
        if ref not in self._bound:
            if ref in self._binding or len(self._binding) > DEEPEST_CHAIN:
                raise PlanError(
                    f"{ref!r} is derived from itself, or through more than {DEEPEST_CHAIN} others."
                )
            self._binding.append(ref)
            try:
                self._bound[ref] = self.derived(self.derives[ref])
            finally:
                self._binding.pop()
        return self._bound[ref]

    def argument(self, arg: Arg) -> Value:
        if (arg.ref, arg.value, arg.period, arg.user).count(None) < 3:
            raise PlanError("An argument has just one of ref, value, period and user.")
        if arg.ref is not None:
            return self.value(arg.ref)
        if arg.user:
            user = self.binder.user
            own = (
                Const(user.id if arg.user == "id" else user.display_name, TEXT) if user else Const(None, NULL)
            )
            return Value(own, words.say(f"your_{arg.user}"))
        if arg.period:
            end = period_bounds(arg.period, self.context.today, self.context.calendar).end
            plain = Const(end - DAY if end else self.context.today, DATE)
        else:
            plain = constant(arg.value)
        if arg.type:
            plain = read_as(plain, arg.type, self.context)
        spoken = (
            words.say(str(arg.value).lower())
            if isinstance(arg.value, bool)
            else words.value_words(plain.value)
        )
        return Value(plain, words.value_words(arg.label) if arg.label else spoken, arg.label or "")

    def call(self, function: Function, args: list[Value], unit: str | None = None) -> Value:
        if function.name == "copy" and len(args) == 1:
            return args[0]

        def build(exprs: list[Expr]) -> Expr:
            return apply(function, exprs, self.context)

        if not (self.context.verbatim or function.name in ABOUT_NULLS):
            args = [arg.or_zero() for arg in args]
        if not self.from_sql and function.name in ("is_null", "not_null", "coalesce"):
            args = [without_blanks(self.context, arg) for arg in args]
        if self._needs_actual_dates(function, args):
            args = [arg.actual() for arg in args]
        args = units.prepared(function, args)
        expr = build([arg.expr for arg in args])
        moved = function.kind != "test" and any(arg.unmoved for arg in args)
        if isinstance(expr, Call) and expr.size > LARGEST_EXPRESSION:
            raise PlanError("An expression is too large. Work part of it out in an earlier step.")
        if function.units == "quotient":
            _refuse_part_outside_its_whole(*args)
        if function.name in AGEING:
            self._note_ageing(args)
        amount = units.amount_of(function, args, unit, expr, build)
        numbers = args if expr.type.numeric else []
        return Value(
            expr,
            _spoken(function, args),
            grains=grains_of(args),
            role="measure" if any(arg.role == "measure" for arg in numbers) else "detail",
            amount=amount,
            measure=_traits(function, args),
            kind=_kind(function, args, expr),
            layer=max((arg.layer for arg in args), default=0),
            snapshot=next((arg.snapshot for arg in numbers if arg.snapshot and arg.expr.type.numeric), None),
            violations=(
                *violations.carried(function, args, expr),
                *self._lookup_violations(function, args, unit),
            ),
            selections=tuple(selection for arg in args for selection in arg.selections),
            unmoved=build([arg.actual().expr for arg in args]) if moved else None,
        )

    def _needs_actual_dates(self, function: Function, args: list[Value]) -> bool:
        """Whether to undo an earlier period's move: days between a moved date and another would be wrong."""
        if self.shift is None:
            return False
        if function.kind == "test" or function.name.endswith(("_between", "subtract")):
            return sum(bool(arg.grains) for arg in args) > 1
        return function.name == "weekday" or (function.name == "week" and self.shift.unit == "year")

    def _lookup_violations(
        self, function: Function, args: list[Value], unit: str | None
    ) -> tuple[Violation, ...]:
        if self.context.verbatim or function.kind == "test":
            return ()
        rate = units.exchange_rate(function, args, unit)
        currencies = {arg.unit_column.expr for arg in args if arg.unit_column}
        for grain in rate.grains if rate else ():
            if grain.joined_on & currencies and not grain.optional:
                raise PlanError(
                    f"An inner join to {grain.name} drops the amounts that have no rate. Join it as left or latest."
                )
        return violations.of_lookup(function, args, rate)

    def _note_ageing(self, args: list[Value]) -> None:
        dated, on = args[0].origin, args[1].expr
        day = read_as(on, "date", self.context).value if isinstance(on, Const) else None
        if dated and isinstance(day, date) and day.toordinal() < self.context.today.toordinal():
            dated.source.aged_as_of_past_date = True


def _refuse_part_outside_its_whole(part: Value, whole: Value) -> None:
    """Refuses a ratio such as cancelled orders to all orders, if a default took the cancelled ones out of "all".

    Within one step the denominator gets those rows back. Across steps it has been worked out without them.
    """
    for table, beyond in part.measure.beyond_default:
        if beyond and (table, False) in whole.measure.beyond_default:
            raise PlanError(
                f"{part.words} is of {table} that a default leaves out of {whole.words}. "
                "Make them two measures of one step, the first with its own `where`."
            )


def _traits(function: Function, args: Sequence[Value]) -> MeasureTraits:
    """A sum or a difference of sums is still a sum. Any other function of them is not."""
    figures = [arg for arg in args if not isinstance(arg.expr, Const)]
    linear = function.name in ("add", "subtract", "coalesce") and all(
        arg.measure.additive or arg.expr == Const(0, arg.expr.type) for arg in args
    )
    return MeasureTraits(
        additive=linear,
        zero_if_empty=linear and all(arg.measure.zero_if_empty for arg in figures),
        compares="change" if units.gives_points(function, figures) else None,
    )


def _kind(function: Function, args: Sequence[Value], result: Expr) -> CalendarPeriod | Buckets | None:
    if function.grain:
        return CalendarPeriod(function.grain, args[0] if result.type.numeric else None)
    if "bucket" not in function.name:
        return None
    labels = tuple(
        node.value for node in walk(result) if isinstance(node, Const) and isinstance(node.value, str)
    )
    return Buckets(labels) if labels else None


def _spoken(function: Function, args: Sequence[Value]) -> str:
    first = args[0] if args else None
    if first and function.name == "coalesce" and first.measure.zero_if_empty and args[1].words == "0":
        return first.words  # To a reader, the total of no rows is zero anyway.
    if first and function.name in ("is_true", "is_false") and not first.origin:
        # A condition, unlike a column, says itself what is true.
        return first.words if function.name == "is_true" else words.call_words("not", [first.words])
    return words.call_words(function.name, [arg.words for arg in args])
