"""SQL's functions of numbers and text, by name. Each builds a term from its arguments' terms."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial

from fidara_core.catalogue.sql.comparisons import compare, truth_of, value_of
from fidara_core.catalogue.sql.terms import NULL, Term, Truth, call, cannot, constant, is_null_value, test
from fidara_core.catalogue.sql.types import (
    as_number,
    as_text,
    as_whole,
    first_present,
    retyped,
    strictly,
    text_of,
    unified,
    widest,
)

Scalar = Callable[..., Term]
ZERO = constant(0)


def arithmetic(name: str, *args: Term) -> Term:
    numbers = [as_number(arg) for arg in args]
    kind = widest(numbers)
    if name == "divide":
        return call("divide", "number" if kind == "number" else "decimal", *numbers)
    plain = [number.value for number in numbers if isinstance(number.value, int | Decimal)]
    if len(plain) == 2 and all(-(10**9) < value < 10**9 for value in plain):
        left, right = plain
        return constant({"add": left + right, "subtract": left - right, "multiply": left * right}[name])
    return call(name, kind, *numbers)


def negative(term: Term) -> Term:
    if isinstance(term.value, int | Decimal):
        return constant(-term.value)
    return arithmetic("subtract", ZERO, term)


def joined(pieces: list[Term], skip_nulls: bool = False) -> Term:
    texts = [as_text(piece) for piece in pieces]
    if all(text_of(text) is not None for text in texts):
        return constant("".join(str(text.value) for text in texts))
    whole = call("concat", "string", *texts)
    return whole if skip_nulls else strictly(whole, *pieces)


def choice(branches: list[tuple[Truth, Term]], otherwise: Term) -> Term:
    *values, otherwise = unified([*(value for _, value in branches), otherwise])
    args = [part for (when, _), value in zip(branches, values, strict=True) for part in (when.true, value)]
    args += [] if is_null_value(otherwise) else [otherwise]
    nullable = any(value.nullable for value in (*values, otherwise))
    return Term("call", widest([*values, otherwise]), "case", tuple(args), nullable=nullable)


def null_if(compare: Callable[[str, Term, Term], Truth], value: Term, other: Term) -> Term:
    equal = compare("eq", value, other)
    if equal.true == test("eq", value, other):
        return call("null_if", value.type, value, other)
    return choice([(equal, NULL)], value)


def _extreme(name: str) -> Scalar:
    def build(first: Term, second: Term, *more: Term) -> Term:
        values = unified([first, second, *more])
        return call(name, widest(values), *values)

    return build


def _round(value: Term, places: Term = ZERO) -> Term:
    if not isinstance(places.value, int):
        raise cannot("rounding to a number of places that is not a plain whole number")
    return call("round", "decimal", as_number(value), places)


def _truncate(value: Term, places: Term = ZERO) -> Term:
    if not isinstance(places.value, int) or abs(places.value) > 12:
        raise cannot("truncating to a number of places that is not a plain whole number")
    if not places.value:
        return retyped(as_whole(value), "decimal")
    scaled = as_whole(arithmetic("multiply", value, constant(Decimal(10) ** places.value)))
    return call("multiply", "decimal", scaled, Decimal(10) ** -places.value)


def _numeric(name: str, keeps_type: bool = False) -> Scalar:
    def build(value: Term) -> Term:
        number = as_number(value)
        return call(name, number.type if keeps_type else "number", number)

    return build


def _logarithm(first: Term, value: Term | None = None) -> Term:
    base, value = (constant(10), first) if value is None else (first, value)
    return call("divide", "number", *(call("ln", "number", as_number(term)) for term in (value, base)))


def _recased(name: str) -> Scalar:
    def build(value: Term) -> Term:
        text = text_of(value)
        if text is None:
            return call(name, "string", as_text(value))
        return constant(text.lower() if name == "lower" else text.upper())

    return build


def _length(text: Term) -> Term:
    return call("length", "integer", as_text(text))


def _substring(text: Term, start: Term, length: Term | None = None, *, wraps: bool = True) -> Term:
    """If it `wraps`, a negative start counts from the end."""
    start, length = as_whole(start), length and as_whole(length)
    if length and isinstance(length.value, int) and length.value < 0:
        raise cannot("a substring of negative length")
    if not (isinstance(start.value, int) and start.value > 0):
        if wraps:
            from_end = call("add", "integer", _length(text), start, 1)
            start = choice([(compare("lt", start, ZERO), from_end)], start)
        # Places before the first character use up some of the length.
        before = call("least", "integer", call("subtract", "integer", start, 1), 0)
        length = length and call("add", "integer", length, before)
        start = strictly(call("greatest", "integer", start, 1), start)
    return call("substring", "string", as_text(text), start, *([length] if length else []))


def _left(text: Term, count: Term) -> Term:
    return call("substring", "string", as_text(text), 1, _counted(text, count))


def _right(text: Term, count: Term) -> Term:
    count = _counted(text, count)
    start = call("greatest", "integer", call("subtract", "integer", _length(text), count), 0)
    return call("substring", "string", as_text(text), call("add", "integer", start, 1), count)


def _counted(text: Term, count: Term) -> Term:
    """A negative count of characters means all but so many."""
    count = as_whole(count)
    if isinstance(count.value, int) and count.value >= 0:
        return count
    return choice([(compare("lt", count, ZERO), call("add", "integer", _length(text), count))], count)


def _position(text: Term, sought: Term) -> Term:
    return call("position", "integer", as_text(text), as_text(sought))


def trimmed(text: Term, letters: Term | None = None, *, side: str = "BOTH") -> Term:
    text, letter = as_text(text), text_of(letters) if letters else " "
    if letter is None or len(letter) != 1:
        raise cannot("trimming of anything but one given character")
    if letter != " ":
        # Swapped with the space, trimmed, and swapped back, by way of a character that is for private use.
        def swapped(term: Term) -> Term:
            for old, new in ((" ", "\uf8ff"), (letter, " "), ("\uf8ff", letter)):
                term = call("replace", "string", term, old, new)
            return term

        return swapped(trimmed(swapped(text), side=side))
    if side == "BOTH":
        return call("trim", "string", text)
    # A plan trims both ends, so a mark is added at the end that must stay, and cut off afterwards.
    kept = call(
        "trim", "string", joined([text, constant("|")] if side == "LEADING" else [constant("|"), text])
    )
    if side == "LEADING":
        return call("substring", "string", kept, 1, call("subtract", "integer", _length(kept), 1))
    return call("substring", "string", kept, 2)


def _padded(before: bool) -> Scalar:
    def build(text: Term, width: Term, fill: Term = constant(" ")) -> Term:  # noqa: B008
        if not isinstance(width.value, int) or not 0 <= width.value <= 200 or not text_of(fill):
            raise cannot("padding, unless its width and its filler are plain values")
        gap = call("subtract", "integer", width, _length(text))
        padding = call("substring", "string", (str(fill.value) * width.value)[: width.value], 1, gap)
        pieces = [padding, _left(text, width)]
        return joined(pieces if before else pieces[::-1])

    return build


def _separated(separator: Term, first: Term, *more: Term) -> Term:
    pieces = joined([joined([separator, piece]) for piece in (first, *more)], skip_nulls=True)
    return call("substring", "string", pieces, call("add", "integer", _length(separator), 1))


def _split_part(text: Term, separator: Term, place: Term) -> Term:
    if not isinstance(place.value, int) or not 1 <= place.value <= 4:
        raise cannot("split_part, but for the first to the fourth part")
    rest = joined([text, *[separator] * place.value])
    for _ in range(place.value - 1):
        after = call("add", "integer", _position(rest, separator), _length(separator))
        rest = call("substring", "string", rest, after)
    return call("substring", "string", rest, 1, call("subtract", "integer", _position(rest, separator), 1))


def _printed(layout: Term, *values: Term, skip_nulls: bool = False) -> Term:
    parts = re.split(r"(%%|%s|%(?:0[1-9])?d|%[.][0-9]f)", text_of(layout) or "%")
    codes = [code for code in parts[1::2] if code != "%%"]
    if any("%" in plain for plain in parts[::2]) or len(codes) != len(values):
        raise cannot("printf with codes other than %s, %d, %02d and %.2f, one for each value")

    def filled(code: str, value: Term) -> Term:
        if code == "%s":
            return value
        number = first_present([as_number(value), ZERO])
        if code.endswith("f"):
            return call("round", "decimal", call("divide", "number", number, 1), int(code[2]))
        whole, width = as_whole(number), 0 if code == "%d" else int(code[2])
        if not width:
            return whole
        zeros = call(
            "substring", "string", "0" * width, 1, call("subtract", "integer", width, _length(whole))
        )
        sign = call("case", "string", test("lt", whole, 0), "-")
        return joined([sign, zeros, call("abs", "integer", whole)], skip_nulls=True)

    rest = iter(values)
    pieces = [
        filled(part, next(rest)) if part in codes else constant(part.replace("%%", "%"))
        for part in parts
        if part
    ]
    return strictly(joined(pieces, skip_nulls=True), *(() if skip_nulls else values))


def _holds(end: Scalar) -> Scalar:
    return lambda text, sought: value_of(compare("eq", end(text, _length(sought)), sought))


def _modulo(left: Term, right: Term) -> Term:
    numbers = [as_number(left), as_number(right)]
    return call("modulo", widest(numbers), *numbers)


def _whole_quotient(left: Term, right: Term) -> Term:
    quotient = arithmetic("divide", left, right)
    return as_whole(quotient) if left.type == right.type == "integer" else quotient


def _if(when: Term, value: Term, otherwise: Term = NULL) -> Term:
    return choice([(truth_of(when), value)], otherwise)


# Each key lists the names that one function goes by.
SCALARS: dict[str, Scalar] = {
    "coalesce ifnull nvl": lambda first, *rest: first_present([first, *rest]),
    "if iif": _if,
    "least min": _extreme("least"),
    "greatest max": _extreme("greatest"),
    "abs": _numeric("abs", keeps_type=True),
    "sign": _numeric("sign", keeps_type=True),
    "floor": _numeric("floor", keeps_type=True),
    "ceil ceiling": _numeric("ceil", keeps_type=True),
    "sqrt": _numeric("sqrt"),
    "ln": _numeric("ln"),
    "exp": _numeric("exp"),
    "log": _logarithm,
    "log10": lambda value: _logarithm(constant(10), value),
    "log2": lambda value: _logarithm(constant(2), value),
    "pow power": lambda base, exponent: call("power", "number", as_number(base), as_number(exponent)),
    "pi": lambda: constant(Decimal(str(math.pi))),
    "*": partial(arithmetic, "multiply"),
    "/": partial(arithmetic, "divide"),
    "//": _whole_quotient,
    "% mod": _modulo,
    "div": lambda left, right: as_whole(arithmetic("divide", left, right)),
    "round": _round,
    "trunc truncate": _truncate,
    "lower lcase": _recased("lower"),
    "upper ucase": _recased("upper"),
    "length len char_length character_length": _length,
    "substr substring mid": _substring,
    "left": _left,
    "right": _right,
    "instr strpos": _position,
    "locate": lambda sought, text: _position(text, sought),
    "replace": lambda text, old, new: call("replace", "string", as_text(text), as_text(old), as_text(new)),
    "btrim": trimmed,
    "ltrim": partial(trimmed, side="LEADING"),
    "rtrim": partial(trimmed, side="TRAILING"),
    "lpad": _padded(before=True),
    "rpad": _padded(before=False),
    "concat": lambda first, *rest: joined([first, *rest], skip_nulls=True),
    "||": lambda first, *rest: joined([first, *rest]),
    "printf": _printed,
    "concat_ws": _separated,
    "split_part": _split_part,
    "starts_with prefix": _holds(_left),
    "ends_with suffix": _holds(_right),
    "contains": lambda text, sought: value_of(compare("gt", _position(text, sought), ZERO)),
}
