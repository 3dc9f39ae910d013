"""Has the app's engine do in another way what it has no function for, so that no rows need be fetched for it.

A percentile is found by numbering the values. A test of text in lower or upper case becomes a pattern that lists,
for each letter, those that would turn into it.

Before:
    SELECT team WHERE UPPER(team) = 'HR'
      staff(team, salary)

After:
    SELECT team WHERE MATCHES(team, '[hH][rR]')
      staff(team, salary)
"""

from dataclasses import replace
from functools import cache, partial

from fidara_core.engines import Engine
from fidara_core.engines.patterns import PatternPart
from fidara_core.ir.expressions import (
    BOOLEAN,
    INTEGER,
    NUMBER,
    Call,
    Const,
    Expr,
    Field,
    Over,
    Pattern,
    Sort,
    Sql,
    operations,
    rewrite,
)
from fidara_core.ir.functions.aggregates import COUNT, PERCENTILE, ROW_NUMBER
from fidara_core.ir.functions.logic import FALSE, any_of
from fidara_core.ir.functions.text import LONGEST_PATTERN, LOWER, MATCHES, UPPER
from fidara_core.ir.relations import Relation, Select, with_inputs

# Of a value, its place from 0, and the place that is sought, which may lie between two.
_BELOW, _ABOVE = "MAX(CASE WHEN {1} <= {2} THEN {0} END)", "MIN(CASE WHEN {1} >= {2} THEN {0} END)"
_PAST_BELOW = "MIN(CASE WHEN {1} <= {2} THEN {2} - ({1}) END)"
_BETWEEN = Sql(f"({_BELOW} + ({_ABOVE} - {_BELOW}) * {_PAST_BELOW})", aggregate=True)
_PLACE, _SOUGHT = Sql("({0} - 1)"), Sql("((CAST({0} AS DOUBLE) - 1) * {fraction}e0)")
_LAST_CASED = 0x1E943
# Where one letter's other case is one letter, though Python gives several.
_SINGLE_CASE = {(LOWER, "İ"): "i", (UPPER, "ß"): "ẞ"}
_MOST_TEXTS = 50


def use_stand_ins(relation: Relation, engine: Engine) -> Relation:
    part = with_inputs(relation, partial(use_stand_ins, engine=engine))
    if not isinstance(part, Select):
        return part
    lacking = {sql for sql in operations(*part.expressions()) if sql.spelling(engine) is None}
    if LOWER in lacking or UPPER in lacking:
        changed = partial(rewrite, change=_as_pattern)
        joins = tuple(replace(join, on=tuple(map(changed, join.on))) for join in part.joins)
        defines = {field: changed(expr) for field, expr in part.defines.items()}
        part = replace(part, defines=defines, joins=joins, where=tuple(map(changed, part.where)))
    return _by_numbering(part) if lacking == {PERCENTILE} else part


def _by_numbering(select: Select) -> Select:
    windows: dict[Field, Expr] = {}
    defines, keys = dict(select.defines), select.group or ()
    for field, call in select.defines.items():
        if isinstance(call, Call) and call.sql is PERCENTILE:
            value, number, count = call.args[0], Field(INTEGER), Field(INTEGER)
            windows[number] = Call(ROW_NUMBER, (), INTEGER, Over(keys, (Sort(value),)))
            windows[count] = Call(COUNT, (value,), INTEGER, Over(keys))
            sought = _SOUGHT(NUMBER, count, **call.options)
            defines[field] = _BETWEEN(call.type, value, _PLACE(INTEGER, number), sought)
    return replace(select, source=Select(select.source, windows), defines=defines)


def _as_pattern(test: Expr) -> Expr | None:
    match test:
        case Call(args=(Call(args=(text,)) as cased, *others)) if cased.sql in (LOWER, UPPER):
            patterns = [_parts(other) for other in others]
        case _:
            return None
    if not (test.sql is MATCHES or test.sql.means == "in") or None in patterns or len(patterns) > _MOST_TEXTS:
        return None
    before = [[_turning_into(part, cased.sql) for part in parts or ()] for parts in patterns]
    tests = [FALSE if "" in parts else MATCHES(BOOLEAN, text, Pattern(tuple(parts))) for parts in before]
    return any_of(tests)


def _parts(sought: Expr) -> tuple[PatternPart, ...] | None:
    if (
        isinstance(sought, Const)
        and isinstance(sought.value, str)
        and 0 < len(sought.value) <= LONGEST_PATTERN
    ):
        return tuple(sought.value)
    return sought.parts if isinstance(sought, Pattern) else None


def _turning_into(part: PatternPart, case: Sql) -> PatternPart:
    if not isinstance(part, str):
        return part
    changed = "".join(_changed_into(case).get(letter, "") for letter in part)
    return changed + "".join(letter for letter in part if _in_case(case, letter) == letter)


def _in_case(case: Sql, letter: str) -> str:
    forms = (letter.lower(),) if case is LOWER else (letter.upper(), letter.title())
    return _SINGLE_CASE.get((case, letter)) or next((form for form in forms if len(form) == 1), letter)


@cache
def _changed_into(case: Sql) -> dict[str, str]:
    found: dict[str, str] = {}
    for letter in map(chr, range(_LAST_CASED + 1)):
        if letter.lower() != letter.upper() and (cased := _in_case(case, letter)) != letter:
            found[cased] = found.get(cased, "") + letter
    return found
