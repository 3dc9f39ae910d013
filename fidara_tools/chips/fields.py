"""What an answer can be filtered or grouped by: the records and columns at or above its table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from fidara_core.catalogue import Catalogue, Column, Table
from fidara_core.ir import parent_path
from fidara_core.text import capitalised, is_english, many, one
from fidara_tools.chips.wording import say
from fidara_tools.editing.steps import reaches
from fidara_tools.followups.subject import Subject
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.meanings import Field as Meaning
from fidara_tools.planning.direct.meanings import Meanings, is_amount
from fidara_tools.suggestions.topics import breakdowns, of_count
from fidara_tools.suggestions.topics import spoken as in_lower_case

MOST_TABLES = 12


@dataclass(frozen=True)
class Field:
    """`id` is a record's table, or else the same as `ref`, which a filter tests.

    The values of a `listed` column are declared, and those of a `text` are read from rows.
    """

    id: str
    ref: str
    label: str
    kind: Literal["record", "listed", "text", "flag", "number"]
    groups: bool = True

    @property
    def table(self) -> str:
        return self.ref.rpartition(".")[0]

    @property
    def column(self) -> str:
        return self.ref.rpartition(".")[2]


def fields_of(subject: Subject, locale: str) -> list[Field]:
    catalogue, step = subject.catalogue, subject.step
    fields = _fields(catalogue, step.from_, locale)
    reached = {table for table in {each.table for each in fields} if reaches(step, table, catalogue)}
    return [each for each in fields if each.table in reached]


@lru_cache(maxsize=256)
def _fields(catalogue: Catalogue, root: str, locale: str) -> list[Field]:
    """The most telling come first, and then the nearest."""
    lexicon, tables = lexicon_of(catalogue), catalogue.tables
    near = [name for name in lexicon.routes.ancestors(root) if parent_path(catalogue, root, name) is not None]
    own = {root, *([key.table] if (key := tables[root].part_of) else [])}
    ranks = {each.source: place for place, each in enumerate(breakdowns(of_count(tables[root]), catalogue))}
    found: list[tuple[int, Field]] = []
    for table in (tables[name] for name in near[:MOST_TABLES]):
        if table.name_columns and len(table.primary_key) == 1 and table.name not in own - {root}:
            source = f"{table.name}.{table.name_columns[0]}"
            label = capitalised(_role(root, table, catalogue, locale))
            record = Field(
                table.name, f"{table.name}.{table.primary_key[0]}", label, "record", table.name != root
            )
            found.append((ranks.get(source, len(ranks)), record))
        columns = _columns(
            table, _role(root, table, catalogue, locale), Meanings(lexicon), table.name in own, locale
        )
        found += [(ranks.get(each.ref, len(ranks)), each) for each in columns]
    return [field for _, field in sorted(found, key=lambda each: each[0])]


def _role(root: str, table: Table, catalogue: Catalogue, locale: str) -> str:
    """What a record is to the table below it: an employee is a customer's "sales rep"."""
    path = parent_path(catalogue, root, table.name)
    if not path:
        return spoken(one(table.label, locale), locale)
    key = catalogue.tables[path[-2].table if path[1:] else root].columns.get(path[-1].columns[0])
    is_role = key and key.name.lower().endswith("id") and key.label.lower() != "id"
    role = re.sub(" id$", "", key.label, flags=re.I) if key and is_role else one(table.label, locale)
    return spoken(role, locale)


def _columns(table: Table, record: str, meanings: Meanings, own: bool, locale: str) -> Iterator[Field]:
    def label(name: str) -> str:
        if own or record.lower() in name.lower():
            return capitalised(name)
        return capitalised(say("of_record", locale, record=record, name=spoken(name, locale)))

    for named in table.filters.values():
        ref = f"{table.name}.{named.name}"
        words = say("of_kind", locale, kind=spoken(named.label, locale), records=many(table.label, locale))
        yield Field(
            ref,
            ref,
            capitalised(named.label if own or record.lower() in named.label.lower() else words),
            "flag",
            groups=False,
        )
    keys = {*table.primary_key, *table.name_columns, *(c for key in table.foreign_keys for c in key.columns)}
    for column in table.columns.values():
        ref = f"{table.name}.{column.name}"
        if column.hidden or column.reads_children or column.name in keys:
            continue
        if column.type == "boolean":
            yield Field(ref, ref, label(column.label), "flag")
        elif column.values and column.values.options:
            yield Field(ref, ref, label(column.label), "listed")
        elif column.type == "string" and meanings.is_kind(Meaning((), table.name, (column.name,))):
            yield Field(ref, ref, label(column.label), "text")
        elif own and is_amount(column) and has_one_unit(column):
            yield Field(ref, ref, label(column.label), "number", groups=False)


def spoken(label: str, locale: str) -> str:
    """A label in mid-sentence. Outside English it stays as it is."""
    return in_lower_case(label) if is_english(locale) else label


def has_one_unit(column: Column) -> bool:
    """A typed number means nothing against amounts in several currencies."""
    return not (column.unit_column or column.mixed_units)
