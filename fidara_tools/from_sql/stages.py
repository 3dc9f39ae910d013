"""Where one SELECT needs several steps: what it works out first, and what is left to do above that."""

from collections.abc import Iterator
from dataclasses import replace

from fidara_core.catalogue.sql import Output, Term, test
from fidara_tools.from_sql.block import Block, SortKey


def first_stage(block: Block) -> tuple[Block, Block] | None:
    """None if one step will do. Otherwise the rest has no source yet, and uses the first's output terms."""
    rest = replace(block, sources=[], where=[], group=None, having=[], lift=[])
    if block.group is not None and any(_needs_groups_first(block, term) for term in block.late_terms()):
        keys = set(block.group)
        needed = [found for term in block.late_terms() for found in _per_group(term, keys)]
        first = Block(block.sources, _outputs(block, [*block.group, *needed]), block.where, block.group)
        return replace(first, lift=block.lift), replace(rest, where=block.having)
    selected = [term for _, term in block.outputs]
    sorting = [key.term for key in block.order]
    if any(not term.has("window") for term in block.qualify) or any(
        map(_looks_up_window, block.late_terms())
    ):
        needed = [found for term in block.late_terms() for found in _per_row(term)]
        first = Block(block.sources, _outputs(block, needed), block.where, lift=block.lift)
        return first, replace(rest, where=block.qualify, qualify=[])
    if block.distinct and any(term not in selected for term in sorting):
        needed = [found for term in sorting for found in _per_row(term, selected)]
        first = replace(block, outputs=_outputs(block, selected + needed), order=[], limit=None, offset=0)
        return first, replace(rest, distinct=False, qualify=[])
    return None


def first_rows(keys: list[Term], order: list[SortKey], limit: int | None, offset: int) -> list[Term]:
    """Tests that do what LIMIT and OFFSET would within each partition."""
    order = order or [SortKey(key) for key in keys]
    place = Term(
        "window",
        "integer",
        "row_number",
        within=tuple(keys),
        order=tuple(key.term for key in order),
        descending=tuple(key.desc for key in order),
    )
    tests = [test("gt", place, offset)] if offset else []
    return tests if limit is None else [*tests, test("lte", place, offset + limit)]


def _needs_groups_first(block: Block, term: Term) -> bool:
    if term.kind == "aggregate" or term in (block.group or ()):
        return False
    if term.kind in ("window", "match") or (term.kind == "lookup" and term.args):
        return True
    return any(_needs_groups_first(block, part) for part in term.parts)


def _looks_up_window(term: Term) -> bool:
    return any(part.kind in ("lookup", "match") and part.has("window") for part in term.walk())


def _per_group(term: Term, keys: set[Term]) -> Iterator[Term]:
    if term.kind == "aggregate":
        yield term
    elif term not in keys:
        for part in term.parts:
            yield from _per_group(part, keys)


def _per_row(term: Term, known: list[Term] | None = None) -> Iterator[Term]:
    if term in (known or ()):
        return
    if term.kind in ("column", "window", "aggregate"):
        yield term
    else:
        for part in term.parts:
            yield from _per_row(part, known)


def _outputs(block: Block, terms: list[Term]) -> list[Output]:
    names = {term: name for name, term in reversed(block.outputs)}
    return [Output(names.get(term, term.name or "value"), term) for term in dict.fromkeys(terms)]
