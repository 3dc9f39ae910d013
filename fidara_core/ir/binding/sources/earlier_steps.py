"""How a step reads an earlier step. This is the binder's one recursion.

An earlier step is bound by the code in `steps/`, which comes later in the order. So that code passes itself in as
`Environment.bind`, and what it gives back is seen here only as an `EarlierStep`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from fidara_core.catalogue.model import ForeignKey
from fidara_core.ir.binding.model.grains import Grain
from fidara_core.ir.binding.model.state import Binder, Shift, StepUse, TableUse
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.model.words import Reading
from fidara_core.ir.binding.sources.tables import Link, Source
from fidara_core.ir.lookup import spelt
from fidara_core.ir.plan import Expression, Step
from fidara_core.ir.relations import Relation


class EarlierStep(Protocol):
    """A bound step, as a later step sees it. `BoundStep` implements it; see `StepBody` for each member."""

    step: Step
    grain: Grain
    columns: dict[str, Value]
    refs: dict[str, str]
    one_row: bool
    grouped: bool
    drops_rows: bool
    has_every_group: bool

    @property
    def rows(self) -> StepUse: ...

    def inner_grains(self) -> list[Grain]: ...

    def project(self, value: Value) -> Value: ...

    def can_project(self, name: str) -> bool: ...

    def project_more(self, wanted: str | Expression) -> Value: ...

    def relation(self) -> Relation: ...


@dataclass(frozen=True)
class Environment:
    """The surroundings in which one step is bound.

    `earlier` are the steps that it may read. `bind` binds one of them, for a period and for a reader. `shift` is the
    period that this step is bound for, and `reader` is the later step that is reading it.
    """

    binder: Binder
    earlier: dict[str, Step]
    bind: Callable[[Step, Shift | None, StepUse | None], EarlierStep]
    shift: Shift | None = None
    reader: StepUse | None = None


class StepSource(Source):
    """An earlier step, read as if it were a table."""

    def __init__(self, rows: StepUse, step: EarlierStep, alias: str) -> None:
        super().__init__(rows, alias)
        self.step, self.grain = step, step.grain
        self.grain.name = alias

    @property
    def reading(self) -> Reading:
        return self.rows.binder.readings[self.step.step.name]

    @property
    def spoken(self) -> str:
        return self.reading.rows

    def names(self) -> Sequence[str]:
        return list(self.step.columns)

    def find(self, name: str) -> str | None:
        return spelt(self.step.columns, name) or (name if self.step.can_project(name) else None)

    def value(self, name: str) -> Value:
        value = self.step.columns.get(name) or self.step.project_more(name)
        if self.grain.optional and not self.step.has_every_group:
            value = replace(value, measure=value.measure._replace(zero_if_empty=False))
        return self.dated(value) if value.expr.type.temporal else value

    def own_grains(self) -> list[Grain]:
        return [self.grain, *self.step.inner_grains()]

    def _by_origin(self) -> dict[TableUse, dict[str, Value]]:
        found: dict[TableUse, dict[str, Value]] = {}
        for value in self.step.columns.values():
            if value.origin:
                found.setdefault(value.origin.source, {})[value.origin.column.name] = value
        return found

    def links(self) -> list[Link]:
        """A step's columns keep their foreign keys, and a table's own key leads back to that table."""
        links = []
        for source, values in self._by_origin().items():
            own = source.table.primary_key
            for key in (*source.table.foreign_keys, *[ForeignKey(own, source.table.name, own)] * bool(own)):
                if all(name in values for name in key.columns):
                    links.append(Link(key, tuple(values[name] for name in key.columns)))
        return links

    def target(self, key: ForeignKey) -> tuple[Value, ...] | None:
        for source, values in self._by_origin().items():
            if source.table.name == key.table and all(name in values for name in key.references):
                return tuple(values[name] for name in key.references)
        return None

    def own_relation(self) -> Relation:
        return self.step.relation()
