"""SQL's expressions once they are bound: typed trees of the plan's own functions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple

from fidara_core.catalogue.nodes import Frame, ValueType
from fidara_core.errors import PlanError

MAX_TERM_SIZE = 5000
TEMPORAL = ("date", "datetime")

Constant = str | int | bool | Decimal | date | datetime | None
"""A Python value that can stand as a constant."""
Kind = Literal["column", "value", "call", "aggregate", "window", "lookup", "match", "metric"]


@dataclass(frozen=True)
class Term:
    """A typed expression.

    `name` is a column of `source`, or a function. `type` is None for a null that has not met a type.

    A `lookup` is a column of the step `source`, in the row whose `keys` equal `args`, and a `match` says
    whether there is such a row. An aggregate takes the rows that meet `where`. A window runs `within`
    partitions by `order`, and `descending` has a flag for each of those.
    """

    kind: Kind
    type: ValueType | None
    name: str = ""
    args: tuple["Term", ...] = ()
    source: str = ""
    value: Constant = None
    keys: tuple[str, ...] = ()
    distinct: bool = False
    where: tuple["Term", ...] = ()
    within: tuple["Term", ...] = ()
    order: tuple["Term", ...] = ()
    descending: tuple[bool, ...] = ()
    frame: Frame | None = None
    nullable: bool = field(default=True, compare=False)
    is_amount: bool = field(default=True, compare=False)
    is_test: bool = field(default=False, compare=False)
    size: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        # Aliases and three-valued logic repeat their parts, so a short text can grow very large.
        object.__setattr__(self, "size", 1 + sum(part.size for part in self.parts))
        if self.size > MAX_TERM_SIZE:
            raise PlanError(f"An expression has more than {MAX_TERM_SIZE:,} parts once it is written out.")

    @property
    def parts(self) -> tuple["Term", ...]:
        return self.args + self.where + self.within + self.order

    def walk(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def has(self, *kinds: Kind) -> bool:
        return any(term.kind in kinds for term in self.walk())

    def is_call(self, *names: str) -> bool:
        return self.kind == "call" and self.name in names

    @property
    def sources(self) -> frozenset[str]:
        return frozenset(term.source for term in self.walk() if term.kind == "column")

    def amounts(self) -> Iterator["Term"]:
        """The columns whose values a sum of this would add up, as against those that only decide what is added."""
        if self.type != "boolean" and self.is_amount:
            yield from [self] if self.kind == "column" else (c for arg in self.args for c in arg.amounts())

    def rewritten(self, change: Callable[["Term"], "Term | None"]) -> "Term":
        """This term with each outermost part replaced for which `change` gives something."""
        if (changed := change(self)) is not None:
            return changed
        args, where, within, order = (
            tuple(part.rewritten(change) for part in parts)
            for parts in (self.args, self.where, self.within, self.order)
        )
        return replace(self, args=args, where=where, within=within, order=order)


def column(source: str, name: str, kind: ValueType | None, nullable: bool = True) -> Term:
    """A reference to a column of the table or step `source`."""
    return Term("column", kind, name, source=source, nullable=nullable)


def constant(value: Constant) -> Term:
    """The term for a Python value."""
    kinds: dict[type, ValueType] = {
        str: "string",
        int: "integer",
        bool: "boolean",
        Decimal: "decimal",
        date: "date",
        datetime: "datetime",
    }
    return Term("value", kinds.get(type(value)), value=value, nullable=value is None)


def call(name: str, kind: ValueType | None, *args: Term | Constant) -> Term:
    """A call of a plan's function, whose result has the type `kind`."""
    return Term("call", kind, name, tuple(arg if isinstance(arg, Term) else constant(arg) for arg in args))


def test(name: str, *args: Term | Constant) -> Term:
    """A plan's test, which is never null."""
    return replace(call(name, "boolean", *args), nullable=False, is_test=True)


NULL = constant(None)
"""The term for null."""
TRUE = constant(True)
"""The term for true."""
FALSE = constant(False)
"""The term for false."""
TODAY = call("today", "date")
NOW = call("now", "datetime")
"""The term for the moment at which the plan runs."""
RETYPED = "retyped"
"""Not a function of plans: it marks a value that SQL gives another type, such as an integer cast to REAL."""
# Nor is this: it counts the values that an average of the same argument would take.
SAMPLE_SIZE = "sample_size"


def is_null_value(term: Term) -> bool:
    """Whether a term is the constant null."""
    return term.kind == "value" and term.value is None


def is_null(term: Term) -> Term:
    """The condition that a term is null."""
    if term.kind == "value" or not term.nullable:
        return constant(term.nullable)
    return test("is_null", term)


def not_null(term: Term) -> Term:
    """The condition that a term is not null."""
    return negation(is_null(term))


def negation(term: Term) -> Term:
    """The opposite of a condition."""
    if term.kind == "value":
        return constant(not term.value)
    if term.is_call("is_null", "not_null"):
        return test("not_null" if term.name == "is_null" else "is_null", *term.args)
    return term.args[0] if term.is_call("not") else test("not", term)


def all_of(*terms: Term) -> Term:
    """The terms joined by AND."""
    return _connected("and", terms, TRUE)


def any_of(*terms: Term) -> Term:
    """The terms joined by OR."""
    return _connected("or", terms, FALSE)


def conjuncts(term: Term) -> list[Term]:
    """The conditions that a term joins by AND."""
    return [] if term == TRUE else list(term.args) if term.is_call("and") else [term]


def _connected(name: str, terms: Iterable[Term], neutral: Term) -> Term:
    flat = [part for term in terms for part in (term.args if term.is_call(name) else [term])]
    kept = [term for term in dict.fromkeys(flat) if term != neutral]
    if negation(neutral) in kept:
        return negation(neutral)
    return test(name, *kept) if len(kept) > 1 else next(iter(kept), neutral)


class Truth(NamedTuple):
    """A test in SQL's three-valued logic, as two of the plan's. Where neither holds, it is unknown."""

    true: Term
    false: Term

    @classmethod
    def certain(cls, term: Term) -> "Truth":
        return cls(term, negation(term))

    @classmethod
    def unless_null(cls, term: Term, *args: Term) -> "Truth":
        """A test that is unknown just where one of `args` is null."""
        return cls(term, all_of(*map(not_null, args), negation(term)))

    @classmethod
    def every(cls, truths: Iterable["Truth"]) -> "Truth":
        listed = list(truths)
        return cls(all_of(*(t.true for t in listed)), any_of(*(t.false for t in listed)))

    @classmethod
    def some(cls, truths: Iterable["Truth"]) -> "Truth":
        return cls.every(truth.negated() for truth in truths).negated()

    def negated(self) -> "Truth":
        return Truth(self.false, self.true)


def cannot(what: str) -> PlanError:
    """The error to raise for SQL that no plan can express."""
    return PlanError(f"A plan cannot express {what}.")
