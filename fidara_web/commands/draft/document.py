"""A draft's guesses, and their printing as YAML in which each is a line that is commented out."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Path = tuple[str, ...]
HEADING = """\
## A first overlay, from `fidara draft`. Each line that starts with one # is a guess, and its evidence follows it.
## To accept a guess, remove that #. `fidara draft --accept` prints them all accepted.
## Then point FIDARA_SEMANTICS_FILE at this file, and run `fidara check`."""
# An overlay ignores a key that starts with x_.
CATALOGUE_KEY = "x_catalogue"
CATALOGUE_HEADING = """\
## An overlay cannot say how a column is stored, so the computed columns above stand in. It is better to add
## these keys to your app's catalogue, or to the sandbox's access file, and then to draft again: indexes, writes
## and each user's time zone then work too."""


@dataclass
class Guess:
    value: Any
    evidence: str


@dataclass
class Draft:
    """The guesses, by their place in the overlay, and `notes` on what was left to a person."""

    guesses: dict[Path, Guess] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def guess(self, path: Path, value: Any, evidence: str) -> None:
        """Keys and list items are added to those of an earlier guess at the same place. Other values replace it."""
        earlier = self.guesses.get(path)
        if earlier and isinstance(value, dict | list):
            value = earlier.value | value if isinstance(value, dict) else earlier.value + value
            evidence = f"{earlier.evidence}; {evidence}"
        self.guesses[path] = Guess(value, evidence)

    def guessed(self, *path: str) -> Any:
        """The value guessed so far at a place, or None."""
        return self.guesses[path].value if path in self.guesses else None

    def column_label(self, table: str, column: str) -> str:
        """The label guessed so far for one of the app's columns, or empty."""
        return str((self.guessed("tables", table, "columns", column) or {}).get("label", ""))

    def overlay(self) -> dict[str, Any]:
        """The overlay with every guess accepted."""
        return _plain(self._tree())

    def as_yaml(self, *, accepted: bool) -> str:
        tree, lines = self._tree(), [HEADING]
        for key in ("tables", "metrics", "key_metrics", CATALOGUE_KEY):
            if key in tree:
                lines += ["", *([CATALOGUE_HEADING] if key == CATALOGUE_KEY else [])]
                lines += _lines({key: tree[key]}, "", "" if accepted else "# ")
        if not tree:
            lines.append("tables: {}")
        if self.notes:
            lines += ["", "## Left to you:", *(f"## - {_one_line(note)}" for note in self.notes)]
        return "\n".join(lines)

    def _tree(self) -> dict[str, Any]:
        tree: dict[str, Any] = {}
        for (*above, key), guess in self.guesses.items():
            branch = tree
            for step in above:
                branch = branch.setdefault(step, {})
            branch[key] = guess
        return tree


def _plain(tree: dict[str, Any]) -> dict[str, Any]:
    return {key: part.value if isinstance(part, Guess) else _plain(part) for key, part in tree.items()}


def _lines(tree: dict[str, Any], indent: str, mark: str) -> Iterator[str]:
    for key, part in tree.items():
        if isinstance(part, Guess):
            yield f"{indent}{mark}{_flow(key)}: {_flow(part.value)}  # {_one_line(part.evidence)}"
        else:
            yield f"{indent}{_flow(key)}:"
            yield from _lines(part, f"{indent}  ", mark)


def _flow(value: Any) -> str:
    """YAML on one line. Only a plain word goes without quotes."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_flow(key)}: {_flow(part)}' for key, part in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, str) and re.fullmatch(
        r"(?!(true|false|null|yes|no|on|off|y|n)\Z)[a-z_]\w*", value, re.I
    ):
        return value
    if isinstance(value, str) and '"' in value and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return json.dumps(value, ensure_ascii=not str(value).isprintable())


def _one_line(text: str) -> str:
    """A line break in a name would end its comment."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
