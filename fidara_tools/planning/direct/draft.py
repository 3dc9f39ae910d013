"""One step of a plan while it is being written."""

import re
from itertools import count

from fidara_core.ir import Arg, Condition, Expression, Join, Measure, On, Order, Step, parent_path
from fidara_tools.planning.direct.meanings import Field, Meanings
from fidara_tools.planning.direct.routes import Link, Route
from fidara_tools.planning.direct.syntax import Unreadable

DEFAULT_TOP = 10


def _unlike(wanted: str, taken: set[str]) -> str:
    names = (wanted if number == 1 else f"{wanted}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


class Draft:
    """`earlier` holds the steps that this one reads, and is shared by all drafts of one plan."""

    def __init__(self, meanings: Meanings, table: str, earlier: list[Step] | None = None) -> None:
        self.meanings, self.root = meanings, Field((), table)
        self.earlier = [] if earlier is None else earlier
        self.routes: dict[str, Route] = {table: ()}
        self.required: set[str] = set()
        self.filtering: list[Join] = []
        self.derive: list[Expression] = []
        self.where: list[Condition] = []
        self.group: list[str] = []
        # The groups within each of which the rows are ranked.
        self.within: list[str] = []
        self.measures: list[Measure] = []
        self.select: list[str] = []
        self.order: list[Order] = []
        self.distinct = False
        self.fill: str | None = None
        self.limit: int | None = None
        # Whether rows are picked by what their lines hold, as orders are by a product.
        self.by_its_lines = False
        self._choices = 0

    def refs(self, field: Field, *, required: bool = False) -> list[str]:
        """Join what leads to a field. `required` drops the rows that do not reach it."""
        for length, link in enumerate(field.route, 1):
            # A table in two roles would need two names, which is more than the grammar can keep apart.
            if self.routes.setdefault(link.target, field.route[:length]) != field.route[:length]:
                raise Unreadable
            if required:
                self.required.add(link.target)
        return field.refs

    def ref(self, field: Field) -> str:
        if len(field.columns) != 1:
            raise Unreadable
        return self.refs(field)[0]

    def fresh(self, wanted: str) -> str:
        """A name for a measure or an expression that hides no column or table."""
        tables = self.meanings.catalogue.tables
        taken = {each.name for each in self.derive} | {each.name for each in self.measures}
        taken |= {
            name.casefold()
            for table in self.routes
            for name in (table, *tables[table].columns, *tables[table].filters)
        }
        return _unlike(wanted, taken)

    def derived(self, wanted: str, fn: str, *refs: str, **more: object) -> str:
        name = self.fresh(wanted)
        if name != wanted and fn.startswith("start_of_"):  # Or else the heading would be "Month 2".
            more = {"label": wanted.replace("_", " ").capitalize(), **more}
        args = [Arg(ref=ref) for ref in refs]
        self.derive.append(Expression.model_validate({"name": name, "fn": fn, "args": args} | more))
        return name

    def any_of(self, conditions: list[Condition]) -> list[Condition]:
        if len(conditions) == 1:
            return conditions
        self._choices += 1
        return [each.model_copy(update={"any": f"either_{self._choices}"}) for each in conditions]

    def keep(self, wanted: str) -> str:
        """End this draft as an earlier step, and give that step's name."""
        taken = {step.name for step in self.earlier} | {*map(str.casefold, self.meanings.catalogue.tables)}
        name = _unlike("_".join(re.findall(r"\w+", wanted.lower()))[:60], taken)
        self.earlier.append(self.step(name))
        return name

    def step(self, name: str) -> Step:
        return Step(
            name=name,
            from_=self.root.table,
            join=[*self._joins(), *self.filtering],
            derive=self.derive,
            where=self.where,
            group=list(dict.fromkeys(self.group)),
            measures=self.measures,
            select=list(dict.fromkeys(self.select)),
            distinct=self.distinct,
            order=self.order,
            limit=self.limit,
            fill=self.fill,
        )

    def _joins(self) -> list[Join]:
        """None where the plan's own rule, that a parent needs no join, takes the same routes."""
        catalogue, joined = self.meanings.catalogue, [route for route in self.routes.values() if route]
        if not self.required and all(
            all(link.up for link in route)
            and parent_path(catalogue, self.root.table, route[-1].target) == tuple(link.key for link in route)
            for route in joined
        ):
            return []
        return [
            Join(
                table=route[-1].target,
                kind="inner" if route[-1].target in self.required else "left",
                on=self.pairs(route[-1]),
            )
            for route in joined
        ]

    def pairs(self, link: Link) -> list[On]:
        """A link's columns, or none where no other key could be meant."""
        tables = self.meanings.catalogue.tables
        others = [table for table in self.routes if table != link.target]
        keys = [key for key in tables[link.target].foreign_keys if key.table in others]
        keys += [key for table in others for key in tables[table].foreign_keys if key.table == link.target]
        if len(keys) == 1:
            return []
        sides = [
            (f"{link.child}.{column}", f"{link.key.table}.{target}")
            for column, target in zip(link.key.columns, link.key.references, strict=True)
        ]
        return [On(left=side[not link.up], right=side[link.up]) for side in sides]
