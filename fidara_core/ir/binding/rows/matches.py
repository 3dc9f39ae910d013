"""Which columns a join compares: those of the declared keys, or those that it names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fidara_core.catalogue.nodes import MIRRORED
from fidara_core.errors import PlanError
from fidara_core.ir.binding.model.namesakes import keys_of_names
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.rows.rows import Rows
from fidara_core.ir.binding.sources.paths import Path, competing, paths_up, shortest, tables_of
from fidara_core.ir.binding.sources.tables import Source
from fidara_core.ir.plan import Join, On


@dataclass(frozen=True)
class Pair:
    """One comparison of a join, with the newly joined side on the right."""

    left: Value
    op: str
    right: Value
    declared: bool = False


@dataclass(frozen=True)
class Match:
    """The comparisons that join a new source to the rows so far.

    `path` is the chain of declared keys that they follow, if any. `up` is that path if it leads to a parent.
    """

    pairs: list[Pair]
    path: Path | None = None
    up: Path | None = None

    @property
    def equalities(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.op == "eq"]


def find_match(rows: Rows, join: Join, before: list[Source], source: Source) -> Match:
    if join.on or join.kind == "cross":
        return _named_match(rows, join, source)
    return _declared_match(join, before, source)


def _declared_match(join: Join, before: list[Source], source: Source) -> Match:
    up = [
        path
        for old in before
        for table in tables_of(source)
        for path in paths_up(old, table)
        if source.target(path.keys[-1])
    ]
    down = [
        (path, old)
        for old in before
        for table in tables_of(old)
        for path in paths_up(source, table)
        if old.target(path.keys[-1])
    ]
    paths = [*up, *(path for path, _ in down)]
    if join.via:
        paths = [path for path in paths if path.uses(join.via)]
    paths = shortest(paths)
    # A table that refers to itself is joined to its parent row, and a shared key joins the same either way.
    if len(paths) == 2 and paths[0] in up and paths[1] not in up and paths[0].keys == paths[1].keys:
        paths = paths[:1]
    if len(paths) > 1:
        raise competing(source.alias, paths)
    if not paths:
        via = f" through {join.via!r}" if join.via else ""
        raise PlanError(
            f"No declared key leads{via} between {source.alias} and {' or '.join(old.alias for old in before)}. "
            "Join the table between them first, or name the columns with `on`."
        )
    path, (_, link) = paths[0], paths[0].last_link()
    old = next((old for candidate, old in down if candidate is path), None)
    if old is None:
        return Match(_pairs(link.values, source.target(link.key) or ()), path, path)
    return Match(_pairs(old.target(link.key) or (), link.values), path)


def _pairs(left: Sequence[Value], right: Sequence[Value]) -> list[Pair]:
    return [Pair(one, "eq", other, declared=True) for one, other in zip(left, right, strict=True)]


def _named_match(rows: Rows, join: Join, source: Source) -> Match:
    pairs = [_pair(rows, on, source) for on in join.on]
    own = set(source.grains())
    if pairs and all(pair.left.grains and pair.left.grains | pair.right.grains <= own for pair in pairs):
        raise PlanError(
            f"The `on` of the join to {source.alias} reaches none of the tables before it, so every row would "
            "meet every other. Join the tables between them first."
        )
    pairs += [] if rows.context.verbatim else _keys_of_joined_names(rows, pairs)
    joined = {(pair.left.expr, pair.right.expr) for pair in pairs if pair.op == "eq"}
    path = up = None
    for old in rows.sources.values():
        for child, parent in ((old, source), (source, old)) if old is not source else ():
            for link in child.links():
                target = parent.target(link.key) or ()
                sides = (link.values, target) if child is old else (target, link.values)
                wanted = {(left.expr, right.expr) for left, right in zip(*sides, strict=False)}
                if wanted and wanted <= joined:
                    pairs = [
                        replace(p, declared=p.declared or (p.left.expr, p.right.expr) in wanted)
                        for p in pairs
                    ]
                    if len(wanted) == len(pairs):
                        path = Path(child, link, ())
                        up = path if child is old else up
    if not rows.context.verbatim:
        for pair in pairs:
            _refuse_contradiction(pair)
    return Match(pairs, path, up)


def _keys_of_joined_names(rows: Rows, pairs: Sequence[Pair]) -> list[Pair]:
    """Where two steps are joined on a record's name, joins them on its key too, so that namesakes do not cross."""
    names = [
        pair
        for pair in pairs
        if pair.op == "eq"
        and pair.left.origin
        and pair.right.origin
        and pair.left.origin.name == pair.right.origin.name
    ]
    sides = [pair.left for pair in names], [pair.right for pair in names]
    if any(side.origin and side.origin.source.rows is rows for side in (*sides[0], *sides[1])):
        return []
    left, right = (keys_of_names(rows.binder.catalogue, side, rows.columns_of_steps) for side in sides)
    return [Pair(a, "eq", b) for a, b in zip(left, right, strict=True)] if len(left) == len(right) else []


def _pair(rows: Rows, on: On, source: Source) -> Pair:
    left = rows.resolver_from(rows.first).value(on.left).actual()
    right = rows.resolver_from(source).value(on.right).actual()
    new = set(source.grains())
    if left.grains & new and not right.grains & new:
        return Pair(right, MIRRORED[on.op], left)
    return Pair(left, on.op, right)


def _refuse_contradiction(pair: Pair) -> None:
    """Two columns that are both keys must be keys of the same table."""
    if pair.op != "eq" or pair.declared:
        return
    left, right = (_stands_for(value) for value in (pair.left, pair.right))
    if left and right and not left & right and pair.left.origin and pair.right.origin:
        tables = pair.left.origin.source.table, pair.right.origin.source.table
        if any(
            key.table == other.name for table, other in (tables, tables[::-1]) for key in table.foreign_keys
        ) or (len(left) + len(right) > 2):
            one, other = (".".join(origin.name) for origin in (pair.left.origin, pair.right.origin))
            raise PlanError(
                f"Joining {one} to {other} contradicts the declared keys. Leave `on` out to follow them."
            )


def _stands_for(value: Value) -> set[tuple[str, str]]:
    """For a key column: itself and the column that it refers to. For any other, nothing."""
    if value.origin is None:
        return set()
    table, name = value.origin.source.table, value.origin.column.name
    targets = {
        (key.table, key.references[key.columns.index(name)])
        for key in table.foreign_keys
        if name in key.columns
    }
    return targets | {value.origin.name} if targets or table.primary_key == (name,) else set()
