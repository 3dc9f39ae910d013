"""How tables hang together: which supplies another's path parameters, and which column is another's key."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fidara_core.catalogue import ForeignKey
from fidara_core.text import singular
from fidara_tools.openapi.columns import KEYS, NATURAL_KEYS
from fidara_tools.openapi.corrections import ParentCorrection, mistaken
from fidara_tools.openapi.document import Unreadable
from fidara_tools.openapi.lists import ARGUMENT, Listing
from fidara_tools.openapi.model import ApiColumn, ApiTable, Parent
from fidara_tools.openapi.words import snake

_NAMES = ("slug", "key", "login", "username", "code", "name")
_NUMBERS = ("number", "index", "iid")
Built = Sequence[tuple[Listing, ApiTable]]


def adopt(child: Listing, table: ApiTable, built: Built, given: ParentCorrection | None) -> None:
    """Finds the table that supplies the child's path parameters. Raises `Unreadable`."""
    if given:
        parents = [pair for pair in built if pair[0].path == given.path]
        if not parents or not set(given.arguments.values()) <= parents[0][1].columns.keys():
            raise mistaken(
                child.path, "its parent must be a table, and have the columns that arguments names"
            )
        if unsupplied := set(child.arguments[len(parents[0][0].arguments) :]) - given.arguments.keys():
            raise mistaken(child.path, f"arguments lacks {min(unsupplied)}")
        in_order = {name: given.arguments[name] for name in child.arguments if name in given.arguments}
        return _attach(table, *parents[0], in_order, built)
    kinds = {p.name: p.schema.type for p in child.operation.parameters if p.place == "path"}
    for listing, parent in _candidates(child, built):
        wanted = child.arguments[len(listing.arguments) :]
        found = {name: _supplier(name, kinds.get(name), listing, parent) for name in wanted}
        if wanted and all(found.values()):
            return _attach(table, listing, parent, {name: str(found[name]) for name in wanted}, built)
    raise Unreadable(f"no table supplies {{{child.arguments[-1]}}}")


def _shape(path: str) -> str:
    return ARGUMENT.sub("{}", path).rstrip("/")


def _candidates(child: Listing, built: Built) -> Iterator[tuple[Listing, ApiTable]]:
    shape = _shape(child.path)
    collection = re.sub(r"(/\{\})+$", "", shape[: shape.rindex("{}") + 2])
    if not shape.endswith("{}"):
        for ending in ("", "/search", "/list", "/all", ".json"):
            yield from (pair for pair in built if _shape(pair[0].path) == collection + ending)
    nouns = {re.sub(r"_id$", "", snake(child.arguments[0]))}
    nouns |= set() if shape.endswith("{}") else {singular(snake(collection.rpartition("/")[2]))}
    if "{}" not in collection:
        yield from (
            pair for pair in built if pair[0].main and not pair[0].arguments and pair[0].noun in nouns
        )


def _supplier(argument: str, kind: str | None, listing: Listing, parent: ApiTable) -> str | None:
    name, nouns = snake(argument), {listing.noun, singular(listing.words[-1])}
    rest = next(
        (name.removeprefix(noun).lstrip("_") for noun in nouns if f"{name}_".startswith(f"{noun}_")), name
    )
    choices: list[str | None] = [name, rest]
    if rest in ("id", "pk", parent.key) or (not rest and kind == "integer"):
        choices.append(parent.key)
    elif rest in _NUMBERS:
        choices += _NUMBERS
    elif not rest or rest in _NAMES:
        choices += [*_NAMES, None if rest else parent.key]
    else:
        choices += [f"{name}_{part}" for part in (("id",) if kind == "integer" else _NAMES)]
    usable = {name for name, column in parent.columns.items() if column.type in ("string", "integer")}
    return next((choice for choice in choices if choice in usable), None)


def _attach(
    table: ApiTable, listing: Listing, parent: ApiTable, arguments: dict[str, str], built: Built
) -> None:
    """The link leads to the main table of the parent's kind, which is the one that questions are about."""
    mains = [main for other, main in built if other.main and other.noun == listing.noun and not main.parent]
    target = next((main for main in mains if main.key and main.key == parent.key), parent)
    carried = carry(table, target, listing.noun, parent)
    table.parent = Parent(parent.name, arguments, carried)
    # What a parent's list always leaves out is missing from its children too, and answers must say so.
    for default in parent.defaults:
        if default.required and default.column not in table.columns:
            table.columns[default.column] = ApiColumn("string", None, "Always empty.")
            table.defaults.append(replace(default, op="neq"))


def carry(table: ApiTable, target: ApiTable, noun: str, parent: ApiTable) -> dict[str, str]:
    """Gives the table its parent's key, as a link to `target`."""
    carried = {}
    for column in target.primary_key:
        name = column if column != target.key or column.startswith(f"{noun}_") else f"{noun}_{column}"
        # A nested record of that kind may be another one, as the author of a user's review is.
        if name == table.key or (name in table.columns and len(table.columns[name].place or ()) != 1):
            name = f"parent_{name}"
        table.columns[name] = ApiColumn(parent.columns[column].type, None)
        carried[name] = column
    if carried:
        table.links.append(ForeignKey(tuple(carried), target.name, target.primary_key))
    return carried


def link(table: ApiTable, mains: Mapping[str, ApiTable]) -> None:
    """`mains` holds, by the noun for its records, each table that lists all of a kind under one key."""
    for name, column in table.columns.items():
        target = next((mains[noun] for noun in column.about if noun in mains), None)
        if target is None or target.key is None or (target is table and _is_own(column)):
            continue
        if not _names_the_key(name, target.key, target) or (
            _is_own(column) and _is_a_variety(table, name, mains)
        ):
            continue
        if f"parent_{name}" in table.columns or _may_be_another(name, column, mains):
            continue
        if column.type == target.columns[target.key].type and not column.options:
            table.links.append(ForeignKey((name,), target.name, (target.key,)))


def _is_own(column: ApiColumn) -> bool:
    return len([step for step in column.place or () if step != "attributes"]) == 1


def _is_a_variety(table: ApiTable, name: str, mains: Mapping[str, ApiTable]) -> bool:
    """A routing group's `group_id` is its own number. An invoice item's `item_id` is a link, as invoices exist."""
    ending = f"_{name.removesuffix('_id')}"
    nouns = (noun for noun, main in mains.items() if main is table and noun.endswith(ending))
    return name.endswith("_id") and any(noun.removesuffix(ending) not in mains for noun in nouns)


def _names_the_key(name: str, key: str, target: ApiTable) -> bool:
    """`currency_code` leads to a table whose key is a code, and `currency_id` does not."""
    ending, wanted = name.rpartition("_")[2], key.rpartition("_")[2]
    if ending in (*KEYS, *NATURAL_KEYS):
        return ending == wanted or {ending, wanted} <= {"id", "pk"}
    # Where the target has a field of that very name, as `asn` in asns, the value is that field's.
    return wanted in KEYS and name not in target.columns


def _may_be_another(name: str, column: ApiColumn, mains: Mapping[str, ApiTable]) -> bool:
    """With nothing but its name to go by, `session` may as well be an import session."""
    by_name_alone = (
        next(noun for noun in column.about if noun in mains) == name and column.about.count(name) == 1
    )
    return by_name_alone and any(noun.endswith(f"_{name}") for noun in mains)
