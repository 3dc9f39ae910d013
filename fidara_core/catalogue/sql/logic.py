"""Reads SQL's conditions: comparisons, IN, BETWEEN, LIKE, AND, OR and NOT."""

from collections.abc import Callable

from sqlglot import exp

from fidara_core.catalogue.sql.comparisons import OPPOSITE
from fidara_core.catalogue.sql.dialect import Dialect
from fidara_core.catalogue.sql.parse import allow_only, is_nocase, shown, unwrapped
from fidara_core.catalogue.sql.scope import Reader
from fidara_core.catalogue.sql.terms import (
    FALSE,
    TRUE,
    Term,
    Truth,
    all_of,
    any_of,
    call,
    cannot,
    constant,
    is_null,
    not_null,
    test,
)
from fidara_core.catalogue.sql.types import as_text, text_of
from fidara_core.errors import PlanError

OPERATORS: dict[type[exp.Expr], str] = {
    exp.EQ: "eq",
    exp.NEQ: "neq",
    exp.LT: "lt",
    exp.LTE: "lte",
    exp.GT: "gt",
    exp.GTE: "gte",
}


def row(reader: Reader, node: exp.Expr) -> list[Term]:
    """The members of `(a, b)`, or the one value."""
    node = unwrapped(node)
    return [reader.value(member) for member in (node.expressions if isinstance(node, exp.Tuple) else [node])]


def compare_rows(dialect: Dialect, op: str, left: list[Term], right: list[Term]) -> Truth:
    """A comparison of two row values, such as `(a, b) < (1, 2)`."""
    if len(left) != len(right):
        raise PlanError(f"{len(left)} values cannot be compared with {len(right)}.")
    if op == "neq":
        return compare_rows(dialect, "eq", left, right).negated()
    if op == "eq" or len(left) == 1:
        return Truth.every(dialect.compare(op, *pair) for pair in zip(left, right, strict=True))
    tied = Truth.every(
        [dialect.compare("eq", left[0], right[0]), compare_rows(dialect, op, left[1:], right[1:])]
    )
    return Truth.some([dialect.compare(op[:2], left[0], right[0]), tied])


def comparison(reader: Reader, node: exp.Expr) -> Truth:
    sides = [unwrapped(side) for side in (node.this, node.expression)]
    op = OPERATORS[type(node)]
    if any(map(is_nocase, sides)):
        texts = (reader.value(side.this if is_nocase(side) else side) for side in sides)
        return reader.dialect.compare(op, *(call("lower", "string", as_text(text)) for text in texts))
    return compare_rows(reader.dialect, op, row(reader, sides[0]), row(reader, sides[1]))


def among(reader: Reader, left: list[Term], nodes: list[exp.Expr]) -> Truth:
    truths = [compare_rows(reader.dialect, "eq", left, row(reader, node)) for node in nodes]
    plain = [t.true for t in truths if t.true.is_call("eq") and t.true.args[1].kind == "value"]
    if len(plain) < 2 or len(plain) < len(truths) or len({equal.args[0] for equal in plain}) > 1:
        return Truth.some(truths)
    args = [plain[0].args[0], *(equal.args[1] for equal in plain)]
    return Truth(test("in", *args), all_of(not_null(args[0]), test("not_in", *args)))


def _membership(reader: Reader, node: exp.Expr) -> Truth:
    allow_only(node, "this", "expressions", "query")
    left = row(reader, node.this)
    if query := node.args.get("query"):
        return reader.for_some_row(left, "eq", query)
    return among(reader, left, node.expressions)


def _quantified(reader: Reader, node: exp.Expr) -> Truth:
    """A comparison, which may be with ANY or ALL of a subquery or a list."""
    other, op = node.expression, OPERATORS[type(node)]
    if isinstance(other, exp.Anonymous) and other.name.lower() in ("all", "some") and other.expressions:
        other = (exp.All if other.name.lower() == "all" else exp.Any)(this=other.expressions[0])
    if (
        isinstance(other, exp.Subquery)
        and isinstance(unwrapped(node.this), exp.Tuple)
        and op in ("eq", "neq")
    ):
        found = reader.for_some_row(row(reader, node.this), "eq", other)
        return found if op == "eq" else Truth(found.false, found.true)
    if not isinstance(other, exp.Any | exp.All):
        return comparison(reader, node)
    left, choices, every = row(reader, node.this), unwrapped(other.this), isinstance(other, exp.All)
    op = OPPOSITE[op] if every else op
    if isinstance(choices, exp.Array):
        found = Truth.some(
            compare_rows(reader.dialect, op, left, row(reader, c)) for c in choices.expressions
        )
    else:
        found = reader.for_some_row(left, op, choices)
    return found.negated() if every else found


def _flattened(reader: Reader, node: exp.Expr) -> list[Truth]:
    assert isinstance(node, exp.Connector)
    return [reader.truth(part) for part in node.flatten(unnest=False)]


def _either(reader: Reader, node: exp.Expr) -> Truth:
    a, b = reader.truth(node.this), reader.truth(node.expression)
    return Truth.some([Truth.every([a, b.negated()]), Truth.every([a.negated(), b])])


def _between(reader: Reader, node: exp.Expr) -> Truth:
    value, low, high = (reader.value(node.args[part]) for part in ("this", "low", "high"))
    ends = [(low, high), (high, low)] if node.args.get("symmetric") else [(low, high)]
    return Truth.some(
        Truth.every([reader.dialect.compare("gte", value, first), reader.dialect.compare("lte", value, last)])
        for first, last in ends
    )


def _is(reader: Reader, node: exp.Expr) -> Truth:
    if isinstance(node.expression, exp.Boolean):
        truth = reader.truth(node.this)
        return Truth.certain(truth.true if node.expression.this else truth.false)
    return _same(reader, node)


def _same(reader: Reader, node: exp.Expr) -> Truth:
    left, right = reader.value(node.this), reader.value(node.expression)
    equal = reader.dialect.compare("eq", left, right).true
    return Truth.certain(any_of(equal, all_of(is_null(left), is_null(right))))


def _like(reader: Reader, node: exp.Expr) -> Truth:
    if not isinstance(node, exp.Escape):
        return _fits(reader, node, reader.dialect.like_escape)
    like = node.this
    if not isinstance(like, exp.Like | exp.ILike):
        raise cannot(shown(like))
    truth = _fits(reader, like, node.expression.name)
    return truth.negated() if like.args.get("negate") else truth


def _fits(reader: Reader, node: exp.Expr, escape: str | None) -> Truth:
    text, pattern = as_text(reader.value(node.this)), as_text(reader.value(node.expression))
    folded = isinstance(node, exp.ILike) or reader.dialect.like_ignores_case
    if (written := text_of(pattern)) is not None:
        letters = iter(written)
        written = "".join(
            "\\" + next(letters, c) if c == escape else c.replace("\\", "\\\\") for c in letters
        )
        pattern = constant(written)
        # lower(name) LIKE '%acme%' needs no lower(), which some engines cannot do beyond ASCII.
        for name, cased in (("lower", written.lower()), ("upper", written.upper())):
            if text.is_call(name) and (folded or written == cased):
                text, folded = text.args[0], True
    elif escape not in (None, "\\"):
        raise cannot("ESCAPE with a pattern that is not plain text")
    return Truth.unless_null(test("like" if folded else "like_exact", text, pattern), text, pattern)


def _glob(reader: Reader, node: exp.Expr) -> Truth:
    text, pattern = as_text(reader.value(node.this)), text_of(reader.value(node.expression))
    if pattern is None or "[" in pattern:
        raise cannot("a GLOB pattern other than plain text with * and ?")
    spelt = {"*": "%", "?": "_", "%": "\\%", "_": "\\_", "\\": "\\\\"}
    return Truth.unless_null(test("like_exact", text, "".join(spelt.get(c, c) for c in pattern)), text)


TESTS: dict[type[exp.Expr], Callable[[Reader, exp.Expr], Truth]] = {
    exp.And: lambda reader, node: Truth.every(_flattened(reader, node)),
    exp.Or: lambda reader, node: Truth.some(_flattened(reader, node)),
    exp.Not: lambda reader, node: reader.truth(node.this).negated(),
    exp.Xor: _either,
    exp.In: _membership,
    **dict.fromkeys(OPERATORS, _quantified),
    exp.Between: _between,
    exp.Is: _is,
    exp.NullSafeEQ: _same,
    exp.NullSafeNEQ: lambda reader, node: _same(reader, node).negated(),
    exp.Like: _like,
    exp.ILike: _like,
    exp.Escape: _like,
    exp.Glob: _glob,
    exp.Boolean: lambda _, node: Truth.certain(TRUE if node.this else FALSE),
}
