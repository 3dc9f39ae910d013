"""The parts of an overlay that could not be used for one user, each with the reason."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from fidara_core.catalogue.denials import Denials
from fidara_core.catalogue.overlay import Overlay
from fidara_core.errors import PlanError, UnknownName


@dataclass(frozen=True)
class OverlayFault:
    """A part of the overlay that is left out of one user's catalogue. `place` is its path, as `metrics.revenue`.

    A `mistake` is misspelt or cannot be worked out. With `no_table`, the name is like none that the user has, so it
    may be another role's. A part that is `withheld` rests on a denied column, and its message names none. One that is
    `optional` rests on what the overlay says may be absent.
    """

    place: str
    message: str
    kind: Literal["mistake", "no_table", "withheld", "optional"] = "mistake"


def nearest(name: str, choices: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that names the choices most like a name, or nothing if none is."""
    spelt = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(name.casefold(), spelt, cutoff=cutoff)
    return f" The nearest: {', '.join(spelt[choice] for choice in close)}." if close else ""


class FaultLog:
    """The faults found while one catalogue is built. It tells a typo from what this user merely may not see."""

    def __init__(self, overlay: Overlay, tables: Collection[str], denials: Denials) -> None:
        self._overlay, self._tables, self._denials = overlay, tables, denials
        self.faults: dict[str, OverlayFault] = {}

    def add(self, place: str, message: str) -> None:
        self.faults[place] = OverlayFault(place, message)

    def is_mistake(self, place: str) -> bool:
        return place in self.faults and self.faults[place].kind == "mistake"

    def failed(self, place: str, table: str, error: PlanError) -> None:
        """Records why a definition on `table` could not be read."""
        if not isinstance(error, UnknownName):
            self.add(place, str(error))
        elif error.column is None:
            self.no_table(place, error.table)
        else:
            self.no_column(place, error.table or table, error.column, str(error))

    def no_table(self, place: str, table: str) -> None:
        added = self._overlay.tables.get(table)
        fault = f"There is no table `{table}`.{nearest(table, self._tables)}"
        # Many real tables have like names, so only a near miss of one that the overlay leaves alone is surely a typo.
        others = [name.casefold() for name in self._tables if not added or name not in self._overlay.tables]
        if added and added.optional:
            self.faults[place] = OverlayFault(place, fault, "optional")
        elif get_close_matches(table.casefold(), others, cutoff=0.85):
            self.add(place, fault)
        else:
            self.faults[place] = OverlayFault(place, fault, "no_table")

    def no_column(self, place: str, table: str, column: str, message: str) -> None:
        if table not in self._tables:
            table = next((name for name in self._tables if name.casefold() == table.casefold()), table)
        added = self._overlay.tables.get(table)
        described = added.columns.get(column) if added else None
        parts = [f"tables.{table}.{key}.{column}" for key in ("computed", "filters")]
        if self._denials.covers(table, column):
            self.faults[place] = OverlayFault(place, "It uses a column that this user is denied.", "withheld")
        elif described and described.optional:
            self.faults[place] = OverlayFault(place, message, "optional")
        elif part := next((part for part in parts if part in self.faults), None):
            self.built_on(place, part)
        else:
            self.add(place, message)

    def built_on(self, place: str, part: str) -> None:
        """Records that a definition goes with the one at `part`, which is left out."""
        cause = self.faults[part]
        message = cause.message if cause.kind == "withheld" else f"It uses {part}, which cannot be used."
        self.faults[place] = OverlayFault(place, message, cause.kind)
