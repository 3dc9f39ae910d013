"""Which of a sheet's columns say what a row is about: its record, and its period."""

from collections.abc import Sequence
from datetime import date

from fidara_agents_builtin.records.guided.answers import Answers, OpenQuestion
from fidara_agents_builtin.records.guided.words import ENGLISH, names_a_column, names_a_record, words_of
from fidara_agents_builtin.records.sheets.fill.cells import texts_of
from fidara_agents_builtin.records.sheets.fill.periods import Periods
from fidara_agents_builtin.records.sheets.fill.plan import Key
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.tasks import say
from fidara_core import Context, DataError, Invalid
from fidara_core.catalogue import Catalogue
from fidara_core.ir import parent_path

# Each table that is tried for a column's names takes a query.
MOST_TABLES_TRIED = 12
NAMES_TRIED = 20


def period_column(sheet: Sheet, periods: Periods) -> tuple[str | None, str | None]:
    """The column that gives each row's period, and the unit that its header names."""
    for at, column in enumerate(sheet.columns):
        words, cells = words_of(column.name), {row[at] for row in sheet.rows} - {None}
        is_named = len(words) == 1 and words <= set(ENGLISH["headers"]["period"])
        if is_named and any(isinstance(cell, date) or periods.is_named_by(str(cell)) for cell in cells):
            return column.name, next(iter(words - {"period", "date"}), None)
    return None, None


async def find_keys(context: Context, sheet: Sheet, period: str | None, answers: Answers) -> list[Key]:
    """Raises `OpenQuestion` for a column that its header does not explain, if the rows need it to be told apart."""
    catalogue = context.data.catalogue
    refs: dict[str, str] = {}
    unexplained: dict[str, list[str]] = {}
    for column in sheet.columns:
        if column.name == period or not any(texts_of(sheet, column.name)):
            continue
        found = _refs_named_by(column.name, catalogue, ids_only=column.type != "string")
        if column.name in answers.keys:
            refs |= {column.name: ref} if (ref := answers.keys[column.name]) else {}
        elif len(found) == 1:
            refs[column.name] = found[0]
        elif column.type == "string":
            unexplained[column.name] = found
    keys = [Key(column=name, ref=ref) for name, ref in refs.items()]
    for key in reversed(list(keys)):
        if any(_follows_from(key, other, catalogue) for other in keys if other is not key):
            keys.remove(key)
    told = [*(key.column for key in keys), *filter(None, [period])]
    # In "Company, City" the city is known and may even be unique, but the rows are about the companies.
    first_key = min((sheet.find(key.column) or 0 for key in keys), default=len(sheet.columns))
    doubtful = {
        name: found
        for name, found in unexplained.items()
        if not _tell_rows_apart(sheet, told) or (sheet.find(name) or 0) < first_key
    }
    # A "Status" beside a list of customers may be the user's own, and would narrow each figure unseen.
    for key in keys[1:]:
        table, _, name = key.ref.rpartition(".")
        is_spare = _tell_rows_apart(sheet, [each for each in told if each != key.column])
        if is_spare and key.column not in answers.keys and name not in catalogue.tables[table].name_columns:
            doubtful[key.column] = [key.ref]
    for name, found in doubtful.items():
        if (options := await _options(context, sheet, name, found)) or told:
            wording = "which_key" if options else "unknown_key"
            options[say("not_a_key", context.user.locale)] = {"keys": {name: None}}
            raise OpenQuestion(say(wording, context.user.locale, column=name), options)
    if not told:
        raise Invalid(say("no_key", context.user.locale))
    return keys


def _tell_rows_apart(sheet: Sheet, columns: Sequence[str]) -> bool:
    texts = [texts_of(sheet, name) for name in columns]
    return len(set(zip(*texts, strict=True))) == len(sheet.rows)


def _refs_named_by(header: str, catalogue: Catalogue, *, ids_only: bool) -> list[str]:
    """A table's own word comes before a column's: "Region" is the regions, not some table's column of that name."""
    tables = catalogue.tables.values()
    records = [
        f"{t.name}.{t.name_columns[-1]}" for t in tables if t.name_columns and names_a_record(header, t)
    ]
    ids = [
        f"{table.name}.{name}"
        for table in tables
        for name in table.primary_key
        if len(table.primary_key) == 1 and name in table.columns and len(words_of(header)) > 1
        if names_a_column(header, table, table.columns[name])
    ]
    if ids or ids_only or records:
        return ids if ids or ids_only else records
    return [
        f"{table.name}.{column.name}"
        for table in tables
        for column in table.columns.values()
        if column.type == "string" and names_a_column(header, table, column)
    ]


def _follows_from(key: Key, other: Key, catalogue: Catalogue) -> bool:
    """Whether the other key names a record that has this one's value, as a customer has a city and a region."""
    (name, _, _), (owner, _, column) = key.ref.rpartition("."), other.ref.rpartition(".")
    table = catalogue.tables[owner]
    is_record = column in table.name_columns or (column,) == table.primary_key
    return is_record and (name == owner or parent_path(catalogue, owner, name) is not None)


async def _options(
    context: Context, sheet: Sheet, column: str, named: Sequence[str]
) -> dict[str, dict[str, object]]:
    """The app's columns in which some of this one's texts are found, those with the most first."""
    tables = context.data.catalogue.tables
    referred = [key.table for table in tables.values() for key in table.foreign_keys]
    by_use = sorted((t for t in tables.values() if t.name_columns), key=lambda t: -referred.count(t.name))
    refs = dict.fromkeys(
        [*named[:MOST_TABLES_TRIED], *(f"{t.name}.{t.name_columns[-1]}" for t in by_use[:MOST_TABLES_TRIED])]
    )
    texts, hits = list(dict.fromkeys(filter(None, texts_of(sheet, column))))[:NAMES_TRIED], {}
    for ref in refs:
        table, _, name = ref.rpartition(".")
        try:
            found = (await context.data.match(table, name, texts)).found
        except DataError:
            continue
        label = f"{tables[table].label}: {tables[table].columns[name].label}"
        hits[ref, label] = sum(each.kind in ("exact", "probable") for each in found.values())
    return {
        say("key_option", context.user.locale, label=label, count=count, of=len(texts)): {
            "keys": {column: ref}
        }
        for (ref, label), count in sorted(hits.items(), key=lambda each: -each[1])
        if count
    }
