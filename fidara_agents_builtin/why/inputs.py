"""Finds the amounts that a figure is made of, as a margin and its rate are made of revenue and cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from fidara_agents_builtin.why.figure import ONE, Terms
from fidara_agents_builtin.why.subject import Subject
from fidara_core.catalogue import Catalogue, Metric, Table
from fidara_core.ir import Expression, Measure


@dataclass(frozen=True)
class Inputs:
    """A figure as weighted sums of its table's money columns. `labels` name those sums, by column."""

    top: Terms
    bottom: Terms | None
    labels: Mapping[str, str]

    def figure(self, sums: Mapping[str, Decimal]) -> Decimal | None:
        top, bottom = (
            sum((weight * sums[name] for name, weight in terms.items()), Decimal(0))
            for terms in (self.top, self.bottom or {})
        )
        return top if self.bottom is None else top / bottom if bottom else None


class _NotLinear(Exception):
    pass


def inputs_of(subject: Subject, catalogue: Catalogue) -> Inputs | None:
    """None unless the figure adds, subtracts or divides two or more amounts of the same rows."""
    figure, reader = subject.figure, _Reader(subject.table, catalogue)
    if any(each.where != figure.measures[0].where for each in figure.measures):
        return None
    pieces: list[Measure | Expression] = [
        *figure.derive,
        *(each.model_copy(update={"where": []}) for each in figure.measures),
    ]
    try:
        top = reader.columns(figure.top, pieces)
        bottom = reader.columns(figure.bottom, pieces) if figure.bottom else None
    except _NotLinear:
        return None
    labels = {name: reader.label(name) for name in (*top, *(bottom or ()))}
    return Inputs(top, bottom, labels) if len(labels) > 1 else None


@dataclass(frozen=True)
class _Reader:
    table: Table
    catalogue: Catalogue

    def columns(self, terms: Terms, pieces: Sequence[Measure | Expression]) -> Terms:
        found: dict[str, Decimal] = {}
        for ref, weight in terms.items():
            for name, inner in self._read(ref, pieces).items():
                found[name] = found.get(name, 0) + weight * inner
        return found

    def label(self, name: str) -> str:
        """That of the metric which sums just this column, if there is one."""
        for metric in self.catalogue.metrics.values():
            try:
                if self._of_metric(metric) == {name: ONE}:
                    return metric.label
            except _NotLinear:
                continue
        return self.table.columns[name].label

    def _read(self, ref: str, pieces: Sequence[Measure | Expression]) -> Terms:
        others = [each for each in pieces if each.name != ref]
        match next((each for each in pieces if each.name == ref), None):
            case Measure(metric=str(metric), where=[]) if metric in self.catalogue.metrics:
                return self._of_metric(self.catalogue.metrics[metric])
            case Measure(fn="sum", args=[arg], where=[], distinct=False) if arg.ref:
                return self._read(arg.ref, others)
            case Expression(fn="add" | "subtract" as fn, args=[one, other]) if one.ref != other.ref:
                return self.columns(
                    {one.ref or "": ONE, other.ref or "": ONE if fn == "add" else -ONE}, others
                )
            case None:
                column = self.table.columns.get(ref.removeprefix(f"{self.table.name}."))
                if column and column.additive and (column.unit or column.unit_column):
                    return {column.name: ONE}
        raise _NotLinear

    def _of_metric(self, metric: Metric) -> Terms:
        if metric.where or metric.table != self.table.name:
            raise _NotLinear
        return self._read(metric.result, [*metric.measures, *metric.derive])
