"""The `data` handle, and what it takes and gives besides plans and results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from fidara_core.api.result import Result, Row
from fidara_core.catalogue.model import Catalogue, Table
from fidara_core.ir.outline import Outline
from fidara_core.ir.plan import Plan

Kind = Literal["exact", "probable", "several", "none"]


@dataclass(frozen=True)
class Sighting:
    """What one typed name was found to mean.

    `records` maps keys to labels: one if `exact` or `probable`, and those to choose from if `several`.
    """

    kind: Kind
    records: Mapping[Row, str]


@dataclass(frozen=True)
class Lookup:
    """The stored names that many typed ones match.

    `refs` are the columns that a key is made of: the record's own key, or the column that was searched.
    """

    refs: tuple[str, ...]
    found: Mapping[str, Sighting]


@dataclass(frozen=True)
class LocalTable:
    """A table whose rows Fidara holds itself, such as an attached sheet.

    Each row has one cell for each of the table's columns, in their order and of their types.
    """

    table: Table
    rows: Sequence[Row]


class Data(Protocol):
    """The scoped path, for one user. Failures are subclasses of `DataError`."""

    @property
    def catalogue(self) -> Catalogue: ...

    def with_tables(self, tables: Sequence[LocalTable]) -> "Data":
        """The same, with these tables beside the app's. Plans join them locally, so their rows never leave."""

    def check(self, plan: Plan | dict[str, Any]) -> Outline:
        """Validate a plan, and read nothing."""

    async def run(self, plan: Plan | dict[str, Any]) -> Result: ...

    async def match(self, table: str, column: str, texts: Sequence[str]) -> Lookup:
        """What each of many typed names means among the stored ones of a column. It asks nothing."""
