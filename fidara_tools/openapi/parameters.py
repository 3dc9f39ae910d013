"""What an operation's query parameters do: page the list, narrow it, or hide a part of it by default."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from fidara_core.text import NUMERIC
from fidara_tools.openapi.document import Operation, Parameter, Schema, Unreadable, sequence
from fidara_tools.openapi.model import (
    ApiColumn,
    ApiDefault,
    ApiTable,
    Filter,
    Paging,
    PagingKind,
    Selector,
)
from fidara_tools.openapi.words import snake

LARGEST_PAGE, MOST_OPTIONS = 1000, 20
_SIZE = re.compile(
    r"limit|(items_)?per_?page|page_?(size|limit|len)|size|count|top|take"
    r"|max(_(results?|items|records))?(_count)?"
)
_ADVANCES: dict[PagingKind, re.Pattern[str]] = {
    "page": re.compile(r"page(_?(number|num|no|index))?"),
    "offset": re.compile(r"(page_)?offset|skip(_count)?|start(_at|_index|_row)?|first(_result)?"),
    "after_key": re.compile(r"starting_after|after_id|since_id"),
    "cursor": re.compile(
        r"(page_|next_|start_)?(cursor|after|marker)|(page|next|next_page|continuation)_token"
    ),
}
_OF_PAGING = re.compile(
    r"(^|_)(pages?|paging|cursor|offset|marker|continue|continuation|scroll|batch|chunk|bookmark)(_|$)"
)
_OF_PRESENTATION = re.compile(
    r"^order$|(^|_)(sort\w*|order(ing|_?by)|dir(ection)?|format|fields?|select|expand|embed|output|pretty|depth"
    r"|lang(uage)?|locale|time_?zone|tz|version|timeout)(_|$)"
)
# These search, filter or shape a reply when they are sent, and hide nothing when they are not.
_OF_SEARCH = re.compile(
    r"^(q|query|term|where|text)$|(^|_)(search|filters?|keywords?|includes?|excludes?|populate|ids?|name|tags?)(_|$)"
)
_PUT_AWAY = r"(archived|deleted|inactive|closed|hidden|disabled|drafts?|cancell?ed|completed|expired|removed)"
_STATES = ("state", "status")
_EVERYTHING = ("all", "any", "both", "*")
_BOUNDS: dict[Literal["gte", "lte"], str] = {
    "gte": r"(?:min|from)_(.+)|(.+)_(?:after|since|from|min|gte?)",
    "lte": r"(?:max|to)_(.+)|(.+)_(?:before|until|to|max|lte?)",
}


def paging_of(operation: Operation, table: ApiTable) -> Paging:
    # A parameter that is called after a column filters by it: `size`, `start` or `batch`.
    free = [p for p in operation.parameters if p.place == "query" and snake(p.name) not in table.columns]
    free += [p for p in operation.parameters if p.place == "query" and p.name in ("page", "offset", "limit")]
    free = [p for p in free if "date" not in p.schema.text("format") and p.schema.type != "boolean"]
    paging = Paging()
    size = next((p for p in free if _SIZE.fullmatch(_paging_name(p))), None)
    # Beside `max`, `first` is an offset. With no other size, it is how many to give.
    if size := size or next((p for p in free if p.name == "first"), None):
        most, usual = size.schema.whole("maximum"), size.schema.whole("default") or 0
        asked = min(most or max(usual, paging.size), LARGEST_PAGE)
        paging = Paging("unknown", None, None, size.name, asked, size.schema.whole("minimum") or 1, usual)
    for kind, pattern in _ADVANCES.items():
        for parameter in (p for p in free if p is not size and pattern.fullmatch(_paging_name(p))):
            if kind in ("page", "offset") and parameter.schema.type == "string":
                if re.search("token|cursor|opaque", parameter.schema.text("description").lower()):
                    return replace(paging, kind="cursor", parameter=parameter.name)
                if parameter.name not in (kind, "first", "skip"):
                    continue
            return replace(paging, kind=kind, parameter=parameter.name, first=_first(parameter, kind))
    return replace(paging, kind="unknown") if any(_OF_PAGING.search(snake(p.name)) for p in free) else paging


def _paging_name(parameter: Parameter) -> str:
    return re.sub(r"^(pagination|paging|pageable)_", "", snake(parameter.name))


def _may_page(table: ApiTable, parameter: Parameter) -> bool:
    """Whether nothing explains a parameter, so that it could be a page's size or position under any name."""
    name, schema = snake(parameter.name), parameter.schema
    if schema.type in ("boolean", "array") or "date" in schema.text("format"):
        return False
    if schema.options and schema.type == "string":
        return False
    of_a_column = any(f"_{column}_" in f"_{name}_" for column in table.columns)
    return not (of_a_column or _OF_PRESENTATION.search(name) or _OF_SEARCH.search(name))


def _first(parameter: Parameter, kind: PagingKind) -> int | None:
    schema = parameter.schema
    if kind != "page":
        return (schema.whole("minimum") or 0) if kind == "offset" else None
    if 1 in (schema.whole("default"), schema.whole("minimum")) or "1-based" in schema.text("description"):
        return 1
    return 0 if parameter.required or schema.whole("default") == 0 else None


def read_parameters(operation: Operation, table: ApiTable, nested: set[str]) -> None:
    """Fills in what is sent, pushed and left out by default. Raises `Unreadable`.

    `nested` names the record's object fields, which some APIs fill only when asked to.
    """
    settled = {table.paging.parameter, table.paging.size_parameter, *table.fixed}
    sought = re.search(r"(?:find|get|list)_by_(\w+)$", snake(operation.path))
    for parameter in operation.parameters:
        name = snake(parameter.name)
        required = parameter.required or bool(sought and sought[1] == name)
        if parameter.place == "header" and required and name not in ("authorization", "accept"):
            raise Unreadable(f"it needs the header {parameter.name}")
        if parameter.place != "query" or parameter.name in settled:
            continue
        if parameter.schema.type == "boolean" and name in nested:
            table.fixed[parameter.name] = True
        elif _widen(table, parameter, required):
            continue
        elif found := _filter(table.columns, parameter):
            table.filters.append(found)
        elif table.paging.kind == "links" and _may_page(table, parameter):
            table.paging = replace(table.paging, kind="unknown")


def _options(schema: Schema) -> tuple[Any, ...]:
    if schema.type == "boolean":
        return (False, True)
    listed = re.search(
        r"values are:? ((?:\"?\w+\"?(?:, | and | or |, and |, or )?)+)", schema.text("description")
    )
    spelt = [word for word in re.findall(r"\w+", listed[1]) if word not in ("and", "or")] if listed else []
    items = schema.facts.get("items")
    return schema.options or Schema("", items if isinstance(items, dict) else {}).options or tuple(spelt)


def _default(schema: Schema, options: tuple[Any, ...]) -> Any:
    given = schema.facts.get("default")
    given = next(iter(sequence(given)), None) if len(sequence(given)) == 1 else given
    if isinstance(given, str | int) and given != "":
        return given
    said = re.search(r"[Dd]efault(?:s to| is| value is|:) \W?(\w+)", schema.text("description"))
    # Where "all" has to be asked for, it is the open ones that are listed otherwise.
    word = said[1] if said else "open" if "all" in options else None
    return next((option for option in options if str(option).lower() == word), None)


def _widen(table: ApiTable, parameter: Parameter, required: bool) -> bool:
    """Has every row fetched, and turns the API's default into one that answers show. False if none is hidden."""
    name, options = snake(parameter.name), _options(parameter.schema)
    default = _default(parameter.schema, options)
    if parameter.schema.type == "boolean":
        return _widen_switch(table, parameter, default, required)
    everything = next((each for each in (*options, default) if str(each).lower() in _EVERYTHING), None)
    values = tuple(option for option in options if option != everything)
    column = _column_meant(table, name, (*values, default), has_all=everything is not None)
    own = next((value for value in values if value in (table.name, table.path.rpartition("/")[2])), None)
    if own and everything is None and name not in table.columns:
        # As where issues are listed together with pull requests, unless type=issues is sent.
        column = table.columns[name] = ApiColumn("string", None, options=values)
        default = own
    if everything is not None:
        table.fixed[parameter.name] = everything
    elif default is None and not required:
        return False
    elif column and (default is not None or values):
        table.selectors.append(Selector(parameter.name, name, values if len(values) <= MOST_OPTIONS else ()))
    elif default is None:
        raise Unreadable(f"it needs a value for {parameter.name}")
    elif not _OF_PRESENTATION.search(name):
        _pin(table, parameter.name, default)
    elif required:
        table.fixed[parameter.name] = default
    if column:
        column.options = column.options or (values if name in _STATES else ())
        fitting = tuple(value for value in values if not column.options or value in column.options)
        if everything is not None and fitting:
            table.filters.append(Filter(parameter.name, name, options=fitting))
        if default is not None and default != everything and (default in fitting or not values):
            table.defaults.append(ApiDefault(name, "eq", default, f"only {name.replace('_', ' ')} {default}"))
    return True


def _column_meant(table: ApiTable, name: str, values: tuple[Any, ...], *, has_all: bool) -> ApiColumn | None:
    """The column that a parameter picks rows by. Having its name is not enough: `order` may be for sorting."""
    column = table.columns.get(name)
    kinds = {"string" if isinstance(value, str) else "integer" for value in values if value is not None}
    if column is None or kinds != {column.type}:
        return None
    if column.options:
        return column if set(values) & set(column.options) or not has_all else None
    return column if name in _STATES or not (has_all or _OF_PRESENTATION.search(name)) else None


def _pin(table: ApiTable, parameter: str, value: Any) -> None:
    """No field shows what the default hides, so it cannot be lifted. Answers still say that it applies."""
    name = f"listed_for_{snake(parameter)}"
    table.columns[name] = ApiColumn("string", None, "The same in every row.")
    table.selectors.append(Selector(parameter, name, (str(value),)))
    note = f"only what the app lists for {snake(parameter).replace('_', ' ')} {value}"
    table.defaults.append(ApiDefault(name, "eq", str(value), note, required=True))


def _widen_switch(table: ApiTable, parameter: Parameter, default: Any, required: bool) -> bool:
    name = snake(parameter.name)
    including = re.fullmatch(rf"(?:include|show|with)_{_PUT_AWAY}|(?:include_|show_)?all", name)
    state = including[1] if including else name
    column = next(
        (c for c in (state, f"is_{state}") if c in table.columns and table.columns[c].type == "boolean"), None
    )
    if default is True and parameter.schema.text("description").lower().startswith("include"):
        return True
    if including:
        table.fixed[parameter.name] = True
    elif column and (default is not None or required):
        # Both values together give every row, whether the switch means "only" or "also".
        table.selectors.append(Selector(parameter.name, column, (False, True)))
    elif default is True and re.fullmatch(r"(only_|is_)?(active|enabled|open|published|mine)(_only)?", name):
        _pin(table, parameter.name, "true")
    elif required:
        raise Unreadable(f"it needs a value for {parameter.name}")
    else:
        return False
    word = (state or "").removeprefix("is_")
    if column and re.fullmatch(_PUT_AWAY, word) and default is not True and (including or default is False):
        table.defaults.append(ApiDefault(column, "neq", True, f"{word} ones excluded"))
    elif column and default is True and word in ("active", "enabled", "open", "published"):
        table.defaults.append(ApiDefault(column, "eq", True, f"only {word} ones"))
    return True


def _filter(columns: Mapping[str, ApiColumn], parameter: Parameter) -> Filter | None:
    """Only where the name and the type leave no doubt, since a wrong guess would lose rows."""
    name, schema = snake(parameter.name), parameter.schema
    said, wants_time = schema.text("description").lower(), schema.text("format") == "date-time"
    if re.match(r"(if true, )?(include|exclude|also)", said):
        return None
    if name in columns and columns[name].type == schema.type != "number":
        return Filter(parameter.name, name, options=schema.options)
    if (
        name in ("since", "after", "before", "until")
        and len(verbs := set(re.findall(r"updated|created", said))) == 1
    ):
        name = f"{verbs.pop()}_{name}"
    for op, pattern in _BOUNDS.items():
        if not (found := re.fullmatch(pattern, name)):
            continue
        stem = found[1] or found[2]
        for candidate in (stem, f"{stem}_at", f"{stem}_on", f"{stem}_date"):
            kind = columns[candidate].type if candidate in columns else None
            dated = kind in ("date", "datetime") and schema.text("format") in ("date", "date-time")
            if dated or (kind in NUMERIC and schema.type in ("integer", "number")):
                return Filter(parameter.name, candidate, op, wants_time=wants_time)
    return None
