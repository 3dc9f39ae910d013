"""One SELECT with its names bound, before it is written as a step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from fidara_core.catalogue import Table
from fidara_core.catalogue.sql import Output, Term

SetOp = Literal["union", "union_all", "intersect", "except"]


class SortKey(NamedTuple):
    """One key of an ORDER BY."""

    term: Term
    desc: bool = False


@dataclass
class Source:
    """A table or an earlier step. `key` names columns that are known to tell its rows apart."""

    alias: str
    name: str
    table: Table | None = None
    key: tuple[str, ...] | None = None
    kind: Literal["inner", "left", "full"] = "inner"
    on: list[Term] = field(default_factory=list)


@dataclass
class Block:
    """One SELECT.

    `group` is None without aggregation, and empty for one group of all rows. Lists of tests are ANDed.
    """

    sources: list[Source]
    outputs: list[Output] = field(default_factory=list)
    where: list[Term] = field(default_factory=list)
    group: list[Term] | None = None
    having: list[Term] = field(default_factory=list)
    qualify: list[Term] = field(default_factory=list)
    distinct: bool = False
    combine: list[tuple[SetOp, "Block"]] = field(default_factory=list)
    order: list[SortKey] = field(default_factory=list)
    limit: int | None = None
    offset: int = 0
    lift: list[str] = field(default_factory=list)

    @property
    def is_cut(self) -> bool:
        return self.limit is not None or self.offset > 0

    def late_terms(self) -> list[Term]:
        """What is worked out after any grouping."""
        return [*(o.term for o in self.outputs), *self.having, *self.qualify, *(k.term for k in self.order)]

    def terms(self) -> Iterator[Term]:
        yield from (term for source in self.sources for term in source.on)
        yield from (*self.where, *(self.group or ()), *self.late_terms())

    def is_outer(self, term: Term) -> bool:
        """Whether this is a column of an enclosing query."""
        return term.kind == "column" and all(term.source != source.alias for source in self.sources)

    def outer_columns(self, *terms: Term) -> list[Term]:
        return list(dict.fromkeys(part for term in terms for part in term.walk() if self.is_outer(part)))

    def rewritten(self, change: Callable[[Term], Term | None]) -> "Block":
        def each(terms: list[Term]) -> list[Term]:
            return [term.rewritten(change) for term in terms]

        return replace(
            self,
            sources=[replace(source, on=each(source.on)) for source in self.sources],
            outputs=[Output(name, term.rewritten(change)) for name, term in self.outputs],
            where=each(self.where),
            group=self.group and each(self.group),
            having=each(self.having),
            qualify=each(self.qualify),
            order=[SortKey(term.rewritten(change), desc) for term, desc in self.order],
        )
