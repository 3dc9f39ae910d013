"""An import's mapping, from the sheet's headers and the names of an action's fields."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from fidara_agents_builtin.records.guided.answers import Answers, OpenQuestion
from fidara_agents_builtin.records.guided.words import (
    ENGLISH,
    any_of,
    names_a_column,
    names_a_record,
    names_of,
    words_of,
)
from fidara_agents_builtin.records.sheets.book import Book
from fidara_agents_builtin.records.sheets.imports.plan import ImportPlan, Mapped
from fidara_agents_builtin.records.sheets.reading import Sheet, SheetColumn, is_xlsx
from fidara_agents_builtin.records.tasks import say
from fidara_core import Form, FormField, Invalid, TooLarge
from fidara_core.catalogue import Catalogue, Table
from fidara_core.text import fold, many

MOST_ACTIONS = 8
MOST_COLUMNS_OFFERED = 30
# How well a header fits a field: by one of its names, by a name of its kind, by its values, or by part of a name.
EXACT, USUAL, BY_VALUES, IN_PART, NOT_AT_ALL = 4, 3, 2, 1, 0
_NAME_HEADERS = set(map(words_of, ENGLISH["headers"]["name"]))
# No action has a field of this name, so it can stand for the column that names the record to update.
_TARGET = ""


def import_plan(
    book: Book, sheet: Sheet, forms: Sequence[Form], catalogue: Catalogue, answers: Answers
) -> tuple[ImportPlan, str]:
    """The mapping, and a sentence that tells it. Blocks, and raises `OpenQuestion`."""
    locale = book.locale
    matched = {form.action: _match(sheet, form, catalogue) for form in forms}
    form = _chosen(forms, matched, sheet, answers, locale)
    table, columns = catalogue.tables[form.table], matched[form.action] | answers.columns
    needed = {each.name: each.label for each in form.fields if each.required and form.verb == "create"}
    needed |= {_TARGET: form.label} if form.verb == "update" else {}
    for name, label in needed.items():
        if name not in columns and name not in answers.constants:
            raise _which_column(sheet, form, name, label, columns, locale)
    target = columns.pop(_TARGET, None)
    fields = [
        Mapped(
            field=field.name,
            column=header,
            by=_code_column(header, catalogue.tables.get(field.table or "")),
            times_100=_is_in_percent(table, field) and _holds_fractions(book, sheet, header),
        )
        for field in form.fields
        if (header := columns.get(field.name)) and header != target
    ]
    if not fields:
        raise Invalid(say("no_field_matches", locale, label=form.label))
    labels = {field.name: field.label for field in form.fields}
    told = ", ".join(f"“{each.column}” → {labels[each.field]}" for each in fields)
    fields += [Mapped(field=name, constant=value) for name, value in answers.constants.items()]
    plan = ImportPlan(
        action=form.action,
        fields=fields,
        target_column=target,
        target_by=target and _code_column(target, table),
    )
    return plan, say("columns_matched", locale, columns=told)


def _chosen(
    forms: Sequence[Form],
    matched: Mapping[str, Mapping[str, str]],
    sheet: Sheet,
    answers: Answers,
    locale: str,
) -> Form:
    """Headers cannot tell adding records from changing them, so the user says which, unless there is one action."""
    if len(chosen := [form for form in forms if answers.action in (None, form.action)]) == 1:
        return chosen[0]
    counts = {action: len(set(columns.values())) for action, columns in matched.items()}
    ranked = sorted(forms, key=lambda form: (-counts[form.action], form.verb))
    fitting = [form for form in ranked if 2 * counts[form.action] >= counts[ranked[0].action]]
    alike, options = Counter((form.verb, form.label) for form in forms), {}
    for form in fitting[:MOST_ACTIONS]:
        records = many(form.label, locale)
        if alike[form.verb, form.label] > 1:
            records = say("by_action", locale, records=records, action=form.description or form.action)
        label = say(
            f"as_{form.verb}", locale, records=records, count=counts[form.action], of=len(sheet.columns)
        )
        options[label] = {"action": form.action}
    raise OpenQuestion(say("which_action", locale), options)


def _which_column(
    sheet: Sheet, form: Form, field: str, label: str, taken: Mapping[str, str], locale: str
) -> OpenQuestion | Invalid:
    free = [each.name for each in sheet.columns if field == _TARGET or each.name not in taken.values()]
    options: dict[str, Mapping[str, object]] = {
        name: {"columns": {field: name}} for name in free[:MOST_COLUMNS_OFFERED]
    }
    for option in described.options[:MOST_COLUMNS_OFFERED] if (described := form.field(field)) else ():
        options[say("for_every_row", locale, value=option.label)] = {"constants": {field: option.value}}
    if not options:
        return Invalid(say("lacks_column", locale, label=form.label, field=label))
    return OpenQuestion(
        say("which_target" if field == _TARGET else "which_column", locale, field=label), options
    )


def _match(sheet: Sheet, form: Form, catalogue: Catalogue) -> dict[str, str]:
    """Headers by field. The best fits go first, and where two fit equally well neither is taken."""
    table = catalogue.tables[form.table]
    scores = {
        (field.name, column.name): _fit(
            column, [row[at] for row in sheet.rows[:200]], field, table, catalogue
        )
        for at, column in enumerate(sheet.columns)
        for field in form.fields
    }
    matched: dict[str, str] = {}
    tied: set[str] = set()
    for level in (EXACT, USUAL, BY_VALUES, IN_PART):
        pairs = [
            (field, header)
            for (field, header), score in scores.items()
            if score == level and field not in {*matched, *tied} and header not in {*matched.values(), *tied}
        ]
        fields, headers = Counter(field for field, _ in pairs), Counter(header for _, header in pairs)
        matched |= {field: header for field, header in pairs if fields[field] == headers[header] == 1}
        tied |= {name for field, header in pairs if field not in matched for name in (field, header)}
    if form.verb == "update" and (target := _target(sheet, table)):
        matched[_TARGET] = target
    return matched


def _fit(
    column: SheetColumn, cells: Sequence[object], field: FormField, table: Table, catalogue: Catalogue
) -> int:
    header, words = column.name, words_of(column.name)
    own, parent = table.columns.get(field.name), catalogue.tables.get(field.table or "")
    names = {words_of(field.label), words_of(field.name), *(names_of(own) if own else ())}
    if words in names or (own and names_a_column(header, table, own)):
        return EXACT
    if parent and (
        words - {"name"} in names or names_a_record(header, parent) or _code_column(header, parent)
    ):
        return USUAL
    if table.name_columns == (field.name,) and (words in _NAME_HEADERS or names_a_record(header, table)):
        return USUAL
    values = {fold(str(cell)) for cell in cells if cell is not None}
    options = {fold(str(text)) for each in field.options for text in (each.value, each.label)}
    if column.type == "string" and values and values <= options:
        return BY_VALUES
    kinds = {"number": column.is_number, "date": column.type in ("date", "datetime")}
    # A bare "ID" or "Name" is part of many names, and so is the table's own word.
    telling = words - {"id", "name"} - any_of(names_of(table))
    is_part = telling and "id" not in words and any(words < name for name in names)
    return IN_PART if is_part and kinds.get(field.kind, True) else NOT_AT_ALL


def _target(sheet: Sheet, table: Table) -> str | None:
    """The one column that names the records, by their id if the sheet has that."""
    keys = [table.columns[name] for name in table.primary_key if name in table.columns]
    by_id = [
        c.name
        for c in sheet.columns
        if len(keys) == 1 and words_of(c.name) != {"id"} and names_a_column(c.name, table, keys[0])
    ]
    by_name = [
        c.name for c in sheet.columns if words_of(c.name) in _NAME_HEADERS or names_a_record(c.name, table)
    ]
    return found[0] if len(found := by_id or by_name) == 1 else None


def _code_column(header: str, table: Table | None) -> str | None:
    """The table's column of codes that a header names, as "SKU" and "Customer code" do."""
    words = words_of(header)
    # A bare "Email" or "Number" is the row's own, not that of a record that it refers to.
    if (
        table is None
        or words.isdisjoint(ENGLISH["headers"]["code"])
        or (len(words) == 1 and "sku" not in words)
    ):
        return None
    columns = (each for each in table.columns.values() if each.name not in table.name_columns)
    return next((each.name for each in columns if names_a_column(header, table, each)), None)


def _is_in_percent(table: Table, field: FormField) -> bool:
    own = table.columns.get(field.name)
    return bool(own and own.unit == "%") or not words_of(field.name).isdisjoint(
        ("percent", "percentage", "pct")
    )


def _holds_fractions(book: Book, sheet: Sheet, header: str) -> bool:
    """Whether the cells show as 15%, and so hold 0.15."""
    column = next(each for each in sheet.columns if each.name == header)
    if column.unit != "%" and is_xlsx(book.content):
        with suppress(TooLarge):
            xml = book.editor(sheet).xml
            return any(
                xml.styles.shows_percent(xml.style(row, column.place)) for row in sheet.layout.rows[:200]
            )
    return column.unit == "%"
