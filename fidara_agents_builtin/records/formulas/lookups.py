"""Lookups that take the nearest match, and so are right only while their table keeps its order."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(r'"[^"]*"|\'[^\']*\'|\[[^\]]*\]|\{[^}]*\}|[\w.]*\(|.', re.DOTALL)
# By function, the argument that can ask for an exact match.
_EXACT_AT = {"VLOOKUP(": 3, "MATCH(": 2, "LOOKUP(": None}


def ordered_ranges(formula: str) -> Iterator[str]:
    """The text of each range that a formula searches on the understanding that it is sorted."""
    calls: list[tuple[str, list[str]]] = []
    for token in _TOKEN.findall(formula) if "LOOKUP(" in formula or "MATCH(" in formula else ():
        if token.endswith("("):
            calls.append((token, [""]))
        elif calls and token == ",":
            calls[-1][1].append("")
        elif calls and token == ")":
            name, arguments = calls.pop()
            if calls:
                calls[-1][1][-1] += f"{name}{','.join(arguments)})"
            if name in _EXACT_AT and len(arguments) > 1 and not _is_exact(name, arguments):
                yield arguments[1]
        elif calls:
            calls[-1][1][-1] += token


def _is_exact(name: str, arguments: list[str]) -> bool:
    at = _EXACT_AT[name]
    return at is not None and at < len(arguments) and arguments[at].strip() in ("", "0", "FALSE", "FALSE()")
