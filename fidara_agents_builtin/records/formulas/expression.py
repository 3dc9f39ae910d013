"""The formula of a computed column, as a model writes it: `[Revenue] - [Cost]`.

It is parsed into a tree and printed again, so a cell gets nothing but columns, a fixed set of functions, and
the numbers that the user typed.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from fidara_core import PlanError

LONGEST = 500
# The fewest and the most arguments. TOTAL and RUNNING are a column's sum: whole, and down to this row.
FUNCTIONS = {
    "ROUND": (2, 2), "ABS": (1, 1), "MIN": (2, 20), "MAX": (2, 20), "SUM": (2, 60), "AVERAGE": (2, 60),
    "IF": (3, 3), "IFERROR": (2, 2), "AND": (2, 20), "OR": (2, 20), "NOT": (1, 1),
    "YEAR": (1, 1), "MONTH": (1, 1), "DAY": (1, 1), "UPPER": (1, 1), "LOWER": (1, 1), "TRIM": (1, 1),
    "LEFT": (2, 2), "RIGHT": (2, 2), "LEN": (1, 1), "TOTAL": (1, 1), "RUNNING": (1, 1),
}  # fmt: skip
OVER_ROWS = ("TOTAL", "RUNNING")
_LEVELS = (("=", "<>", "<", "<=", ">", ">="), ("&",), ("+", "-"), ("*", "/"), ("^",))
_TOKEN = re.compile(r'\s*(\[(?:[^\]]|\]\])+\]|"(?:[^"]|"")*"|[0-9]+(?:\.[0-9]+)?%?|[A-Za-z]+|<>|<=|>=|\S)')


@dataclass(frozen=True)
class Term:
    kind: Literal["column", "number", "text", "call", "operator", "minus", "brackets"]
    text: str = ""
    terms: tuple["Term", ...] = ()

    def walk(self) -> Iterator["Term"]:
        yield self
        for term in self.terms:
            yield from term.walk()

    def named(self, kind: str) -> list[str]:
        return [term.text for term in self.walk() if term.kind == kind]

    def printed(self, column: Callable[[str, str], str]) -> str:
        """`column` gives a column's reference from its name and the function over rows that takes it, if any."""
        if self.kind == "call" and self.text in OVER_ROWS:
            return f"SUM({column(self.terms[0].text, self.text)})"
        inner = [term.printed(column) for term in self.terms]
        match self.kind:
            case "column":
                return column(self.text, "")
            case "text":
                return '"{}"'.format(self.text.replace('"', '""'))
            case "call" | "brackets":
                return f"{self.text}({','.join(inner)})"
            case "operator":
                return self.text.join(inner)
            case "minus":
                return f"-{inner[0]}"
        return self.text


def parse_expression(text: str) -> Term:
    """Raises `PlanError`, in words for the formula's author."""
    if len(text) > LONGEST or text.count("(") > 30:
        raise PlanError("The formula is too long. Use several columns.")
    parser = _Parser(_TOKEN.findall(text.strip().removeprefix("=")))
    term = parser.operation()
    parser.expect("")
    if not term.named("column"):
        raise PlanError(
            "A formula must use a column, as in [Price] * [Quantity]. It cannot be a typed value."
        )
    return term


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._ahead = ["", *reversed(tokens)]

    def expect(self, wanted: str) -> None:
        if (found := self._take()) != wanted:
            raise PlanError(
                f"The formula has {found or 'its end'!r} where {wanted or 'its end'!r} should be."
            )

    def operation(self, level: int = 0) -> Term:
        if level == len(_LEVELS):
            return self._operand()
        term = self.operation(level + 1)
        while self._ahead[-1] in _LEVELS[level]:
            term = Term("operator", self._take(), (term, self.operation(level + 1)))
        return term

    def _take(self) -> str:
        return self._ahead.pop() if self._ahead[-1] else ""

    def _operand(self) -> Term:
        token = self._take()
        if token == "-" and self._ahead[-1] != "-":
            return Term("minus", terms=(self._operand(),))
        if token == "(":
            term = Term("brackets", terms=(self.operation(),))
            self.expect(")")
            return term
        if len(token) > 1 and token[0] in '["':
            return Term(
                "column" if token[0] == "[" else "text", token[1:-1].replace(token[-1] * 2, token[-1])
            )
        if re.match("[0-9]", token):
            return Term("number", token)
        if token.upper() in FUNCTIONS:
            return self._call(token.upper())
        raise PlanError(
            f"The formula cannot hold {token or 'its end'!r} there. Columns go in [brackets], and the functions "
            f"are {', '.join(FUNCTIONS)}."
        )

    def _call(self, name: str) -> Term:
        self.expect("(")
        terms = [self.operation()]
        while self._ahead[-1] == ",":
            self._take()
            terms.append(self.operation())
        self.expect(")")
        fewest, most = FUNCTIONS[name]
        if not fewest <= len(terms) <= most or (name in OVER_ROWS and terms[0].kind != "column"):
            takes = "one [column]" if name in OVER_ROWS else f"from {fewest} to {most} arguments"
            raise PlanError(f"{name} takes {takes}.")
        return Term("call", name, tuple(terms))
