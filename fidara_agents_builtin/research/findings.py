"""Results under their citation keys, and how a model is shown them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from fidara_agents_builtin.research.typed import figures_in
from fidara_core import Cell, Result, estimate_tokens
from fidara_core.ir import ResultColumn
from fidara_tools.quoting import Quoted, quote_cell

ROWS_SHOWN = (40, 30, 24, 20, 16, 12, 8, 4, 2, 0)
LONGEST_CELL = 80


@dataclass(frozen=True)
class Finding:
    """A result under its citation key. One that was worked out from others has their keys, and its `code`."""

    key: str
    title: str
    result: Result
    made_from: Sequence[str] = ()
    code: str | None = None

    @cached_property
    def names(self) -> Mapping[str, set[int]]:
        """Each text in the result, with the places of the rows that hold it."""
        found: dict[str, set[int]] = {}
        shown = [place for place, column in enumerate(self.result.columns) if column.role != "key"]
        for number, row in enumerate(self.result.rows):
            for cell in (row[place] for place in shown):
                if isinstance(cell, str) and any(map(str.isalpha, cell)):
                    found.setdefault(cell, set()).add(number)
        return found

    @property
    def limited(self) -> bool:
        """Whether a limit may have left rows out, so that their total is not that of all records."""
        return not self.made_from and cut_at(self.result) is not None

    def stated(self, locale: str) -> Mapping[str, list[tuple[int, Quoted]]]:
        """Each figure that a model may have been shown and so may type, with the rows and cells that hold it."""
        result = self.result
        found: dict[str, list[tuple[int, Quoted]]] = {}
        for number in _ends(len(result.rows), ROWS_SHOWN[0]):
            for cell, column in zip(result.rows[number], result.columns, strict=True):
                if column.role != "key" and cell is not None:
                    quoted = quote_cell(result, result.rows[number], column, locale)
                    for text in set(figures_in(_plain(cell, column), quoted.text)):
                        found.setdefault(text, []).append((number, quoted))
        return found


@dataclass(frozen=True)
class Gap:
    """A sub-topic that was not answered. `reason` is a key of the wording."""

    title: str
    reason: str


def cut_at(result: Result) -> int | None:
    """The limit that may have left records out, such as the 10 of a top ten."""
    *earlier, last = result.plan.steps
    if last.limit is not None and len(result.rows) >= last.limit > 1:
        return last.limit
    return next((step.limit for step in earlier if (step.limit or 0) > 1), None)


def describe(findings: Sequence[Finding], room: int, *, with_keys: bool = False) -> str:
    """As many rows of each as fit in `room` tokens. The ids of records are never among them."""
    for most in ROWS_SHOWN:
        text = "\n\n".join(_describe(finding, most, with_keys) for finding in findings)
        if estimate_tokens(text) <= room:
            break
    return text


def _describe(finding: Finding, most: int, with_keys: bool) -> str:
    result = finding.result
    shown = [place for place, column in enumerate(result.columns) if column.role != "key"]
    keys = [column.name for column in result.columns if column.role == "key"]
    count = f"{len(result.rows)} rows" if result.complete else "Cut short, so no totals or counts"
    count += ", and a limit left others out, so add up only a range" * finding.limited
    lines = [
        f"{finding.key}: {result.reading}. {count}.",
        "Columns: " + " | ".join(_heading(result.columns[place], result) for place in shown),
    ]
    lines += [f"Note: {note}" for note in (*result.notes, *result.access_notes)]
    if keys and with_keys:
        lines.append(f"Key columns, not shown: {', '.join(keys)}")
    last = -1
    for number in _ends(len(result.rows), most):
        if number > last + 1:
            lines.append("…")
        cells = (_shown(result.rows[number][place], result.columns[place]) for place in shown)
        lines.append(f"{number + 1}: {' | '.join(cells)}")
        last = number
    return "\n".join(lines)


def _ends(count: int, most: int) -> Sequence[int]:
    """A list that is sorted by a change has its news at both ends."""
    return range(count) if count <= most else [*range(most // 2), *range(count - most // 2, count)]


def _heading(column: ResultColumn, result: Result) -> str:
    facts = [column.label, column.unit, column.percent and "fraction", adds_up(column, result) and "adds up"]
    return f"{column.name} ({', '.join(str(fact) for fact in facts if fact)})"


def adds_up(column: ResultColumn, result: Result) -> bool:
    return column.additive and result.complete


def _shown(cell: Cell, column: ResultColumn) -> str:
    if str(cell)[:10] in column.partial:
        return f"{cell} (part of the period only)"
    return (
        json.dumps(cell[:LONGEST_CELL], ensure_ascii=False) if isinstance(cell, str) else _plain(cell, column)
    )


def _plain(cell: Cell, column: ResultColumn) -> str:
    if isinstance(cell, Decimal | float):
        return f"{cell:.4f}" if column.percent or -1 < cell < 1 else f"{cell:.2f}"
    return "null" if cell is None else str(cell)
