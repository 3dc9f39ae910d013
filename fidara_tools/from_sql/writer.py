"""Terms written as a step of a statement, which may also look up the rows of earlier steps."""

from collections.abc import Collection

from fidara_core.catalogue.sql import Namer, Term, Writer
from fidara_core.ir import Arg, Expression, Join, On


class StepWriter(Writer):
    """A writer that also has joins. `derived` lists the sources that are steps rather than tables."""

    def __init__(self, tables: dict[str, str], derived: Collection[str]) -> None:
        super().__init__(tables, "*")
        self.derived = derived
        self.joins: list[Join] = []
        self.steps_read: set[str] = set()
        self._wishes: dict[Term, tuple[str, str | None]] = {}
        self._lookups: dict[tuple[str, tuple[Term, ...]], str] = {}
        self._aliases = Namer(*tables.values())

    def wish(self, term: Term, name: str, label: str | None) -> bool:
        """Give a term this name when it is written, unless it has one."""
        return self._wishes.setdefault(term, (name, label))[0] == name

    def name_for(self, term: Term) -> tuple[str, str | None]:
        return self._wishes.get(term) or super().name_for(term)

    def write(self, term: Term) -> str:
        if term.kind == "lookup":
            return f"{self._looked_up(term)}.{term.name}"
        if term.kind != "match":
            return super().write(term)
        name, label = self.name_for(term)
        key = Arg(ref=f"{self._looked_up(term)}.{term.keys[0]}")
        self.derive.append(Expression(name=name, fn="not_null", args=[key], label=label))
        return name

    def join_step(self, term: Term, kind: str) -> str:
        """Joins the step that a lookup or a match reads, and gives its name there."""
        self.steps_read.add(term.source)
        lefts = [self.ref(arg) for arg in term.args]
        alias = self._aliases.fresh(term.source)
        on = [On(left=left, right=f"{alias}.{key}") for left, key in zip(lefts, term.keys, strict=True)]
        renamed = None if alias == term.source else alias
        self.joins.append(Join.model_validate({"table": term.source, "as": renamed, "kind": kind, "on": on}))
        return alias

    def per_amounts(self, term: Term, sources: set[str]) -> str | None:
        if any(part.kind in ("lookup", "match") and part.args for arg in term.args for part in arg.walk()):
            return self.tables[min(sources)] if len(sources) == 1 else self.rows
        used = frozenset().union(*(arg.sources for arg in term.args))
        if term.name != "sum" and len(used) == 1 and min(used) in self.derived:
            # Whoever spells out a list of rows and averages it means those rows.
            return self.tables[min(used)]
        # Between them the tables make up the joined rows, even where no key says which is the finer.
        return "*" if len(used) > 1 and used == self.tables.keys() else None

    def _looked_up(self, term: Term) -> str:
        self.steps_read.add(term.source)
        if not term.args:
            return term.source
        if (term.source, term.args) not in self._lookups:
            self._lookups[term.source, term.args] = self.join_step(term, "left")
        return self._lookups[term.source, term.args]
