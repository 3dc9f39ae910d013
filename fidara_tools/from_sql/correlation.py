"""A subquery that uses outer columns is worked out for all their values at once, to be joined on them."""

from dataclasses import replace
from datetime import date, datetime

from fidara_core.catalogue.sql import NULL, Constant, Output, Term, call, cannot, test
from fidara_tools.from_sql.block import Block, Source
from fidara_tools.from_sql.stages import first_rows
from fidara_tools.from_sql.steps import Steps

_COMPARISONS = ("eq", "lt", "lte", "gt", "gte")
_FILLERS: dict[str | None, Constant] = {
    "string": "",
    "boolean": False,
    "date": date(2000, 1, 1),
    "datetime": datetime(2000, 1, 1),
}


def decorrelated(steps: Steps, block: Block) -> tuple[Block, list[Term]]:
    """The block with keys added to its outputs, and the outer value that each must equal."""
    if not block.outer_columns(*block.terms()):
        return block, []
    if block.combine:
        raise cannot("a set operation that uses columns of an enclosing query")
    block = replace(block, sources=[replace(source) for source in block.sources], where=list(block.where))
    if all(source.kind != "full" for source in block.sources):
        for source in block.sources:
            if source.kind == "inner":
                block.where, source.on = block.where + source.on, []
    elif block.outer_columns(*(term for source in block.sources for term in source.on)):
        raise cannot("a FULL JOIN that uses columns of an enclosing query")

    equalities = {term: pair for term in block.where if (pair := _equality(block, term))}
    block.where = [term for term in block.where if term not in equalities]
    hard = {found.source for found in block.outer_columns(*block.terms())}
    block.where += [term for term, (_, outer) in equalities.items() if outer.sources & hard]
    pairs = [pair for pair in equalities.values() if not pair[1].sources & hard]
    for alias in dict.fromkeys(found.source for found in block.outer_columns(*block.terms())):
        block, more = _with_domain(steps, block, alias)
        pairs += more
    pairs = list(dict.fromkeys(pairs))
    return _partitioned(block, [inner for inner, _ in pairs]), [outer for _, outer in pairs]


def _equality(block: Block, term: Term) -> tuple[Term, Term] | None:
    """The inner and the outer side of an equality between the two."""
    for inner, outer in (term.args, term.args[::-1]) if term.is_call("eq") else ():
        only_outer = outer.sources and all(source.alias not in outer.sources for source in block.sources)
        if only_outer and inner.sources and not block.outer_columns(inner):
            return inner, outer
    return None


def _with_domain(steps: Steps, block: Block, alias: str) -> tuple[Block, list[tuple[Term, Term]]]:
    """Joins in every combination of values that an outer table's columns can have, to stand in for them."""
    columns = [found for found in block.outer_columns(*block.terms()) if found.source == alias]
    compared = {arg for term in block.where if term.is_call(*_COMPARISONS) for arg in term.args}
    # A null needs a row of its own, unless it makes the subquery empty anyway.
    with_nulls = [found for found in columns if found.nullable and found not in compared]
    origin = steps.origin(alias)
    domain = Block([origin], [Output(found.name, found) for found in columns], distinct=True)
    domain.lift = steps.optional_defaults(origin)
    if len(with_nulls) == len(columns):
        nulls = [Output(found.name, replace(NULL, type=found.type)) for found in columns]
        domain.combine = [("union", Block([], nulls))]
    relation = steps.add(domain, f"{origin.name}_values")
    source, stand_ins = relation.opened(steps.alias("", relation.step))
    moved = {old: new.term for old, new in zip(columns, stand_ins, strict=True)}
    block = block.rewritten(moved.get)
    block.sources = _joined(block.sources, source)
    pairs: list[tuple[Term, Term]] = []
    for outer, inner in moved.items():
        null_safe = zip(_null_safe(inner), _null_safe(outer), strict=True)
        pairs += null_safe if outer in with_nulls else [(inner, outer)]
    return block, pairs


def _joined(sources: list[Source], domain: Source) -> list[Source]:
    """Before any left join, whose ON may use it, but after full joins, whose lone rows need it too."""
    return (
        [*sources, domain] if any(s.kind == "full" for s in sources) else [*sources[:1], domain, *sources[1:]]
    )


def _null_safe(term: Term) -> tuple[Term, Term]:
    return test("is_null", term), call("coalesce", term.type, term, _FILLERS.get(term.type, 0))


def _partitioned(block: Block, keys: list[Term]) -> Block:
    """Whatever the block does across rows, it now does within each combination of keys."""

    def within_keys(term: Term) -> Term | None:
        return replace(term, within=(*keys, *term.within)) if term.kind == "window" else None

    block = block.rewritten(within_keys)
    if block.group is not None:
        block.group = list(dict.fromkeys([*keys, *block.group]))
    if block.is_cut:
        if block.qualify or (block.distinct and block.group is not None):
            raise cannot("a correlated subquery that has LIMIT as well as DISTINCT or QUALIFY")
        if block.distinct:
            block.group = list(dict.fromkeys([*keys, *(term for _, term in block.outputs)]))
        block.qualify = first_rows(keys, block.order, block.limit, block.offset)
    outputs = [*block.outputs, *(Output(key.name or "key", key) for key in keys)]
    return replace(block, outputs=outputs, order=[], limit=None, offset=0)
