"""A block's sources as a step's joins, with each test where the validator can learn most from it."""

from dataclasses import replace

from fidara_core.catalogue.sql import MIRRORED, Term, cannot, constant
from fidara_core.ir import Join, On
from fidara_tools.from_sql.block import Block, Source
from fidara_tools.from_sql.writer import StepWriter


def write_joins(writer: StepWriter, block: Block) -> tuple[Source, list[Term]]:
    """Gives the source that the step reads first, and the tests that are left for its `where`."""
    first, *pending = block.sources
    where = list(block.where)
    # Short of a full join, an inner join's tests mean the same in WHERE, and inner joins go in any order.
    free = all(source.kind != "full" for source in pending)
    if free:
        where = [term for source in pending if source.kind == "inner" for term in source.on] + where
    seen = {first.alias}
    while pending:
        source = _next(pending, seen, where) if free else pending[0]
        pending.remove(source)
        if free and source.kind == "inner":
            source = replace(source, on=[term for term in where if _equates(term, seen, source.alias)])
            where = [term for term in where if term not in source.on]
        _write_join(writer, source, seen)
        seen.add(source.alias)
    return first, [term for term in where if not _write_has(writer, term)]


def _next(pending: list[Source], seen: set[str], where: list[Term]) -> Source:
    for source in pending:
        if source.kind != "inner":
            break
        if any(_equates(term, seen, source.alias) for term in where):
            return source
    return pending[0]


def _equates(term: Term, seen: set[str], alias: str) -> bool:
    return term.is_call("eq") and _across(term, seen, alias) is not None


def _across(term: Term, seen: set[str], alias: str) -> tuple[Term, str, Term] | None:
    """A comparison of the tables so far with the new one, turned so that the new one is on its right."""
    if term.is_call(*MIRRORED) and not term.has("lookup", "match"):
        left, right = term.args
        for ours, op, theirs in ((left, term.name, right), (right, MIRRORED[term.name], left)):
            if ours.sources and ours.sources <= seen and theirs.sources == {alias}:
                return ours, op, theirs
    return None


def _write_join(writer: StepWriter, source: Source, seen: set[str]) -> None:
    lookups = (part for term in source.on for part in term.walk() if part.kind in ("lookup", "match"))
    if any(source.alias in part.sources for part in lookups):
        raise cannot("a subquery in an outer join's ON that uses both sides of the join")
    pairs = {term: pair for term in source.on if (pair := _across(term, seen, source.alias))}
    kind = "cross" if source.kind == "inner" and not source.on else source.kind
    # With no `on`, a join would follow the declared key.
    compared = list(pairs.values()) or ([] if kind == "cross" else [(constant(1), "eq", constant(1))])
    on = [
        On.model_validate({"left": writer.ref(a), "op": op, "right": writer.ref(b)}) for a, op, b in compared
    ]
    where = writer.conditions(term for term in source.on if term not in pairs)
    name = writer.tables[source.alias]
    renamed = None if name == source.name else name
    join = {"table": source.name, "as": renamed, "kind": kind, "on": on, "where": where}
    writer.joins.append(Join.model_validate(join))


def _write_has(writer: StepWriter, term: Term) -> bool:
    match = term.args[0] if term.is_call("not") else term
    if match.kind == "match":
        writer.join_step(match, "has" if match is term else "has_no")
    return match.kind == "match"
