"""What the app has listed: the models that may be read, and the changes that may be made."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Column, Table, inspect

Rows = Callable[[Any], Any]


def table_of(model: Any) -> Table:
    """A mapped class's own table, or the table itself."""
    table: Table = model if isinstance(model, Table) else inspect(model).local_table
    return table


def columns_of(model: Any) -> dict[str, Column[Any]]:
    """By attribute name, with the inherited ones."""
    if isinstance(model, Table):
        return dict(model.columns.items())
    return {name: column for name, column in inspect(model).columns.items() if isinstance(column, Column)}


@dataclass(frozen=True)
class Exposed:
    """A listed model or table. `Adapter.expose` describes the fields."""

    model: Any
    rows: Rows | None = None
    via: tuple[str, ...] = ()
    fields: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    json_keys: Mapping[str, str] = field(default_factory=dict)
    owner: str | None = None
    catalogue: Mapping[str, Any] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        return table_of(self.model)

    @property
    def columns(self) -> dict[str, Column[Any]]:
        """Those of its own table, by attribute name."""
        return {name: column for name, column in columns_of(self.model).items() if column.table is self.table}

    def shows(self, name: str) -> bool:
        return name not in self.exclude and (self.fields is None or name in self.fields)


@dataclass(frozen=True)
class Action:
    """A change that users may ask for. `Adapter.allow` describes the fields."""

    name: str
    verb: str
    model: Any
    fields: Sequence[str]
    function: Callable[[Any, Any, Any, dict[str, Any]], Any]
    when: Callable[[Any], bool]
    rows: Rows | None
    description: str


@dataclass
class Registry:
    """All that the app has listed, and how it is to be described."""

    timezone: str | None
    translate: Callable[[Any, str], str]
    app_prompt: str
    exposed: dict[Table, Exposed] = field(default_factory=dict)
    actions: dict[str, Action] = field(default_factory=dict)
