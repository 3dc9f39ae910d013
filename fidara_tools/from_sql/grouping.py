"""GROUP BY: which columns a grouped query may use, and ROLLUP, CUBE and GROUPING SETS."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import combinations, product

from sqlglot import exp

from fidara_core import PlanError
from fidara_core.catalogue.sql import (
    FALSE,
    NULL,
    TRUE,
    Output,
    Term,
    all_of,
    cannot,
    constant,
    number_behind,
    only_if,
)
from fidara_tools.from_sql.block import Block, SortKey
from fidara_tools.from_sql.dialects import LooselyTyped, SQLite
from fidara_tools.from_sql.scope import Reader
from fidara_tools.from_sql.steps import Steps

MAX_GROUPING_SETS = 16

Sets = list[list[Term]]


def grouping_sets(group: exp.Group, keys: Callable[[exp.Expr], list[Term]]) -> Sets:
    """Each list of keys that the clause groups by. A plain GROUP BY has one."""

    def expanded(node: exp.Expr, members: list[exp.Expr]) -> Sets:
        if isinstance(node, exp.GroupingSets):
            return [found for member in members for found in expanded(member, member.expressions)]
        if not isinstance(node, exp.Rollup | exp.Cube):
            return [keys(node)]
        parts = [keys(member) for member in members]
        sizes = range(len(parts), -1, -1)
        _limit(2 ** len(parts) if isinstance(node, exp.Cube) else len(sizes))
        if isinstance(node, exp.Rollup):
            return [[key for part in parts[:size] for key in part] for size in sizes]
        return [
            [key for part in some for key in part] for size in sizes for some in combinations(parts, size)
        ]

    extras = [node for name in ("rollup", "cube", "grouping_sets") for node in group.args.get(name) or ()]
    if extras and not extras[0].expressions:  # WITH ROLLUP
        return expanded(extras[0], group.expressions)
    sets: Sets = [[]]
    for node in [*group.expressions, *extras]:
        sets = [left + right for left, right in product(sets, expanded(node, node.expressions))]
        _limit(len(sets))
    return sets


def _limit(count: int) -> None:
    if count > MAX_GROUPING_SETS:
        raise cannot(f"more than {MAX_GROUPING_SETS} grouping sets")


def settle_groups(reader: Reader, block: Block, sets: Sets | None) -> Block:
    early = [
        *block.where,
        *(t for s in block.sources for t in s.on),
        *(k for keys in sets or () for k in keys),
    ]
    if any(term.has("aggregate", "window") for term in early):
        raise PlanError("An aggregate or a window function cannot stand in WHERE, ON or GROUP BY.")
    if sets is None and not any(term.has("aggregate") for term in block.late_terms()):
        block.where, block.having = block.where + block.having, []
        return block
    sets = sets or [[]]
    block.group = list(dict.fromkeys(key for keys in sets for key in keys))
    if len(sets) > 1:
        return _union_of_sets(reader.steps, block, sets)
    block = block.rewritten(lambda term: constant(0) if _is_grouping_flag(term) else None)
    block.group = [*(block.group or ()), *_implied(block)]
    fixed = _determined(block) if block.group else set()
    if isinstance(reader.dialect, LooselyTyped):
        block.order = [SortKey(_lowest_of(block, term, fixed), desc) for term, desc in block.order]
    loose = _loose(block, block.late_terms())
    # Grouping by a column that has one value in each group changes nothing.
    block.group = [*(block.group or ()), *(found for found in loose if found in fixed)]
    if unsettled := [found for found in loose if found not in fixed]:
        extremes = {
            t
            for term in block.late_terms()
            for t in term.walk()
            if t.kind == "aggregate" and t.name in ("min", "max")
        }
        if (
            not isinstance(reader.dialect, SQLite)
            or len(extremes) != 1
            or block.outer_columns(*block.terms())
        ):
            raise _several_values(unsettled[0])
        return _from_extreme_row(reader.steps, block, extremes.pop(), unsettled)
    return block


def _implied(block: Block) -> list[Term]:
    """Uses of a key that no longer hold it, once they are bound. The key still decides their value."""
    keys = block.group or []
    numbers = [number_behind(key) for key in keys]
    truths = [
        part
        for key in keys
        if key.is_call("case") and key.args[1::2] == (TRUE, FALSE)
        for part in key.args[::2]
    ]
    folded = [key.args[0] for key in keys if key.is_call("lower", "upper")]

    def decided(term: Term) -> bool:
        blind_to_case = term.is_call("like", "not_null") and all(arg.kind == "value" for arg in term.args[1:])
        return term in (*numbers, *truths) or (blind_to_case and term.args[0] in folded)

    return list(
        dict.fromkeys(t for term in block.late_terms() for t in term.walk() if decided(t) and t not in keys)
    )


def _several_values(found: Term) -> PlanError:
    return PlanError(
        f"The column `{found.source}.{found.name}` can have several values in one group. "
        "Add it to GROUP BY, or put it in an aggregate."
    )


def _loose(block: Block, terms: Iterable[Term]) -> list[Term]:
    """The columns used outside any aggregate or group key."""
    found = []
    for term in terms:
        if term.kind != "aggregate" and term not in (block.group or ()) and not block.is_outer(term):
            found += [term] if term.kind == "column" else _loose(block, term.parts)
    return list(dict.fromkeys(found))


def _lowest_of(block: Block, key: Term, fixed: set[Term]) -> Term:
    """SQLite and MySQL sort groups by any one value of a column that is only in ORDER BY."""
    unsettled = set(_loose(block, [key])) - fixed - set(_loose(block, (term for _, term in block.outputs)))
    return _per_group(
        block, key, {found: Term("aggregate", found.type, "min", (found,)) for found in unsettled}
    )


def _per_group(block: Block, term: Term, changes: dict[Term, Term]) -> Term:
    return term.rewritten(
        lambda t: t if t.kind == "aggregate" or t in (block.group or ()) else changes.get(t)
    )


def _from_extreme_row(steps: Steps, block: Block, extreme: Term, columns: list[Term]) -> Block:
    """In SQLite, a bare column beside one MIN or MAX comes from the row that has that value."""
    first = Term(
        "window",
        None,
        "first_value",
        within=tuple(block.group or ()),
        order=(only_if(all_of(*extreme.where), extreme.args[0]), *columns),
        descending=(extreme.name == "max", *(False for _ in columns)),
    )
    picked = {found: replace(first, type=found.type, args=(found,)) for found in columns}
    rest = replace(block, sources=[], where=[])
    needed = [
        *dict.fromkeys(t for term in rest.terms() for t in term.walk() if t.kind == "column"),
        *picked.values(),
    ]
    above = steps.above(Block(block.sources, [Output(t.name, t) for t in needed], block.where), "rows")
    moved = dict(zip(needed, (term for _, term in above.outputs), strict=True))
    lowest = {
        moved[found]: Term("aggregate", found.type, "min", (moved[picked[found]],)) for found in columns
    }
    rest = replace(rest.rewritten(moved.get), sources=above.sources)
    return rest.rewritten(lambda term: _per_group(rest, term, lowest))


def _determined(block: Block) -> set[Term]:
    """The columns that the group keys decide, through unique keys and equalities."""
    columns = {part for term in block.terms() for part in term.walk() if part.kind == "column"}
    known = set(block.group or ()) | {found for found in columns if block.is_outer(found)}
    full = any(source.kind == "full" for source in block.sources)
    rules: list[tuple[set[Term], Term]] = []
    for source in [None, *([] if full else block.sources)]:
        tests = source.on if source else block.where
        for left, right in (test.args for test in tests if test.is_call("eq")):
            for given, decided in ((left, right), (right, left)):
                needs = {part for part in given.walk() if part.kind == "column"}
                if source and source.kind == "left":
                    # Whether there is a match at all rests on every column of the other side.
                    needs |= {
                        c for test in tests for c in columns & set(test.walk()) if c.source != source.alias
                    }
                    if decided.source != source.alias:
                        continue
                rules.append((needs, decided))
    for source in block.sources:
        own = {found for found in columns if found.source == source.alias}
        if source.key is not None and len(key := {c for c in own if c.name in source.key}) == len(source.key):
            rules += [(key, found) for found in own]
    while found_now := {decided for needs, decided in rules if needs <= known} - known:
        known |= found_now
    return known


def _is_grouping_flag(term: Term) -> bool:
    return term.kind == "aggregate" and term.name == "grouping"


def _union_of_sets(steps: Steps, block: Block, sets: Sets) -> Block:
    keys = block.group or []
    if loose := _loose(block, block.late_terms()):
        raise _several_values(loose[0])
    aggregates = [part for term in block.late_terms() for part in term.walk() if part.kind == "aggregate"]
    needed = [*keys, *dict.fromkeys(aggregates)]
    names = {term: name for name, term in block.outputs}

    def level(grouped: list[Term]) -> Block:
        def cell(term: Term) -> Term:
            if _is_grouping_flag(term):
                return constant(sum((arg not in grouped) << i for i, arg in enumerate(reversed(term.args))))
            return replace(NULL, type=term.type) if term in keys and term not in grouped else term

        outputs = [Output(names.get(term, term.name), cell(term)) for term in needed]
        return Block(block.sources, outputs, block.where, list(dict.fromkeys(grouped)))

    levels = level(sets[0])
    levels.combine = [("union_all", level(grouped)) for grouped in sets[1:]]
    above = steps.above(levels, "levels")
    moved = dict(zip(needed, (term for _, term in above.outputs), strict=True))
    rest = replace(block, sources=[], where=[], group=None).rewritten(moved.get)
    return replace(rest, sources=above.sources, where=rest.having, having=[])
