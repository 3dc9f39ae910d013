"""What was inferred and what was skipped, for `fidara openapi`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fidara_core import StartupError
from fidara_tools.openapi.model import Api, ApiTable

_PAGING = {
    "links": "none, but for next links in a reply",
    "none": "none",
    "unknown": "not understood, so a reply counts as whole only if it proves that it is",
}
_SIGNS = {"eq": "=", "neq": "is not", "gte": ">=", "lte": "<="}


def describe(api: Api, names: Sequence[str] = ()) -> Iterator[str]:
    """An API's tables as text for the operator. With `names`, just those tables, and their columns too."""
    if unknown := set(names) - api.tables.keys():
        raise StartupError(f"There is no table {min(unknown)}. `fidara openapi` lists them.")
    for name in names or sorted(api.tables):
        yield from _table(api.tables[name], columns=bool(names))
    if names:
        return
    reasons = defaultdict(list)
    for path, reason in api.skipped.items():
        reasons[reason].append(path)
    for reason, paths in sorted(reasons.items(), key=lambda pair: -len(pair[1])):
        yield from (f"Skipped, since {reason}:", *(f"  {path}" for path in paths), "")
    token = api.credential
    yield f"The token goes in the {token.place} {token.name}, as: {f'{token.prefix} TOKEN'.strip()}"
    yield f"{api.title or 'The API'}: {len(api.tables)} tables, {len(api.skipped)} operations skipped."


def _table(table: ApiTable, *, columns: bool) -> Iterator[str]:
    paging, parent = table.paging, table.parent
    facts = {
        "list at": [".".join(table.items)],
        "child of": [parent.table, *(f"{{{name}}} = {column}" for name, column in parent.arguments.items())]
        if parent
        else [],
        "key": table.primary_key,
        "paging": []
        if table.embedded
        else [_PAGING.get(paging.kind) or f"{paging.kind} ({paging.parameter})"],
        "sends": [f"{name}={value}" for name, value in table.fixed.items()]
        + [f"{s.parameter}={'|'.join(map(str, s.options)) or '(as asked)'}" for s in table.selectors],
        "defaults": [f"{each.column} {_SIGNS[each.op]} {each.value}" for each in table.defaults],
        "filters": [f"{each.column} {_SIGNS[each.op]} ?{each.parameter}" for each in table.filters],
        "links": [f"{' + '.join(each.columns)} -> {each.table}" for each in table.links],
    }
    yield f"{table.name}: GET {table.path} ({len(table.columns)} columns)"
    yield from (f"  {name:<9} {', '.join(values)}" for name, values in facts.items() if any(values))
    for name, column in table.columns.items() if columns else ():
        yield f"    {name}: {column.type} {'|'.join(map(str, column.options))}".rstrip()
    yield ""
