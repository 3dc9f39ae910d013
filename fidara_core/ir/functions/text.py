"""Text. Matching ignores case by listing each letter's forms, since no engine folds all scripts alike."""

from functools import partial

from fidara_core.engines.patterns import PatternPart
from fidara_core.errors import PlanError
from fidara_core.ir.expressions import BOOLEAN, DATE, INTEGER, NUMBER, TEXT, Const, Expr, Pattern, Sql, whole
from fidara_core.ir.functions.coercion import read_as, wall_clock
from fidara_core.ir.functions.logic import case, compare, negated, one_of
from fidara_core.ir.functions.numbers import add
from fidara_core.ir.functions.table import Context, Function, gives

LONGEST_PATTERN = 500
# Forms that neither upper() nor lower() of the others gives.
OTHER_FORMS = {"σ": "ς", "i": "İ", "İ": "i", "ß": "ẞ"}

MATCHES = Sql(name="matches", predicate=True)
# For a pattern that is not a plain value, so that its letters' forms cannot be listed.
MATCHES_COLUMN = {
    name: Sql(name=name, predicate=True)
    for name in ("contains", "starts_with", "ends_with", "like", "like_exact")
}
# Many engines change the case of ASCII letters only, so these are left to the local one.
LOWER, UPPER = Sql(name="lower"), Sql(name="upper")
LENGTH, TRIM = Sql("LENGTH({0})", name="length"), Sql("TRIM({0})", name="trim")
POSITION = Sql("INSTR({0:exact}, {1:exact})", name="position")
CONCAT, OR_EMPTY = Sql("({all: || })", name="concat"), Sql("COALESCE({0:mixed}, '')")
SUBSTRING, TEXT_INDEX = Sql("SUBSTR({all:, })"), Sql("CAST({0} AS INTEGER)", name="text_index")
# Some engines look at the replacement only once they find something to replace.
REPLACE = Sql("CASE WHEN {2} IS NOT NULL THEN REPLACE({0:mixed}, {1:mixed}, {2:mixed}) END")
PLAIN_TEXT, DATE_TEXT = (
    Sql("CAST({0} AS TEXT)", name="plain_text"),
    Sql("CAST({0} AS TEXT)", name="date_text"),
)
DATETIME_TEXT, FLOAT_TEXT = Sql(name="datetime_text"), Sql(name="float_text")
DECIMAL_TEXT = Sql("CAST(ROUND(CAST({0} AS NUMERIC), {0.places}) AS TEXT)", name="decimal_text")
# The text `{0}` as a number, if it fits the regular expression `{1}`.
TO_NUMBER = Sql(name="text_number")
PLAIN_NUMBER = Const("^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+) *$", TEXT)


def _forms(letter: str) -> str:
    forms = {letter, letter.lower(), letter.upper(), letter.upper().lower()}
    forms |= {OTHER_FORMS[form] for form in forms if form in OTHER_FORMS}
    return "".join(sorted(form for form in forms if len(form) == 1))


def _matching(text: Expr, parts: list[PatternPart]) -> Expr:
    if len(parts) > LONGEST_PATTERN:
        raise PlanError(f"Text to look for can have at most {LONGEST_PATTERN} characters.")
    return MATCHES(BOOLEAN, text, Pattern(tuple(parts)))


def _holds(_: Context, text: Expr, sought: Expr, *, before: bool, after: bool) -> Expr:
    if isinstance(sought, Const) and isinstance(sought.value, str):
        return _matching(text, [*[None] * before, *map(_forms, sought.value), *[None] * after])
    name = "contains" if before and after else "ends_with" if before else "starts_with"
    return MATCHES_COLUMN[name](BOOLEAN, text, sought)


contains = partial(_holds, before=True, after=True)


def _like(_: Context, text: Expr, pattern: Expr, *, fold: bool) -> Expr:
    if not isinstance(pattern, Const) or not isinstance(pattern.value, str):
        return MATCHES_COLUMN["like" if fold else "like_exact"](BOOLEAN, text, pattern)
    parts: list[PatternPart] = []
    letters = iter(pattern.value)
    for letter in letters:
        if letter in "%_":
            parts.append(None if letter == "%" else 1)
        else:
            literal = next(letters, letter) if letter == "\\" else letter
            parts.append(_forms(literal) if fold else literal)
    return _matching(text, parts)


def to_text(context: Context, value: Expr) -> Expr:
    type = value.type
    if type == TEXT:
        return value
    if isinstance(value, Const):
        return read_as(value, "string", context) if value.value is not None else Const(None, TEXT)
    if type.kind == "datetime":
        return DATETIME_TEXT(TEXT, wall_clock(context, value))
    if type.numeric and not type.exact:
        return FLOAT_TEXT(TEXT, value)
    if places := type.places:
        return DECIMAL_TEXT(TEXT, value, smallest=f"{10**-places:.{places}f}")
    return (DATE_TEXT if type == DATE else PLAIN_TEXT)(TEXT, value)


def _to_number(context: Context, value: Expr) -> Expr:
    return value if value.type.numeric else TO_NUMBER(NUMBER, to_text(context, value), PLAIN_NUMBER)


def _concat(context: Context, *values: Expr) -> Expr:
    return CONCAT(TEXT, *(OR_EMPTY(TEXT, to_text(context, value)) for value in values))


def _at_least(context: Context, value: Expr, lowest: int) -> Expr:
    if isinstance(value, Const) and isinstance(value.value, int):
        return Const(max(value.value, lowest), INTEGER)
    return case(context, compare(context, value, whole(lowest), op="lt"), whole(lowest), value)


def _substring(context: Context, text: Expr, start: Expr, *length: Expr) -> Expr:
    if any(number.type != INTEGER for number in (start, *length)):
        raise PlanError("substring takes whole numbers.")
    if not (isinstance(start, Const) and isinstance(start.value, int) and start.value > 0):
        from_end = add(context, LENGTH(INTEGER, text), start, whole(1))
        start = _at_least(
            context, case(context, compare(context, start, whole(0), op="lt"), from_end, start), 1
        )
    numbers = start, *(_at_least(context, number, 0) for number in length)
    return SUBSTRING(TEXT, text, *(TEXT_INDEX(INTEGER, number) for number in numbers))


# fmt: off
TEXTS = (
    Function("named", "test", "text text...", "is the stored name that best fits what the user typed", one_of),
    Function("not_named", "test", "text text...", "is none of those names, or has no value",
             lambda context, *args: negated(one_of(context, *args))),
    Function("contains", "test", "text text", "ignoring case", contains),
    Function("not_contains", "test", "text text", "ignoring case; true with no value",
             lambda context, *args: negated(contains(context, *args))),
    Function("starts_with", "test", "text text", "ignoring case", partial(_holds, before=False, after=True)),
    Function("ends_with", "test", "text text", "ignoring case", partial(_holds, before=True, after=False)),
    Function("like", "test", "text text", "fits a pattern, ignoring case: % is any run, _ any one, \\ escapes",
             partial(_like, fold=True)),
    Function("like_exact", "test", "text text", "as like, minding case", partial(_like, fold=False)),
    Function("concat", "scalar", "any...", "joined as text; no value counts as empty", _concat),
    Function("lower", "scalar", "text", "in lower case", gives(TEXT, LOWER)),
    Function("upper", "scalar", "text", "in upper case", gives(TEXT, UPPER)),
    Function("trim", "scalar", "text", "without spaces at its ends", gives(TEXT, TRIM)),
    Function("length", "scalar", "text", "in characters", gives(INTEGER, LENGTH)),
    Function("substring", "scalar", "text number number?", "from a place (1 is first, -1 last), so many long",
             _substring),
    Function("position", "scalar", "text text", "where the second first stands in the first, or 0",
             gives(INTEGER, POSITION)),
    Function("replace", "scalar", "text text text", "with each of the second changed to the third",
             gives(TEXT, REPLACE)),
    Function("to_text", "scalar", "any", "as text", to_text),
    Function("to_number", "scalar", "any", "text as a number; no value if it is not one", _to_number),
)
# fmt: on
