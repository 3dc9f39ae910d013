"""The semantics overlay: the wording, defaults, computed columns, filters and metrics that an operator adds."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, PrivateAttr, ValidationError, field_validator

from fidara_core.catalogue.document import ColumnMeaning, Entry, Name, TableMeaning
from fidara_core.catalogue.faults import describe_fault
from fidara_core.catalogue.model import Calendar
from fidara_core.catalogue.wording import Translator, Wording, Words
from fidara_core.errors import PlanError, StartupError
from fidara_core.text import read_yaml
from fidara_core.text.translations import fallbacks

SECURITY_KEYS = {"record_scope", "row_filter", "scope_via", "denied_columns"}
_APP_KEYS = {
    "scope_note",
    "scope_whole",
    "actions",
    "restricted",
    "db_type",
    "param_style",
    "max_rows",
    "schedules",
    "timezone",
}
_APP_COLUMN_KEYS = {
    "name",
    "schema",
    "type",
    "fk",
    "primary_key",
    "foreign_keys",
    "values",
    "scale",
    "instant",
    "precision",
    "indexed",
    "unique",
}
_NAMED_IN_TABLE = (("columns",), ("computed",), ("filters",))
_MAX_DEPTH = 12

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Month = Literal[
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
]  # fmt: skip
PlainName = Annotated[str, Field(pattern=r"^[\p{L}_]\w*$")]


class CalendarOverlay(Entry):
    week_start: Weekday = "monday"
    fiscal_year_start: Month = "january"
    fiscal_year_named_by: Literal["end", "start"] = "end"
    """Whether a fiscal year takes the number of the calendar year that it ends in or starts in."""

    @field_validator("week_start", "fiscal_year_start", mode="before")
    @classmethod
    def _in_any_case(cls, name: Any) -> Any:
        return name.lower() if isinstance(name, str) else name

    def settled(self) -> Calendar:
        return Calendar(
            week_start=get_args(Weekday).index(self.week_start),
            fiscal_start_month=get_args(Month).index(self.fiscal_year_start) + 1,
            fiscal_named_by=self.fiscal_year_named_by,
        )


class ColumnOverlay(ColumnMeaning):
    """What an overlay says of one of the app's columns."""

    hidden: bool = False
    """Leaves it out of lists and prompts. It is not security."""
    optional: bool = False
    """Some installations or roles lack it, so its absence is no fault. What uses it is then left out."""


class ComputedDefinition(ColumnOverlay):
    """A read-only column. It does not exist for a user who lacks anything that it uses."""

    sql: Name
    """An expression on the row's columns, its parents' as table.column, and aggregates of a child table's."""


class FilterDefinition(Entry):
    """A word for some of a table's rows. It does not exist for a user who lacks anything that it uses."""

    sql: Name
    """A condition on the row's columns, its parents' as table.column, and aggregates of a child table's."""
    label: Wording = ""
    synonyms: Words = Field(default_factory=list)
    description: Wording = ""
    """What it means, in words that answers show."""
    date: Name | None = None
    """With a period, as in "new customers in March", the word means only that this column is in that period."""


class TableOverlay(TableMeaning):
    """What an overlay says of one of the app's tables."""

    columns: dict[str, ColumnOverlay] = Field(default_factory=dict)
    computed: dict[PlainName, ComputedDefinition] = Field(default_factory=dict)
    filters: dict[PlainName, FilterDefinition] = Field(default_factory=dict)
    optional: bool = False
    """Some installations or roles lack it, so its absence is no fault. What uses it is then left out."""


class MetricDefinition(Entry):
    """A named figure. It does not exist for a user who lacks anything that it uses."""

    table: Name
    sql: Name
    """An aggregate such as SUM(amount), or arithmetic on aggregates and on other metrics' names."""
    where: Name | None = None
    """A SQL condition on the rows that count."""
    date: Name | None = None
    """The column that periods apply to: the table's own, or a parent's as table.column."""
    label: Wording = ""
    synonyms: Words = Field(default_factory=list)
    description: Wording = ""
    percent: bool = False
    """Shows 0.25 as 25%."""
    unit: Name | None = None
    """The figure's currency or unit, such as USD, where its columns state none."""


class Overlay(Entry):
    """Business meaning for Fidara to add to an app's catalogue. It never holds security."""

    app_prompt: Wording = ""
    """What a planner should know about the business. It is added to the app's own."""
    calendar: CalendarOverlay = CalendarOverlay()
    tables: dict[str, TableOverlay] = Field(default_factory=dict)
    metrics: dict[PlainName, MetricDefinition] = Field(default_factory=dict)
    key_metrics: list[Name] = Field(default_factory=list)
    """The metrics that say how the business is doing. The first is what "best" and "top" rank by."""
    # This one is in English. The others are made from its documents when a user first needs them.
    _documents: Sequence[tuple[str, Any]] = PrivateAttr(())
    _in_language: dict[str, "Overlay | None"] = PrivateAttr(default_factory=dict)

    def for_locale(self, locale: str) -> "Overlay":
        """The overlay with its wording in a user's language, where it has that."""
        if not (tag := next((tag for tag in fallbacks(locale) if tag in self._in_language), None)):
            return self
        overlay = self._in_language[tag] = self._in_language[tag] or _merged(self._documents, Translator(tag))
        return overlay

    @cached_property
    def fingerprint(self) -> str:
        return sha256(json.dumps(self.model_dump()).encode()).hexdigest()

    def merged_with(self, later: "Overlay") -> "Overlay":
        """Both overlays as one. The later one's values win, and lists are joined."""
        merged = _merge(self.model_dump(exclude_unset=True), later.model_dump(exclude_unset=True))
        # A definition is replaced whole: half of one and half of another would mean neither.
        for name, table in later.tables.items():
            for key, definitions in (("computed", table.computed), ("filters", table.filters)):
                if definitions:
                    merged["tables"][name][key] |= definitions
        prompts = (self.app_prompt.strip(), later.app_prompt.strip())
        return Overlay.model_validate(
            merged
            | {
                "metrics": self.metrics | later.metrics,
                "key_metrics": later.key_metrics or self.key_metrics,
                "app_prompt": "\n".join(filter(None, prompts)),
            }
        )


def load_overlay(documents: Sequence[Path | Mapping[str, Any]]) -> Overlay:
    """Merges YAML files and plug-ins' documents. Later values win, and lists are joined."""
    named = [
        (str(each), read_yaml(each))
        if isinstance(each, Path)
        else (f"Overlay document {number} (from a plug-in)", each)
        for number, each in enumerate(documents, 1)
    ]
    english = Translator("en")
    merged = _merged(named, english)
    if others := english.languages - {"en"}:
        merged._documents, merged._in_language = named, dict.fromkeys(others)
    return merged


def _merged(documents: Sequence[tuple[str, Any]], translate: Translator) -> Overlay:
    merged = Overlay()
    for source, data in documents:
        merged = merged.merged_with(_checked(_present(data, source, (), translate), source))
    return merged


def _checked(data: Any, source: str) -> Overlay:
    try:
        overlay = Overlay.model_validate(data)
    except ValidationError as error:
        raise StartupError(f"{source}: {describe_fault(error, data, Overlay)}") from None
    for place, sql in _sql_in(overlay):
        if sql and (fault := _syntax_fault(sql)):
            raise StartupError(f"{source}: {place}: {fault}")
    return overlay


def _sql_in(overlay: Overlay) -> Iterator[tuple[str, str | None]]:
    for name, metric in overlay.metrics.items():
        yield from ((f"metrics.{name}.sql", metric.sql), (f"metrics.{name}.where", metric.where))
    for table, added in overlay.tables.items():
        yield from ((f"tables.{table}.computed.{name}.sql", c.sql) for name, c in added.computed.items())
        yield from ((f"tables.{table}.filters.{name}.sql", f.sql) for name, f in added.filters.items())


def _present(data: Any, source: str, path: tuple[str, ...], translate: Translator) -> Any:
    """The data in one language, without null values and `x_` keys, once it is known to hold no security key."""
    if len(path) > _MAX_DEPTH:
        raise StartupError(f"{source}: {'.'.join(path[:4])} is nested too deeply.")
    if isinstance(data, list | tuple):
        return [_present(item, source, (*path, str(i)), translate) for i, item in enumerate(data)]
    if not isinstance(data, Mapping):
        return data
    # Here the keys are the names of tables, columns or metrics, and a column may well be called "type".
    holds_names = path in (("tables",), ("metrics",)) or (
        path[:1] == ("tables",) and path[2:] in _NAMED_IN_TABLE
    )
    kept = {}
    for key, value in data.items():
        place = (*path, str(key))
        describes_column = path[:1] == ("tables",) and path[2:3] in ((), ("columns",), ("computed",))
        app_only = not holds_names and (key in _APP_KEYS or (key in _APP_COLUMN_KEYS and describes_column))
        if app_only or str(key).lower() in SECURITY_KEYS:
            raise StartupError(
                f"{source}: {'.'.join(place)} is a security key, or one that security rests on. "
                "Only the app's catalogue may set it."
            )
        value = _present(value, source, place, translate)
        if value is not None and (holds_names or not str(key).startswith("x_")):
            kept[key] = value
    return kept if holds_names else translate(kept)


def _syntax_fault(sql: str) -> str | None:
    from fidara_core.catalogue.sql.parse import parse_expression

    try:
        parse_expression(sql)
    except PlanError as error:
        return str(error)
    return None


def _merge(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merge(earlier.get(key), value) for key, value in later.items()}
    return earlier + later if isinstance(earlier, list) and isinstance(later, list) else later
