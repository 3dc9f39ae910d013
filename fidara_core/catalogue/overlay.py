"""The semantics overlay: wording, defaults, metrics and the calendar that an operator adds."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, ValidationError, field_validator

from fidara_core.catalogue.document import ColumnMeaning, Entry, Name, TableMeaning
from fidara_core.catalogue.faults import describe_fault
from fidara_core.catalogue.model import Calendar
from fidara_core.errors import PlanError, StartupError
from fidara_core.text import read_yaml

_SECURITY_KEYS = {"record_scope", "row_filter", "scope_via", "denied_columns"}
_APP_KEYS = {
    "scope_note",
    "scope_whole",
    "actions",
    "restricted",
    "db_type",
    "param_style",
    "max_rows",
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
}
_MAX_DEPTH = 12

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Month = Literal[
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
]  # fmt: skip
MetricName = Annotated[str, Field(pattern=r"^[\p{L}_]\w*$")]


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


class TableOverlay(TableMeaning):
    columns: dict[str, ColumnMeaning] = Field(default_factory=dict)


class MetricDefinition(Entry):
    """A named figure. It does not exist for a user who lacks anything that it uses."""

    table: Name
    sql: Name
    """An aggregate such as SUM(amount), or arithmetic on aggregates and on other metrics' names."""
    where: Name | None = None
    """A SQL condition on the rows that count."""
    date: Name | None = None
    """The column that periods apply to: the table's own, or a parent's as table.column."""
    label: str = ""
    synonyms: list[str] = Field(default_factory=list)
    description: str = ""
    percent: bool = False
    """Shows 0.25 as 25%."""


class Overlay(Entry):
    """Business meaning for Fidara to add to an app's catalogue. It never holds security."""

    app_prompt: str = ""
    """What a planner should know about the business. It is added to the app's own."""
    calendar: CalendarOverlay = CalendarOverlay()
    tables: dict[str, TableOverlay] = Field(default_factory=dict)
    metrics: dict[MetricName, MetricDefinition] = Field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(json.dumps(self.model_dump()).encode()).hexdigest()

    def with_metrics(self, definitions: Mapping[str, MetricDefinition]) -> "Overlay":
        """This overlay with more metrics, by name. Each replaces any of the same name."""
        if not definitions:
            return self
        metrics = {**self.metrics, **definitions}
        return Overlay(
            app_prompt=self.app_prompt, calendar=self.calendar, tables=self.tables, metrics=metrics
        )


def load_overlay(documents: Sequence[Path | Mapping[str, Any]]) -> Overlay:
    """Merges YAML files and plug-ins' documents. Later values win, and lists are joined."""
    merged: dict[str, Any] = {}
    prompts = []
    for number, document in enumerate(documents, 1):
        source = (
            str(document) if isinstance(document, Path) else f"Overlay document {number} (from a plug-in)"
        )
        overlay = _checked(read_yaml(document) if isinstance(document, Path) else document, source)
        merged = _merge(merged, overlay.model_dump(exclude_unset=True)) | {
            # A metric is replaced whole: half of one definition and half of another would mean neither.
            "metrics": merged.get("metrics", {}) | overlay.metrics
        }
        prompts.append(overlay.app_prompt.strip())
    return Overlay.model_validate(merged | {"app_prompt": "\n".join(filter(None, prompts))})


def _checked(data: Any, source: str) -> Overlay:
    data = _present(data, source, ())
    try:
        overlay = Overlay.model_validate(data)
    except ValidationError as error:
        raise StartupError(f"{source}: {describe_fault(error, data, Overlay)}") from None
    for name, metric in overlay.metrics.items():
        for key, sql in (("sql", metric.sql), ("where", metric.where)):
            if sql and (fault := _syntax_fault(sql)):
                raise StartupError(f"{source}: metrics.{name}.{key}: {fault}")
    return overlay


def _present(data: Any, source: str, path: tuple[str, ...]) -> Any:
    """The data without null values and `x_` keys, once it is known to hold no security key."""
    if len(path) > _MAX_DEPTH:
        raise StartupError(f"{source}: {'.'.join(path[:4])} is nested too deeply.")
    if isinstance(data, list | tuple):
        return [_present(item, source, (*path, str(i))) for i, item in enumerate(data)]
    if not isinstance(data, Mapping):
        return data
    # Here the keys are the names of tables, columns or metrics, and a column may well be called "type".
    holds_names = path in (("tables",), ("metrics",)) or (path[:1], path[2:]) == (("tables",), ("columns",))
    kept = {}
    for key, value in data.items():
        place = (*path, str(key))
        describes_column = path[:1] == ("tables",) and path[2:3] in ((), ("columns",))
        app_only = not holds_names and (key in _APP_KEYS or (key in _APP_COLUMN_KEYS and describes_column))
        if app_only or str(key).lower() in _SECURITY_KEYS:
            raise StartupError(
                f"{source}: {'.'.join(place)} is a security key, or one that security rests on. "
                "Only the app's catalogue may set it."
            )
        value = _present(value, source, place)
        if value is not None and (holds_names or not str(key).startswith("x_")):
            kept[key] = value
    return kept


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
