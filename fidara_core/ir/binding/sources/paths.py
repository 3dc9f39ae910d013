"""Finding the declared keys that lead from one source to another."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from fidara_core.catalogue.model import ForeignKey, Table
from fidara_core.catalogue.paths import parent_paths
from fidara_core.errors import PlanError
from fidara_core.ir.binding.sources.earlier_steps import StepSource
from fidara_core.ir.binding.sources.tables import Link, Source, TableSource


@dataclass(frozen=True)
class Path:
    """A chain of foreign keys from a `child` source up to an ancestor table: `first`, then the `rest`."""

    child: Source
    first: Link
    rest: tuple[ForeignKey, ...]

    @property
    def keys(self) -> tuple[ForeignKey, ...]:
        return (self.first.key, *self.rest)

    @property
    def start(self) -> Table:
        """The table that holds the first key."""
        origin = self.first.values[0].origin
        assert origin
        return origin.source.table

    def last_link(self) -> tuple[Source, Link]:
        """The source that holds the last key, once the tables on the way are looked up, and that key."""
        if not self.rest:
            return self.child, self.first
        holder = self.child.parent(self.first).ancestor(self.rest[:-1])
        return holder, holder.link(self.rest[-1])

    def uses(self, via: str) -> bool:
        names = [*self.first.key.columns, *(f"{self.child.alias}.{name}" for name in self.first.key.columns)]
        for key, holder in zip(self.rest, self.keys, strict=False):
            names += [*key.columns, *(f"{holder.table}.{name}" for name in key.columns)]
        return via.casefold() in map(str.casefold, names)

    def __str__(self) -> str:
        holders = [self.child.alias, *(key.table for key in self.keys)]
        return " then ".join(
            f"{holder}.{key.columns[0]}" for holder, key in zip(holders, self.keys, strict=False)
        )


def paths_up(child: Source, table: str) -> Iterator[Path]:
    catalogue = child.rows.binder.catalogue
    if isinstance(child, TableSource):
        # Only the keys that lead there are read, so that no other column counts as used.
        for key in child.table.foreign_keys:
            yield from (
                Path(child, child.link(key), rest) for rest in parent_paths(catalogue, key.table, table)
            )
    else:
        for link in child.links():
            yield from (Path(child, link, rest) for rest in parent_paths(catalogue, link.key.table, table))


def shortest(paths: Iterable[Path]) -> list[Path]:
    found = list(paths)
    length = min((len(path.rest) for path in found), default=0)
    return [path for path in found if len(path.rest) == length]


def reach(named: Mapping[str, Source], table: Table, home: Source | None) -> Source:
    """The source for a table that a ref names but the step does not join. It is looked up as a parent."""
    sources = list(dict.fromkeys(named.values()))
    same = [source for source in sources if isinstance(source, TableSource) and source.table is table]
    if len(same) > 1:
        raise PlanError(
            f"{table.name} is read as {' and '.join(source.alias for source in same)}. Use those names."
        )
    if same:
        return same[0]
    for starts in ([home] if home else [], sources):
        paths = shortest(path for source in starts for path in paths_up(source, table.name))
        paths = [path for path in paths if path.child.is_first] or paths
        if len(paths) > 1:
            raise competing(table.name, paths)
        if paths:
            holder, link = paths[0].last_link()
            holder.rows.binder.joins = True
            return holder.parent(link)
    raise PlanError(f"{table.name} is not a parent of {' or '.join(named)}, so it must be listed in `join`.")


def competing(name: str, paths: Iterable[Path]) -> PlanError:
    return PlanError(
        f"More than one key leads to {name}: {'; '.join(map(str, paths))}. Join it, with `via` naming one."
    )


def tables_of(source: Source) -> list[str]:
    """The tables whose rows a source's own columns can stand for."""
    if isinstance(source, TableSource):
        return [source.table.name]
    assert isinstance(source, StepSource)
    values = source.step.columns.values()
    return list(dict.fromkeys(value.origin.source.table.name for value in values if value.origin))
