"""Examples that code makes from a user's own tables. They hold names from the catalogue, and nothing from rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from fidara_core.catalogue import Catalogue, Column, Table
from fidara_core.ir import parent_path
from fidara_core.text import plural, singular
from fidara_tools.planning.masking import compact
from fidara_tools.planning.references import visible_columns
from fidara_tools.planning.short.form import ShortQuery


def made_examples(catalogue: Catalogue, tables: Sequence[Table]) -> str:
    """One of each kind that the tables allow. They depend on no question, so a provider can cache them."""
    found = (next(kind(catalogue, tables), None) for kind in (_most_children, _figure_by_text))
    lines = [
        short_example(question, ShortQuery.model_validate(query)) for question, query in filter(None, found)
    ]
    return "\n".join(["Examples on these tables:", *lines]) if lines else ""


def short_example(question: str, query: ShortQuery) -> str:
    return f"Question: {question}\n{compact({'query': query.model_dump()})}"


def _most_children(catalogue: Catalogue, tables: Sequence[Table]) -> Iterator[tuple[str, dict[str, Any]]]:
    """A table that only links two others has a name that no question would use."""
    for child in (table for table in tables if _attributes(table, "string", "date", "datetime", "decimal")):
        for parent in tables:
            if parent.name_columns and len(parent_path(catalogue, child.name, parent.name) or ()) == 1:
                yield (
                    f"Which {singular(parent.label.lower())} has the most {_rows(child)}?",
                    {
                        "select": [f"{parent.name}.{name}" for name in parent.name_columns],
                        "order_by": [{"term": f"count({child.name}.*)", "direction": "desc"}],
                        "limit": 1,
                    },
                )


def _figure_by_text(catalogue: Catalogue, tables: Sequence[Table]) -> Iterator[tuple[str, dict[str, Any]]]:
    for table in tables:
        for text in _attributes(table, "string"):
            for number in _attributes(table, "integer", "decimal", "number"):
                yield (
                    f"For each {text.label.lower()}, show the number of {_rows(table)} "
                    f"and the highest {number.label.lower()}.",
                    {
                        "select": [
                            f"{table.name}.{text.name}",
                            f"count({table.name}.*)",
                            f"max({table.name}.{number.name})",
                        ]
                    },
                )


def _attributes(table: Table, *types: str) -> list[Column]:
    keys = {
        *table.primary_key,
        *table.name_columns,
        *(name for key in table.foreign_keys for name in key.columns),
    }
    return [column for column in visible_columns(table) if column.type in types and column.name not in keys]


def _rows(table: Table) -> str:
    return plural(singular(table.label.lower()))
