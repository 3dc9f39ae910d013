"""Grains: which table's rows a value belongs to, and whether the joins repeat those rows."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field

from fidara_core.catalogue.model import Table
from fidara_core.ir.expressions import Expr, Field


@dataclass(eq=False)
class Grain:
    """The rows of one table or step, as they appear among a step's joined rows.

    `present` is null where an outer join found no row, which only an `optional` grain allows. `identity` tells one
    row from another. Each of `keys` is a unique key. Each of `determinants` is a set of other grains whose rows
    together pick one row of this, as an order line picks its order. `joined_on` are the values that it was looked up
    by.
    """

    name: str
    present: Field
    identity: tuple[Field, ...]
    table: Table | None = None
    keys: list[frozenset[Expr]] = field(default_factory=list)
    determinants: list[frozenset["Grain"]] = field(default_factory=list)
    optional: bool = False
    joined_on: set[Expr] = field(default_factory=set)
    # Joined as the "latest" on or before a date, so each row is meant to have a match.
    latest: bool = False


def determined_by(by: Iterable[Grain], among: Iterable[Grain]) -> set[Grain]:
    """The grains that have one row at most for each row of `by`."""
    known, rest = set(by), list(among)
    while found := [grain for grain in rest if any(needs <= known for needs in grain.determinants)]:
        known.update(found)
        rest = [grain for grain in rest if grain not in known]
    return known


def repeated(by: Iterable[Grain], among: Sequence[Grain]) -> bool:
    """Whether the joins among these grains can give one row of `by` more than once."""
    return not determined_by(by, among).issuperset(among)


def keyed_by(exprs: Set[Expr], among: Sequence[Grain]) -> list[Grain]:
    """The grains that have a unique key made only of these expressions."""
    return [grain for grain in among if any(key <= exprs for key in grain.keys)]
