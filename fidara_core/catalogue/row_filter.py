"""Checks that an app's own SQL condition cannot reach outside the parentheses that it is put between.

The text is split the way its engine splits it under default settings, and is never rewritten.
"""

from fidara_core.engines import ENGINES
from fidara_core.engines.tokens import Tokenizer

_FAULTS = {
    "executable": "has an executable comment",
    "unclosed": "has an unbalanced quote or comment",
    "placeholder": "has a placeholder",
}


def row_filter_fault(text: str, engine: str) -> str | None:
    """Why the text is refused, or None. The reason quotes none of it."""
    if "\0" in text:
        return "has a NUL character"
    tokenizer = ENGINES[engine].tokenizer
    position, depth, blank = 0, 0, True
    while token := tokenizer.token.match(text, position):
        position = token.end()
        if token.lastgroup in _FAULTS:
            return _FAULTS[token.lastgroup]
        if token.lastgroup == "block":
            end = _comment_end(text, position, tokenizer)
            if end is None:
                return _FAULTS["unclosed"]
            position = end
        elif token[0] == ";":
            return "has a semicolon"
        elif token.lastgroup != "blank":
            blank = blank and token[0].isspace()
            depth += {"(": 1, ")": -1}.get(token[0], 0)
            if depth < 0:
                break
    if depth:
        return "has an unbalanced parenthesis"
    return "is blank" if blank else None


def _comment_end(text: str, start: int, tokenizer: Tokenizer) -> int | None:
    depth = 1
    for mark in tokenizer.comment_mark.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return None
