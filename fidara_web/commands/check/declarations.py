"""What a valid catalogue probably does not mean: a name that matches no column, or a forgotten scope."""

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.document import parse_json
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.tables import is_scoped


def check_forgotten_scopes(report: Report, raw: bytes, access: Access) -> None:
    """A table that is read whole gives away what it says about its parent's hidden rows."""
    for table in parse_json(raw)["tables"]:
        name = table["name"]
        if "record_scope" in table or is_scoped(access.tables[name]):
            continue
        # The keys are read as the app sent them, since one on a denied column is not in the catalogue.
        parents = [column.get("fk", "").rpartition(".")[0] for column in table["columns"]]
        parents += [key["table"] for key in table.get("foreign_keys", ())]
        if scoped := [each for each in parents if each in access.tables and is_scoped(access.tables[each])]:
            what = f"it has no scope, so all its rows can be read, but its parent {scoped[0]} is scoped"
            report.fault(
                name, what, 'Give it a scope_via, or "record_scope": [] if it is meant to be shared.'
            )


def check_declarations(report: Report, raw: bytes) -> None:
    """The catalogue has already been read, so its shape is known to be right."""
    tables = parse_json(raw)["tables"]
    listed = {table["name"]: {column["name"] for column in table["columns"]} for table in tables}
    if not tables:
        report.warn("catalogue", "it lists no table for this user", "List what they may read.")
    for table in tables:
        name = table["name"]
        denied = {column.casefold() for column in table.get("denied_columns", ())}
        named = [(key, table[key]) for key in ("display_column", "primary_date", "part_of") if key in table]
        for key, column in (*named, *(("primary_key", column) for column in table.get("primary_key", ()))):
            if column not in listed[name] and column.casefold() not in denied:
                what = f"its {key} names {column}, which is not among its columns, so it is ignored"
                report.warn(name, what, "Correct the name, or list the column.")
        for column in table["columns"]:
            parent, _, target = column.get("fk", "").rpartition(".")
            if parent in listed and target not in listed[parent]:
                what = f"its fk names {column['fk']}, which is not listed, so it is ignored"
                report.warn(f"{name}.{column['name']}", what, "Correct the name, or list the column.")
