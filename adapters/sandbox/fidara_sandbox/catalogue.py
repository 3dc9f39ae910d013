"""Makes each user's catalogue from the reflected tables and the access file.

All are made at the start, so that a name which the database lacks stops it: a misspelt denial must
not leave the real column readable.
"""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from fidara_sandbox.access import Access, Condition, Grant, Role, TableFacts, UnitColumn, Value
from fidara_sandbox.errors import SandboxError
from fidara_sandbox.reflection import Entry, Key, Table

ATTRIBUTE = re.compile(r"\{user\.([^{}]*)\}")
# The type of a column whose stored form is given without one.
FORM_TYPES = {
    **dict.fromkeys(("hundredths", "thousandths", "text"), "decimal"),
    **dict.fromkeys(("unix_seconds", "unix_millis"), "datetime"),
    "yyyymmdd": "date",
    "float32": "number",
    "y_n": "boolean",
}
# The types under which a form that was reflected still holds.
KEPT_FORMS = {
    "text": ("integer", "decimal", "number"),
    "float32": ("decimal", "number"),
    "interval": ("number",),
    "bit": ("integer",),
}


def catalogues(access: Access, tables: Mapping[str, Table], engine: Entry) -> dict[str, Entry]:
    """By login. `engine` holds the keys that describe the database."""
    for name, facts in access.tables.items():
        _require(name, tables, "tables", "table")
        _add_forms(tables[name], facts)
        tables[name].primary_key = tuple(facts.primary_key) or tables[name].primary_key
        tables[name].unique.add(frozenset(tables[name].primary_key))
    for name, facts in access.tables.items():
        _add_keys(tables[name], facts, tables)
    for name, facts in access.tables.items():
        _check_facts(tables[name], facts, tables)
    for name, role in access.roles.items():
        _check_role(role, tables, f"roles.{name}.tables")

    described = {name: _describe(table, access) for name, table in tables.items() if table.columns}
    shared = engine | {"app_prompt": access.app_prompt, "timezone": access.timezone}
    by_role = {name: _tables_of(role, described, access, tables) for name, role in access.roles.items()}
    result = {}
    for login, user in access.users.items():
        role = access.roles[user.role]
        attributes = {**user.attributes, "id": access.id_of(login), "login": login}
        listed = [
            entry | _security(role.tables.get(name, Grant()), attributes, f"users.{login}")
            for name, entry in by_role[user.role].items()
        ]
        result[login] = _without_blanks(shared | {"restricted": role.restricted}) | {"tables": listed}
    return result


def _tables_of(
    role: Role, described: Mapping[str, Entry], access: Access, tables: Mapping[str, Table]
) -> dict[str, Entry]:
    """A reflected JSON key may come from any row, so it is kept from a role that reads only some of them."""
    found = {name: entry for name, entry in described.items() if role.all_tables or name in role.tables}
    for name, entry in found.items():
        if not _reads_every_row(role, name, access, tables):
            named = _named_columns(name, role.tables.get(name, Grant()), access)
            columns = [each for each in entry["columns"] if "json" not in each or each["name"] in named]
            found[name] = entry | {"columns": columns}
    return {name: entry for name, entry in found.items() if entry["columns"]}


def _reads_every_row(role: Role, name: str, access: Access, tables: Mapping[str, Table]) -> bool:
    """As in Fidara, a table that states no scope has that of the parent which it is `part_of`."""
    seen = set()
    while name not in seen:
        seen.add(name)
        grant = role.tables.get(name, Grant())
        if grant.record_scope or grant.row_filter or grant.scope_via:
            return False
        if not _is_opened(grant) and (link := access.tables.get(name, TableFacts()).part_of):
            name = _parent(tables[name], link, f"tables.{name}.part_of")
    return True


def _is_opened(grant: Grant) -> bool:
    """An empty record_scope opens a table that is part of a scoped one."""
    return grant.stated("denied_columns") == {"record_scope": []}


def _named_columns(table: str, grant: Grant, access: Access) -> set[str]:
    """Those that the access file names. A denied key is among them, since it denies its whole document too."""
    facts = access.tables.get(table, TableFacts())
    named = {*facts.columns, *_settings_columns(facts), *grant.denied_columns}
    named |= {condition.column for condition in grant.record_scope}
    for owner, others in access.tables.items():
        for column in others.columns.values():
            unit = column.unit.column if isinstance(column.unit, UnitColumn) else None
            for path in filter(None, (column.fk, unit)):
                if owner == table or path.startswith(f"{table}."):
                    named.add(path.removeprefix(f"{table}."))
    return named


def _settings_columns(facts: TableFacts) -> list[str]:
    """The table's own columns that its settings refer to."""
    named = [facts.display_column, facts.primary_date, *facts.primary_key]
    named += [name for default in facts.semantic_filters for name in (default.column, *default.same_fact_as)]
    named += [column.base for column in facts.columns.values()]
    return list(filter(None, named))


def _without_blanks(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if value}


def _require(name: str, known: Collection[str], place: str, kind: str = "column") -> None:
    if name not in known:
        by_case = {other.casefold(): other for other in known}
        near = get_close_matches(name.casefold(), by_case, n=1)
        hint = f" Did you mean {by_case[near[0]]}?" if near else ""
        raise SandboxError(f"{place}: there is no {kind} {name}.{hint}")


def _require_path(path: str, table: Table, tables: Mapping[str, Table], place: str) -> tuple[Table, str]:
    """A column of this table, or `table.column`."""
    if path not in table.columns and "." in path:
        name, _, path = path.rpartition(".")
        _require(name, tables, place, "table")
        table = tables[name]
    _require(path, table.columns, place)
    return table, path


def _parent(table: Table, column: str, place: str) -> str:
    _require(column, table.columns, place)
    for key in table.keys:
        if key.columns == (column,):
            return key.table
    raise SandboxError(f"{place}: {column} is not a foreign key. Declare it with fk under tables.")


def _add_forms(table: Table, facts: TableFacts) -> None:
    """Adds the JSON keys that the file declares, and gives a column the type that its stored form implies."""
    for name, column in facts.columns.items():
        place = f"tables.{table.name}.columns.{name}"
        if column.json_:
            _require(column.json_.column, {*table.columns, *table.opaque}, f"{place}.json")
            if name in table.opaque or (name in table.columns and "json" not in table.columns[name]):
                raise SandboxError(f"{place}: the table has a column of this name. Give the key another.")
            place_in_json = column.json_.stated()
            found = [other for other, entry in table.columns.items() if entry.get("json") == place_in_json]
            # The same key, as it was reflected, gives its type and makes way.
            twins = [
                table.columns.pop(other) for other in found if other == name or other not in facts.columns
            ]
            kind = twins[0]["type"] if twins else "string"
            table.columns[name] = {"name": name, "type": kind, "json": place_in_json}
        reflected = table.columns.get(name, {})
        if column.type and column.type not in KEPT_FORMS.get(reflected.get("stored", ""), ()):
            reflected.pop("stored", None)
        if column.stored and name in table.columns:
            table.columns[name]["type"] = FORM_TYPES[column.stored]
            table.columns[name].pop("values", None)  # those of an enum of Y and N


def _add_keys(table: Table, facts: TableFacts, tables: Mapping[str, Table]) -> None:
    for name, column in facts.columns.items():
        place = f"tables.{table.name}.columns"
        _require(name, table.columns, place)
        if column.fk:
            target, reference = _require_path(column.fk, table, tables, f"{place}.{name}.fk")
            if frozenset([reference]) not in target.unique:
                raise SandboxError(f"{place}.{name}.fk: {column.fk} is not a primary key or unique.")
            others = [key for key in table.keys if key.columns != (name,)]
            table.keys = [*others, Key((name,), target.name, (reference,))]


def _check_facts(table: Table, facts: TableFacts, tables: Mapping[str, Table]) -> None:
    place = f"tables.{table.name}"
    for name in _settings_columns(facts):
        _require(name, table.columns, place)
    if facts.part_of:
        _parent(table, facts.part_of, f"{place}.part_of")
    for name, column in facts.columns.items():
        if column.unit and not isinstance(column.unit, str):
            _require_path(column.unit.column, table, tables, f"{place}.columns.{name}.unit")


def _check_role(role: Role, tables: Mapping[str, Table], place: str) -> None:
    parents = {}
    for name, grant in role.tables.items():
        _require(name, tables, place, "table")
        table = tables[name]
        for column in grant.denied_columns:
            _require(column, {*table.columns, *table.opaque}, f"{place}.{name}.denied_columns")
        for condition in grant.record_scope:
            _require(condition.column, table.columns, f"{place}.{name}.record_scope")
        if grant.scope_via:
            parents[name] = _parent(table, grant.scope_via, f"{place}.{name}.scope_via")
            if not role.all_tables and parents[name] not in role.tables:
                raise SandboxError(f"{place}.{name}.scope_via: the role must list {parents[name]} too.")
    for name in parents:
        chain = [name]
        while chain[-1] in parents:
            if parents[chain[-1]] in chain:
                raise SandboxError(f"{place}.{name}.scope_via: it leads round in a circle.")
            chain.append(parents[chain[-1]])


def _describe(table: Table, access: Access) -> Entry:
    facts = access.tables.get(table.name, TableFacts())
    columns = {name: dict(entry) for name, entry in table.columns.items()}
    for name, column in facts.columns.items():
        columns[name] |= column.stated()
    composite = []
    for key in table.keys:
        if len(key.columns) == 1:
            columns[key.columns[0]]["fk"] = f"{key.table}.{key.references[0]}"
        else:
            composite.append({"columns": key.columns, "table": key.table, "references": key.references})
    reflected = {
        "name": table.name,
        "schema": access.schema_,
        "description": table.description,
        "primary_key": table.primary_key,
        "foreign_keys": composite,
        "columns": list(columns.values()),
        "semantic_filters": [default.stated() | {"kind": default.kind} for default in facts.semantic_filters],
    }
    return _without_blanks(reflected | facts.stated("columns", "semantic_filters"))


def _security(grant: Grant, attributes: Mapping[str, Value], place: str) -> Entry:
    def attribute(name: str) -> Value:
        _require(name, attributes, place, "attribute")
        return attributes[name]

    def condition(rule: Condition) -> Entry:
        value = rule.value if rule.user is None else attribute(rule.user)
        if isinstance(value, list) != (rule.op in ("in", "not_in")):
            raise SandboxError(f"{place}: the scope on {rule.column} needs a list with in and not_in, only.")
        return {"column": rule.column, "op": rule.op} | ({} if value is None else {"value": value})

    def spliced(match: re.Match[str]) -> str:
        value = attribute(match[1])
        numbers: list[Any] = value if isinstance(value, list) else [value]
        if not numbers or any(type(number) is not int or number < 0 for number in numbers):
            raise SandboxError(
                f"{place}: a row_filter takes whole numbers only. Use record_scope for {match[1]}."
            )
        return ", ".join(map(str, numbers))

    opened: Entry = {"record_scope": []} if _is_opened(grant) else {}
    return opened | _without_blanks(
        {
            "record_scope": [condition(rule) for rule in grant.record_scope],
            "row_filter": grant.row_filter and ATTRIBUTE.sub(spliced, grant.row_filter),
            "scope_via": grant.scope_via,
            "scope_note": grant.scope_note,
            "scope_whole": grant.scope_whole,
            "denied_columns": grant.denied_columns,
        }
    )
