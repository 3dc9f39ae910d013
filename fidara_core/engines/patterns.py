"""Spelling a text pattern as a regular expression or a GLOB."""

from typing import Literal

# The characters that may stand in one place, or 1 for any one character, or None for any run of them.
PatternPart = str | Literal[1] | None
PatternParts = tuple[PatternPart, ...]


def as_regex(pattern: PatternParts, *, start: str = "^", end: str = "$", flags: str = "") -> str:
    def one(part: PatternPart) -> str:
        if not isinstance(part, str):
            return "." if part else ".*"
        if len(part) > 1:
            return f"[{part}]"
        return part if part.isalnum() or not part.isascii() else f"\\{part}"

    parts = [part for n, part in enumerate(pattern) if part or n == 0 or pattern[n - 1]]
    open_start, open_end = parts[:1] == [None], parts[-1:] == [None]
    middle = "".join(map(one, parts[open_start : len(parts) - open_end]))
    return f"{flags}{'' if open_start else start}{middle}{'' if open_end else end}"


def as_glob(pattern: PatternParts) -> str:
    def one(part: PatternPart) -> str:
        if not isinstance(part, str):
            return "?" if part else "*"
        return f"[{part}]" if len(part) > 1 or part in "*?[" else part

    return "".join(map(one, pattern))
