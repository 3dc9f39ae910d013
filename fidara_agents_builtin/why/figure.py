"""Takes a figure apart into sums: one for an amount, and one over another for an average or a ratio."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeVar

from fidara_agents_builtin.why.wording import CannotExplain
from fidara_core.catalogue import Catalogue, Metric
from fidara_core.ir import Condition, Expression, Measure, Step

Terms = Mapping[str, Decimal]
"""A weighted sum of measures, by their names."""
Piece = TypeVar("Piece", Measure, Expression, Condition)
ONE = Decimal(1)


@dataclass(frozen=True)
class Figure:
    """`top` over `bottom`, or `top` alone. `measures` and `derive` are what a step needs to fetch their terms."""

    top: Terms
    bottom: Terms | None
    measures: Sequence[Measure]
    derive: Sequence[Expression]
    counts_distinct: bool


def take_apart(step: Step, name: str, catalogue: Catalogue) -> Figure:
    """The figure that a step calls `name`. Raises `CannotExplain` for one such as a median."""
    pieces: list[Measure | Expression] = [*step.measures, *step.derive]
    reader = _Reader(catalogue, {each.name: each for each in pieces})
    top, bottom = reader.read(name)
    derive = [each for each in reader.known.values() if isinstance(each, Expression)]
    return Figure(top, bottom, list(reader.sums.values()), derive, reader.counts_distinct)


@dataclass
class _Reader:
    catalogue: Catalogue
    known: dict[str, Measure | Expression]
    sums: dict[str, Measure] = field(default_factory=dict)
    counts_distinct: bool = False

    def read(self, name: str | None) -> tuple[Terms, Terms | None]:
        match self.known.get(name or ""):
            case Measure(metric=str(metric)) as measure if metric in self.catalogue.metrics:
                return self._metric(measure, self.catalogue.metrics[metric])
            case Measure(fn="sum" | "count" | "count_distinct") as measure:
                self.counts_distinct |= measure.distinct or measure.fn == "count_distinct"
                return self._sum(measure), None
            case Measure(fn="avg", distinct=False) as measure:
                total = {"name": f"{measure.name}_sum", "fn": "sum", "sum_anyway": True}
                count = {"name": f"{measure.name}_count", "fn": "count"}
                return self._sum(measure.model_copy(update=total)), self._sum(
                    measure.model_copy(update=count)
                )
            case Expression(fn="divide" | "ratio", args=[top, bottom]) if top.ref and bottom.ref:
                return self._amount(top.ref), self._amount(bottom.ref)
            case Expression(fn="add" | "subtract" as fn, args=[first, *others]):
                terms = dict(self._amount(first.ref))
                for other in others:
                    for key, weight in self._amount(other.ref).items():
                        terms[key] = terms.get(key, 0) + (weight if fn == "add" else -weight)
                return terms, None
            case Expression(fn="multiply", args=[left, right]) if bool(left.ref) != bool(right.ref):
                return self._scaled(
                    left.ref or right.ref, Decimal(str(right.value if left.ref else left.value))
                )
            case Expression(fn="divide", args=[top, bottom]) if bottom.value:
                return self._scaled(top.ref, 1 / Decimal(str(bottom.value)))
            case Expression(fn="coalesce" | "null_if", args=[value, zero]) if zero.value == 0:
                return self.read(value.ref)
        raise CannotExplain("no_parts")

    def _amount(self, name: str | None) -> Terms:
        top, bottom = self.read(name)
        if bottom:
            raise CannotExplain("no_parts")
        return top

    def _scaled(self, name: str | None, factor: Decimal) -> tuple[Terms, Terms | None]:
        top, bottom = self.read(name)
        return {key: weight * factor for key, weight in top.items()}, bottom

    def _sum(self, measure: Measure) -> Terms:
        self.sums[measure.name] = measure
        return {measure.name: ONE}

    def _metric(self, measure: Measure, metric: Metric) -> tuple[Terms, Terms | None]:
        """A metric that is an amount stays whole, so that it keeps its own date and unit."""
        pieces: list[Measure | Expression] = [*metric.measures, *metric.derive]
        names = {each.name: f"{measure.name}_{each.name}" for each in pieces}
        where = [*measure.where, *(_renamed(each, names) for each in metric.where)]
        for inner in (_renamed(each, names) for each in metric.measures):
            self.known[inner.name] = inner.model_copy(update={"where": [*inner.where, *where]})
        self.known |= {names[each.name]: _renamed(each, names) for each in metric.derive}
        before = dict(self.sums)
        top, bottom = self.read(names[metric.result])
        if bottom:
            return top, bottom
        self.sums = before
        return self._sum(measure), None


def _renamed(piece: Piece, names: Mapping[str, str]) -> Piece:
    """A metric's piece under names that no piece of the step has."""
    args = [arg.model_copy(update={"ref": names.get(arg.ref or "", arg.ref)}) for arg in piece.args]
    changes: dict[str, object] = {"args": args}
    if isinstance(piece, Condition):
        changes |= {"ref": names.get(piece.ref, piece.ref), "any": piece.any and f"metric {piece.any}"}
    else:
        changes["name"] = names[piece.name]
    if isinstance(piece, Measure):
        changes["where"] = [_renamed(each, names) for each in piece.where]
    return piece.model_copy(update=changes)
