"""The steps of the plan being made, and how a block becomes one."""

import re
from dataclasses import dataclass, replace

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.catalogue.sql import FALSE, RETYPED, Namer, Output, Term, column
from fidara_core.ir import Combine, Order, Plan, Step
from fidara_tools.from_sql.block import Block, Source
from fidara_tools.from_sql.join_order import write_joins
from fidara_tools.from_sql.stages import first_stage
from fidara_tools.from_sql.writer import StepWriter

# Well past what a plan may have, since steps that turn out to be unused are dropped at the end.
MAX_DRAFT_STEPS = 100


@dataclass(frozen=True)
class Relation:
    """A step. Each of `columns` has the name that SQL knows it by, and a term that has the step's own."""

    step: str
    columns: tuple[Output, ...]
    key: tuple[str, ...] | None

    def opened(self, alias: str, optional: bool = False) -> tuple[Source, list[Output]]:
        columns = [
            Output(name, replace(term, source=alias, nullable=optional or term.nullable))
            for name, term in self.columns
        ]
        return Source(alias, self.step, key=self.key), columns


class Steps:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._steps: dict[str, tuple[Step, set[str]]] = {}
        self._names, self._aliases = Namer(*catalogue.tables), Namer()
        self._origins: dict[str, str] = {}
        self._single_rows: list[str] = []

    def alias(self, written: str, name: str) -> str:
        """A name for one use of a table or step, which no other use in the statement has."""
        alias = self._aliases.fresh(written or name)
        self._origins[alias] = name
        return alias

    def origin(self, alias: str) -> Source:
        name = self._origins[alias]
        return Source(alias, name, self._catalogue.tables.get(name))

    def optional_defaults(self, source: Source) -> list[str]:
        tables = [source.table] if source.table else []
        while tables and (key := tables[-1].part_of) and self._catalogue.tables[key.table] not in tables:
            tables.append(self._catalogue.tables[key.table])
        return [lift for table in tables for lift in table.lifts]

    def above(self, block: Block, wish: str) -> Block:
        """A block that selects everything from the step that this one becomes."""
        relation = self.add(block, wish)
        source, columns = relation.opened(self.alias("", relation.step))
        return Block([source], columns)

    def add(self, block: Block, wish: str, final: bool = False) -> Relation:
        if not block.sources:
            block = replace(block, sources=[self._single_row(block)])
        while stages := first_stage(block):
            first, rest = stages
            above = self.above(first, f"{wish}_rows" if first.group is None else f"{wish}_groups")
            moved = {old.term: new.term for old, new in zip(first.outputs, above.outputs, strict=True)}
            block = replace(rest.rewritten(moved.get), sources=above.sources)
        combine = [Combine(op=op, step=self.add(side, f"{wish}_part").step) for op, side in block.combine]
        if len(self._steps) >= MAX_DRAFT_STEPS:
            raise PlanError("The query needs more steps than a plan may have.")
        return self._written(block, self._names.fresh(wish), combine, final)

    def plan(self, block: Block) -> Plan:
        needed = {self.add(block, "result", final=True).step}
        for name, (_, reads) in reversed(self._steps.items()):
            needed |= reads if name in needed else set()
        return Plan(steps=[step for name, (step, _) in self._steps.items() if name in needed], verbatim=True)

    def _single_row(self, block: Block) -> Source:
        """What a SELECT with no FROM reads: a one-row step that it uses anyway, or else a count of nothing."""
        used = [
            part.source for term in block.terms() for part in term.walk() if part.source in self._single_rows
        ]
        if not used and not self._single_rows:
            tables = [
                name for name in [*self._origins.values(), *self._catalogue.tables] if name not in self._steps
            ]
            if not tables:
                raise PlanError("There is no table to read.")
            count = Output("none", Term("aggregate", "integer", "count"))
            self.add(Block([self.origin(self.alias("", tables[0]))], [count], [FALSE], []), "one_row")
        step = [*used, *self._single_rows][0]
        return Source(self.alias("", step), step, key=())

    def _written(self, block: Block, name: str, combine: list[Combine], final: bool) -> Relation:
        tables = self._table_names(block)
        writer = StepWriter(tables, derived=[source.alias for source in block.sources if not source.table])
        names = _output_names(writer, block.outputs, final)
        first, where = write_joins(writer, block)
        group = list(dict.fromkeys(writer.ref(key) for key in block.group or ()))
        conditions = writer.conditions([*where, *block.having, *block.qualify])
        select = [
            writer.copy(term, own, _label(own, wanted, final)) if copied else writer.ref(term)
            for (wanted, term), (own, copied) in zip(block.outputs, names, strict=True)
        ]
        order = [Order(ref=writer.ref(term), desc=desc) for term, desc in block.order if term.kind != "value"]
        if block.group == [] and not writer.measures:
            writer.ref(Term("aggregate", "integer", "count"))
        step = Step.model_validate(
            {
                "name": name,
                "from": first.name,
                "as": None if tables[first.alias] == first.name else tables[first.alias],
                "join": writer.joins,
                "derive": writer.derive,
                "where": conditions,
                "group": group,
                "measures": writer.measures,
                "select": select,
                "distinct": block.distinct,
                "combine": combine,
                "order": order,
                "limit": block.limit,
                "offset": block.offset,
                "lift": block.lift,
            }
        )
        # A subquery that is written twice, as in the select list and in GROUP BY, must be one value.
        twin = next(
            (old for old, _ in self._steps.values() if old.model_copy(update={"name": name}) == step), None
        )
        if twin and not final:
            return _relation(twin.name, block, [own for own, _ in names])
        reads = writer.steps_read | {source.name for source in block.sources} | {c.step for c in combine}
        self._steps[name] = step, reads
        if block.group == [] and not (block.having or block.qualify or block.is_cut or combine):
            self._single_rows.append(name)
        return _relation(name, block, [own for own, _ in names])

    def _table_names(self, block: Block) -> dict[str, str]:
        """A source goes by its own name, unless the step reads it twice."""
        read = [source.name for source in block.sources]
        namer = Namer(*self._catalogue.tables, *self._steps)
        return {
            source.alias: source.name if read.count(source.name) == 1 and "." not in source.name
            else namer.fresh(source.alias)
            for source in block.sources
        }  # fmt: skip


def _output_names(writer: StepWriter, outputs: list[Output], final: bool) -> list[tuple[str, bool]]:
    """Each column's name in the step, and whether it takes a copy to give it that name."""
    names = []
    for wanted, term in outputs:
        while term.is_call(RETYPED):
            term = term.args[0]
        if term.kind in ("column", "lookup"):
            keeps_name = not final or term.name.casefold() == wanted.casefold()
            copied = not (keeps_name and "." not in term.name and writer.names.claim(term.name))
            names.append((writer.names.fresh(wanted) if copied else term.name, copied))
        else:
            name = writer.names.fresh(wanted)
            names.append((name, not writer.wish(term, name, _label(name, wanted, final))))
    return names


def _label(name: str, wanted: str, final: bool) -> str | None:
    """An alias such as "Net sales (%)" cannot be a name, but it can be shown."""
    return wanted if final and name != wanted and re.search(r"\W", wanted) else None


def _relation(step: str, block: Block, names: list[str]) -> Relation:
    sides = [block, *(side for _, side in block.combine)]
    columns = []
    for place, (wanted, term) in enumerate(block.outputs):
        nullable = any(side.outputs[place].term.nullable for side in sides)
        is_amount = bool(block.combine) or term.has("aggregate", "window") or any(term.amounts())
        columns.append(
            Output(wanted, replace(column(step, names[place], term.type, nullable), is_amount=is_amount))
        )
    places = {term: name for (_, term), name in zip(block.outputs, names, strict=True)}
    key = None
    if block.group is not None and all(term in places for term in block.group):
        key = tuple(places[term] for term in block.group)
    elif block.distinct:
        key = tuple(names)
    elif len(block.sources) == 1 and (own := block.sources[0].key) is not None:
        kept = {term.name: name for term, name in places.items() if term.kind == "column"}
        key = tuple(kept[name] for name in own) if kept.keys() >= set(own) else None
    return Relation(step, tuple(columns), None if block.combine else key)
