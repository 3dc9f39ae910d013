"""Spells out the joins that follow a likely key. The core follows declared keys only."""

from dataclasses import dataclass

from fidara_core.catalogue import Catalogue, ForeignKey
from fidara_core.ir import Arg, Expression, Join, On, Plan, Step, parent_path
from fidara_tools.planning.likely_keys import likely_keys, with_likely_keys
from fidara_tools.planning.references import refs_in


@dataclass(frozen=True)
class Link:
    """A likely key of the table `child`."""

    child: str
    key: ForeignKey

    def __str__(self) -> str:
        return f"{self.child}.{self.key.columns[0]}"

    @property
    def target(self) -> str:
        return f"{self.key.table}.{self.key.references[0]}"


def with_likely_joins(steps: list[Step], catalogue: Catalogue) -> tuple[list[Step], list[Link]]:
    """The steps with an `on` for each likely key that they follow, and those keys."""
    joiner = _Joiner(catalogue, steps)
    return [joiner.spelt_out(step) for step in steps], list(dict.fromkeys(joiner.followed))


def probe(link: Link, catalogue: Catalogue) -> Plan:
    """A plan that gives a row if the link holds for any. A column called `country` may hold names, not ids."""
    join = Join(table=link.key.table, kind="has", on=[On(left=str(link), right=link.target)])
    step = Step(name="linked", from_=link.child, join=[join], select=[str(link)], limit=1)
    return Plan(steps=[_Joiner(catalogue, []).with_like_types(step)])


class _Joiner:
    def __init__(self, catalogue: Catalogue, steps: list[Step]) -> None:
        self._catalogue = catalogue
        self._steps = {step.name: step for step in steps}
        self.followed: list[Link] = []

    def spelt_out(self, step: Step) -> Step:
        own = {join.table for join in step.join}
        alone = step.model_copy(update={"join": []})
        refs = [*refs_in(Plan(steps=[alone])), *(on.left for join in step.join for on in join.on)]
        parents = sorted({ref.partition(".")[0] for ref in refs} & self._catalogue.tables.keys() - own)
        links = dict.fromkeys(link for parent in parents for link in self._links(step.from_, parent))
        joins = [Join(table=link.key.table, on=[On(left=str(link), right=link.target)]) for link in links]
        for join in step.join:
            if not join.on and (down := self._links(join.table, step.from_)):
                join = join.model_copy(update={"on": [On(left=down[0].target, right=str(down[0]))]})
            elif not join.on and (up := self._links(step.from_, join.table)):
                join = join.model_copy(update={"on": [On(left=str(up[-1]), right=up[-1].target)]})
            joins.append(join)
        for on in (on for join in step.join if join.table in self._steps for on in join.on):
            child = self._source(on.right).partition(".")[0]
            self._links(child, on.left.partition(".")[0])
        return self.with_like_types(step.model_copy(update={"join": joins}))

    def with_like_types(self, step: Step) -> Step:
        """An id that is kept as text on one side is converted, on the side that the step already has."""
        derived = {each.name: each for each in step.derive}

        def alike(on: On) -> On:
            if self._is_text(on.left) == self._is_text(on.right):
                return on
            fn = "to_text" if self._is_text(on.right) else "to_number"
            name = f"{on.left.replace('.', '_')}_{fn.removeprefix('to_')}"
            derived[name] = Expression(name=name, fn=fn, args=[Arg(ref=on.left)])
            return On(left=name, right=on.right)

        joins = [join.model_copy(update={"on": [alike(on) for on in join.on]}) for join in step.join]
        return step.model_copy(update={"join": joins, "derive": list(derived.values())})

    def _links(self, child: str, parent: str) -> list[Link]:
        """The likely keys on the way up from a table, where declared keys alone do not lead there."""
        if parent_path(self._catalogue, child, parent) is not None:
            return []
        path = parent_path(with_likely_keys(self._catalogue), child, parent) or ()
        hops = map(Link, [child, *(key.table for key in path)], path)
        links = [link for link in hops if link.key in likely_keys(self._catalogue)[link.child]]
        self.followed += links
        return links

    def _source(self, ref: str) -> str:
        """The table's column behind a column of an earlier step."""
        owner, _, name = ref.partition(".")
        step = self._steps.get(owner)
        return next(each for each in step.select if each.endswith(f".{name}")) if step else ref

    def _is_text(self, ref: str) -> bool:
        table, _, name = self._source(ref).partition(".")
        return self._catalogue.tables[table].columns[name].type == "string"
