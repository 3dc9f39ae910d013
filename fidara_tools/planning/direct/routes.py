"""The ways from one table to another along declared keys."""

from collections import defaultdict
from dataclasses import dataclass

from fidara_core.catalogue import Catalogue, ForeignKey, Table
from fidara_tools.planning.direct.syntax import Ambiguous, Unreadable
from fidara_tools.planning.direct.words import is_a, stems

MAX_HOPS = 4


@dataclass(frozen=True)
class Link:
    """One hop along `key` of `child`: up to the parent, or down from it."""

    child: str
    key: ForeignKey
    up: bool = True

    @property
    def target(self) -> str:
        return self.key.table if self.up else self.child


Route = tuple[Link, ...]


def backwards(route: Route) -> Route:
    return tuple(Link(link.child, link.key, not link.up) for link in reversed(route))


class Routes:
    def __init__(self, catalogue: Catalogue) -> None:
        self._tables = catalogue.tables
        self._ancestors: dict[str, dict[str, list[Route]]] = {}
        self._children: dict[str, list[Link]] = defaultdict(list)
        for table in self._tables.values():
            for key in table.foreign_keys:
                self._children[key.table].append(Link(table.name, key, up=False))

    def ancestors(self, table: str) -> dict[str, list[Route]]:
        """The table and all above it, each with its shortest route, or with two where they tie."""
        if table not in self._ancestors:
            found: dict[str, list[Route]] = {table: [()]}
            level = dict(found)
            for _ in range(MAX_HOPS):
                above: dict[str, list[Route]] = defaultdict(list)
                for child, routes in level.items():
                    for key in self._tables[child].foreign_keys:
                        if key.table not in found:
                            above[key.table] += [(*route, Link(child, key)) for route in routes]
                level = {name: routes[:2] for name, routes in above.items()}
                found |= level
            self._ancestors[table] = found
        return self._ancestors[table]

    def up(self, child: str, parent: str) -> Route | None:
        routes = self.ancestors(child).get(parent, [])
        # A sale's country is its customer's.
        if routes[1:] and is_a("place_column", *stems(parent)[-1:]):
            routes = [
                r for r in routes if any(is_a("party_record", *stems(k.target)[-1:]) for k in r)
            ] or routes
        if len(routes) > 1:
            raise Ambiguous
        return routes[0] if routes else None

    def between(self, start: str, end: str) -> Route:
        """Up, down, or across a table that only pairs the two."""
        up, down = self.up(start, end), self.up(end, start)
        if start == end:
            return ()
        if up and down:
            raise Ambiguous
        if route := up or (down and backwards(down)):
            return route
        across = self._across(start, end) or self._above_and_across(start, end)
        across = across or [backwards(route) for route in self._above_and_across(end, start)]
        across = across or self._by_its_lines(start, end)
        if len(across) != 1:
            raise Unreadable
        return across[0]

    def _by_its_lines(self, start: str, end: str) -> list[Route]:
        """Down to an order's lines, and up to their products' category."""
        lines = [
            link for link in self._children[start] if self.owner(link.child) == Link(link.child, link.key)
        ]
        return [(link, *up) for link in lines for up in self.ancestors(link.child).get(end, [])]

    def _sharing(self, start: str, end: str) -> list[Route]:
        """Down to each table that points to both, and up again."""
        return [
            (link, Link(link.child, key))
            for link in self._children[start]
            for key in self._tables[link.child].foreign_keys
            if key.table == end and key != link.key
        ]

    def _across(self, start: str, end: str) -> list[Route]:
        return [route for route in self._sharing(start, end) if self._pairs(route[0].child, (start, end))]

    def _pairs(self, name: str, ends: tuple[str, str]) -> bool:
        table, owner = self._tables[name], self.owner(name)
        keyed = {column for key in table.foreign_keys for column in key.columns}
        by_its_key = len(table.foreign_keys) == 2 and keyed == set(table.primary_key)
        return by_its_key or _only_pairs(table) or bool(owner and owner.target in ends)

    def _above_and_across(self, start: str, end: str) -> list[Route]:
        """An order's customer has tags. Such a detour counts only where nothing ties the two more closely."""
        if self._sharing(start, end):
            return []
        return [
            (*up, *across)
            for above, routes in self.ancestors(start).items()
            for across in self._sharing(above, end)
            if _only_pairs(self._tables[across[0].child])
            for up in routes
        ]

    def owner(self, table: str) -> Link | None:
        """The record that a table's rows are part of: declared, or plain from a name like `order_lines`."""
        child = self._tables[table]
        keys = [child.part_of] if child.part_of else []
        keys = keys or [key for key in child.foreign_keys if stems(table)[:-1] == stems(key.table)]
        return Link(table, keys[0]) if len(keys) == 1 else None


def _only_pairs(table: Table) -> bool:
    """Whether a table holds two keys, and nothing more but its own id and dates."""
    keyed = {*table.primary_key, *(column for key in table.foreign_keys for column in key.columns)}
    rest = [column for name, column in table.columns.items() if name not in keyed and not column.formula]
    return len(table.foreign_keys) == 2 and all("date" in c.type for c in rest)
