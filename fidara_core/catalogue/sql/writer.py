"""Terms written as a step's flat lists of derives, measures and conditions."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from fidara_core.catalogue.nodes import Arg, Condition, Expression, Measure, Order
from fidara_core.catalogue.sql.terms import RETYPED, SAMPLE_SIZE, Term, cannot

_INDIFFERENT_TO_REPEATS = ("min", "max", "count_distinct")


class Writer:
    """A writer of terms as a step's derives, measures and conditions.

    `tables` gives each source's name in the step.
    `rows` is the table whose rows COUNT(*) counts, or `*` for the joined rows.
    """

    def __init__(self, tables: dict[str, str], rows: str) -> None:
        self.tables, self.rows = tables, rows
        self.derive: list[Expression] = []
        self.measures: list[Measure] = []
        self.names = Namer()
        self._refs: dict[Term, str] = {}
        self._alternatives = 0

    def ref(self, term: Term) -> str:
        if term not in self._refs:
            self._refs[term] = self.write(term)
        return self._refs[term]

    def copy(self, term: Term, name: str, label: str | None) -> str:
        self.derive.append(Expression(name=name, fn="copy", args=[self._arg(term)], label=label))
        return name

    def conditions(self, tests: Iterable[Term]) -> list[Condition]:
        written = []
        for term in tests:
            if term.is_call("or"):
                self._alternatives += 1
                label = f"either_{self._alternatives}"
                written += [self._condition(option, label) for option in term.args]
            else:
                written.append(self._condition(term, None))
        return written

    def _condition(self, term: Term, label: str | None) -> Condition:
        # A test that already has a name may be a group key. After grouping, only that name can be used.
        if term.is_test and term not in self._refs:
            args = [self._arg(arg) for arg in term.args[1:]]
            return Condition(ref=self.ref(term.args[0]), op=term.name, args=args, any=label)
        return Condition(ref=self.ref(term), op="is_true", any=label)

    def _arg(self, term: Term) -> Arg:
        if term.is_call(RETYPED):
            return self._arg(term.args[0])
        if term.kind != "value":
            return Arg(ref=self.ref(term))
        if isinstance(term.value, Decimal):
            if Decimal(str(float(term.value))) == term.value:
                return Arg(value=float(term.value))
            return Arg(value=str(term.value), type="decimal")
        if isinstance(term.value, date):
            return Arg(value=str(term.value), type=term.type)
        return Arg(value=term.value, type=term.type if term.value is None else None)

    def name_for(self, term: Term) -> tuple[str, str | None]:
        """The name and the label that a term is written with."""
        return self.names.fresh(term.name or term.kind), None

    def write(self, term: Term) -> str:
        """Adds what works out a term, and gives its ref. `ref` calls this once for each term."""
        if term.kind == "column":
            if term.source not in self.tables:
                raise cannot(f"the use of an enclosing query's `{term.name}` at that place")
            return f"{self.tables[term.source]}.{term.name}"
        if term.is_call(RETYPED):
            return self.ref(term.args[0])
        name, label = self.name_for(term)
        if term.kind == "value":
            return self.copy(term, name, label)
        if term.kind == "metric":
            self.measures.append(Measure(name=name, metric=term.name, label=label))
        elif term.kind == "aggregate":
            self.measures.append(self._measure(term, name, label))
        else:
            self.derive.append(self._expression(term, name, label))
        return name

    def _expression(self, term: Term, name: str, label: str | None) -> Expression:
        return Expression(
            name=name,
            fn=term.name,
            args=[self._arg(arg) for arg in term.args],
            label=label,
            within=[self.ref(key) for key in term.within] if term.kind == "window" else None,
            order=[Order(ref=self.ref(k), desc=d) for k, d in zip(term.order, term.descending, strict=True)],
            frame=term.frame,
        )

    def _measure(self, term: Term, name: str, label: str | None) -> Measure:
        args = [self._arg(arg) for arg in term.args]
        per = self._per(term)
        if not args and self.rows != "*":
            args, per = [Arg(ref=self.rows)], None
        fn, where = "count" if term.name == SAMPLE_SIZE else term.name, self.conditions(term.where)
        return Measure(name=name, fn=fn, args=args, label=label, where=where, distinct=term.distinct, per=per)

    def _per(self, term: Term) -> str | None:
        """The measure's `per`. A sum takes each amount once despite joins, but a count counts rows as SQL does."""
        if term.distinct or term.name in _INDIFFERENT_TO_REPEATS or not term.args:
            return None
        amounts = {found.source for arg in term.args for found in arg.amounts()}
        if term.name in ("count", "list") or not amounts:
            return None if {self.tables[s] for s in term.sources} == {self.rows} else self.rows
        return self.per_amounts(term, amounts)

    def per_amounts(self, term: Term, sources: set[str]) -> str | None:
        """The `per` of an aggregate of amounts from these sources. With none, each row of theirs counts once."""
        return None


class Namer:
    """A supply of plain names that differ from each other in more than case."""

    def __init__(self, *taken: str) -> None:
        self._taken = {name.casefold() for name in taken}

    def claim(self, name: str) -> bool:
        free = name.casefold() not in self._taken
        self._taken.add(name.casefold())
        return free

    def fresh(self, wish: str) -> str:
        name = stem = re.sub(r"\W+", "_", wish).strip("_")[:48] or "value"
        number = 1
        while not self.claim(name):
            number += 1
            name = f"{stem}_{number}"
        return name
