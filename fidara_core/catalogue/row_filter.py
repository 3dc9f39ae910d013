"""Checks that an app's own SQL condition cannot reach outside the parentheses that it is put between.

The text is split the way its engine splits it under default settings, and only its placeholders are rewritten.
"""

import re
from collections.abc import Sequence

from fidara_core.catalogue.nodes import Scalar
from fidara_core.engines import ENGINES
from fidara_core.engines.engine import ParamStyle
from fidara_core.engines.tokens import Tokenizer

_FAULTS = {
    "executable": "has an executable comment",
    "unclosed": "has an unbalanced quote or comment",
    "placeholder": "has a placeholder that its params do not fill",
}
_PLACEHOLDERS = {
    "dollar": re.compile(r"\$([1-9][0-9]{0,8})(?![\w$])"),
    "qmark": re.compile(r"\?(?![0-9])"),
    "format": re.compile(r"%s\b"),
}


def read_row_filter(
    text: str, engine: str, params: Sequence[Scalar] = (), style: ParamStyle = "qmark"
) -> tuple[str, tuple[Scalar, ...]]:
    """The text with a NUL for each placeholder, and the value that goes in each.

    Raises `ValueError` with the reason for a refusal, which quotes none of the text.
    """
    if "\0" in text:
        raise ValueError("has a NUL character")
    tokenizer = ENGINES[engine].tokenizer
    position, depth, blank = 0, 0, True
    pieces: list[str] = []
    numbers: list[int] = []
    while depth >= 0 and (token := tokenizer.token.match(text, position)):
        kind, start, position = token.lastgroup, token.start(), token.end()
        if kind == "placeholder" and (own := _PLACEHOLDERS[style].match(text, start)):
            numbers.append(int(own[1]) if own.lastindex else len(numbers) + 1)
            pieces.append("\0")
            position, blank = own.end(), False
            continue
        if kind in _FAULTS:
            raise ValueError(_FAULTS[kind])
        if kind == "block":
            position = _comment_end(text, position, tokenizer)
        elif token[0] == ";":
            raise ValueError("has a semicolon")
        elif kind != "blank":
            blank = blank and token[0].isspace()
            depth += {"(": 1, ")": -1}.get(token[0], 0)
        pieces.append(text[start:position])
    if depth:
        raise ValueError("has an unbalanced parenthesis")
    if blank:
        raise ValueError("is blank")
    if max(numbers, default=0) > len(params):
        raise ValueError(_FAULTS["placeholder"])
    if len(set(numbers)) < len(params):
        raise ValueError(f"has params that no placeholder of the style {style} takes")
    return "".join(pieces), tuple(params[number - 1] for number in numbers)


def _comment_end(text: str, start: int, tokenizer: Tokenizer) -> int:
    depth = 1
    for mark in tokenizer.comment_mark.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    raise ValueError(_FAULTS["unclosed"])
