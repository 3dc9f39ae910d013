"""Spelling a text pattern as a regular expression or a GLOB."""

from itertools import groupby
from typing import Literal

# The characters that may stand in one place, or 1 for any one character, or None for any run of them.
PatternPart = str | Literal[1] | None
PatternParts = tuple[PatternPart, ...]


def as_regex(
    pattern: PatternParts, *, start: str = "^", end: str = "$", flags: str = "", atomic: bool = False
) -> str:
    """`atomic` is for an engine that backtracks, and would take very long over a pattern with several gaps."""

    def one(part: PatternPart) -> str:
        if not isinstance(part, str):
            return "." if part else ".*"
        if len(part) > 1:
            return f"[{part}]"
        return part if part.isalnum() or not part.isascii() else f"\\{part}"

    parts = [part for n, part in enumerate(pattern) if part or n == 0 or pattern[n - 1]]
    open_start, open_end = parts[:1] == [None], parts[-1:] == [None]
    inner = parts[open_start : len(parts) - open_end]
    if atomic and None in inner:
        # The first place where a piece fits is as good as any, so no other is tried.
        runs = [[*run] for is_gap, run in groupby(inner, key=lambda part: part is None) if not is_gap]
        pieces = ["".join(map(one, run)) for run in runs]
        first = "" if open_start else pieces.pop(0)
        last = "" if open_end else f".*{pieces.pop()}{end}"
        return f"{flags}{start}{first}{''.join(f'(?>.*?{piece})' for piece in pieces)}{last}"
    middle = "".join(map(one, inner))
    return f"{flags}{'' if open_start else start}{middle}{'' if open_end else end}"


def as_glob(pattern: PatternParts) -> str:
    def one(part: PatternPart) -> str:
        if not isinstance(part, str):
            return "?" if part else "*"
        return f"[{part}]" if len(part) > 1 or part in "*?[" else part

    return "".join(map(one, pattern))
