"""From a document and its corrections to tables."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Literal

from fidara_core.catalogue import ForeignKey
from fidara_core.text import plural, singular
from fidara_tools.openapi.columns import column_of, columns_of, is_secret, key_of
from fidara_tools.openapi.corrections import Corrections, PathCorrection, mistaken
from fidara_tools.openapi.credential import credential_of
from fidara_tools.openapi.document import Document, Schema, Unreadable, mapping
from fidara_tools.openapi.family import Built, adopt, carry, link
from fidara_tools.openapi.lists import Listing, listing_of, name_lists
from fidara_tools.openapi.model import Api, ApiTable, Credential, Filter, Paging, Parent, Place
from fidara_tools.openapi.parameters import paging_of, read_parameters
from fidara_tools.openapi.replies import NEXT
from fidara_tools.openapi.words import in_full, noun_of, snake

LONGEST_DESCRIPTION = 200
_OPS: dict[str, Literal["eq", "gte", "lte"]] = {"": "eq", ">=": "gte", "<=": "lte"}


def infer(raw: bytes, me_path: str, corrections: Corrections) -> Api:
    """Raises `StartupError`."""
    document, skipped = Document(raw), {}
    listings = []
    for path, item in document.gets():
        try:
            listings.append(_listing(document, path, item, corrections))
        except Unreadable as reason:
            skipped[path] = str(reason)
    if unknown := corrections.paths.keys() - document.root["paths"].keys():
        raise mistaken(min(unknown), "the document has no such path")
    name_lists(listings, me_path, corrections)
    listed = {each.noun for each in listings if each.main and not each.arguments}
    built: list[tuple[Listing, ApiTable]] = []
    for listing in sorted(listings, key=lambda each: len(each.arguments)):
        try:
            built.append((listing, _table(document, listing, listed, built, corrections.of(listing.path))))
        except Unreadable as reason:
            skipped[listing.path] = str(reason)
    tables = {table.name: table for _, table in built}
    for listing, table in built:
        for inner in (
            _embedded(document, listing, table, listed) if listing.main and table.primary_key else ()
        ):
            tables.setdefault(inner.name, inner)
    mains = {each.noun: table for each, table in built if each.main and not table.parent}
    for table in tables.values():
        link(table, mains)
        if not table.embedded:
            _correct_links(table, corrections.of(table.path), tables)
    token = corrections.token
    return Api(
        title=str(mapping(document.root.get("info")).get("title", "")),
        base_path=document.base_path,
        credential=Credential(token.place, token.name, token.prefix.strip())
        if token
        else credential_of(document, {me_path, *(table.path for table in tables.values())}),
        tables=tables,
        skipped=skipped,
    )


def _listing(document: Document, path: str, item: object, corrections: Corrections) -> Listing:
    def among(patterns: list[str]) -> bool:
        return any(fnmatchcase(path, pattern) for pattern in patterns)

    if among(corrections.skip) or (corrections.only and not among(corrections.only)):
        raise Unreadable("the corrections leave it out")
    listing = listing_of(document, document.operation(path, mapping(item)), corrections.of(path).items)
    # A list that cannot be asked for must not take its kind's name from one that can.
    _own_table(document, listing, (), corrections.of(path))
    return listing


def _own_table(
    document: Document, listing: Listing, listed: Container[str], given: PathCorrection
) -> ApiTable:
    columns = columns_of(document, listing.record, listed, snake(listing.path.rstrip("/").rpartition("/")[2]))
    table = ApiTable(listing.name, listing.path, listing.items, columns, fixed=dict(given.send))
    if not columns:
        raise Unreadable("its items have no field that fits a column")
    for name, kind in given.columns.items():
        if kind and name in columns:
            columns[name].type, columns[name].options = kind, ()
            columns[name].may_be_amount = False
    if paging := given.paging:
        place = tuple(paging.next.split(".")) if paging.next else None
        table.paging = Paging(
            paging.kind, paging.parameter, paging.first, paging.size_parameter, paging.size, next=place
        )
    else:
        table.paging = paging_of(listing.operation, table)
        table.paging = _with_cursor(document, listing, table.paging)
    nested = {
        snake(name) for name, each in document.properties(listing.record).items() if each.type == "object"
    }
    stated = table.paging
    read_parameters(listing.operation, table, nested)
    if given.paging:
        table.paging = stated
    return table


def _with_cursor(document: Document, listing: Listing, paging: Paging) -> Paging:
    """An `offset` that is text both in the request and in the reply is a token, and cannot be counted up."""
    reply = listing.operation.reply
    texts = {each.name for each in listing.operation.parameters if each.schema.type == "string"}
    if paging.parameter == "offset" and "offset" in texts:
        tokens = _cursors(document, reply, re.compile("(next_)?offset"), ("string",))
        if place := next(tokens, None):
            return replace(paging, kind="cursor", first=None, next=place)
    if paging.kind == "cursor":
        return replace(paging, next=next(_cursors(document, reply, NEXT, ("string", "integer")), None))
    return paging


def _cursors(
    document: Document, envelope: Schema, named: re.Pattern[str], types: Container[str], place: Place = ()
) -> Iterator[Place]:
    """Where the document says that the next cursor stands. A reply without it there is the last."""
    for name, schema in document.properties(envelope).items():
        if schema.type in types and named.fullmatch(snake(name)):
            yield (*place, name)
        elif schema.type == "object" and len(place) < 2:
            yield from _cursors(document, schema, named, types, (*place, name))


def _table(
    document: Document, listing: Listing, listed: Container[str], built: Built, given: PathCorrection
) -> ApiTable:
    table = _own_table(document, listing, listed, given)
    table.description = listing.operation.summary[:LONGEST_DESCRIPTION]
    spoken = plural(listing.words[-1])
    table.synonyms = (
        (spoken,)
        if listing.main and listing.noun.startswith(singular(spoken)) and spoken != table.name
        else ()
    )
    argument = snake(document.argument_after(listing.path))
    table.key = key_of(table.columns, listing.noun, argument) if given.key is None else given.key or None
    if listing.arguments:
        adopt(listing, table, built, given.parent)
    _correct(table, given)
    return table


def _correct(table: ApiTable, given: PathCorrection) -> None:
    tests = {parameter: test.partition(" ") for parameter, test in given.filters.items() if test}
    named = {*given.columns, *given.links, *(test[0] for test in tests.values()), *filter(None, [given.key])}
    if unknown := named - table.columns.keys():
        raise mistaken(table.path, f"{table.name} has no column {min(unknown)}")
    table.filters = [each for each in table.filters if each.parameter not in given.filters]
    for parameter, (column, _, sign) in tests.items():
        if sign not in _OPS:
            raise mistaken(
                table.path, f"the filter {parameter} must be a column, alone or followed by >= or <="
            )
        table.filters.append(
            Filter(parameter, column, _OPS[sign], wants_time=table.columns[column].type == "datetime")
        )
    needed = {
        table.key,
        *(each.column for each in table.defaults),
        *(each.column for each in table.selectors),
    }
    for name in (name for name, kind in given.columns.items() if not kind):
        if name in needed or table.columns[name].place is None:
            raise mistaken(table.path, f"{name} is a key or has a default, so it cannot be dropped")
        del table.columns[name]
    table.filters = [each for each in table.filters if each.column in table.columns]


def _correct_links(table: ApiTable, given: PathCorrection, tables: dict[str, ApiTable]) -> None:
    table.links = [each for each in table.links if each.columns[0] not in given.links]
    for column, name in given.links.items():
        if name and (name not in tables or len(tables[name].primary_key) != 1):
            raise mistaken(
                table.path, f"{column} cannot link to {name}, which is no table with a key of one column"
            )
        if name:
            table.links.append(ForeignKey((column,), name, tables[name].primary_key))


def _embedded(
    document: Document, listing: Listing, owner: ApiTable, listed: Container[str]
) -> Iterator[ApiTable]:
    """A table for each list inside a record, such as an order's lines."""
    fields = document.properties(listing.record)
    places: dict[Place, Schema] = {(name,): schema for name, schema in fields.items()}
    attributes = document.properties(fields.get("attributes", Schema()))
    places |= {("attributes", name): schema for name, schema in attributes.items()}
    for place, schema in places.items():
        name = place[-1]
        try:
            item = document.items(schema)
        except Unreadable:
            continue
        plain = column_of(item, ())
        columns = {singular(snake(name)): plain} if plain else columns_of(document, item, listed, snake(name))
        if schema.type != "array" or not columns or (plain and is_secret(snake(name), plain, "")):
            continue
        table = ApiTable(f"{singular(owner.name)}_{snake(name)}", owner.path, place, columns, embedded=True)
        table.description = f"One row for each of the {snake(name).replace('_', ' ')} in {owner.name}."
        if key := key_of(columns, ""):
            columns[key].about = (in_full(noun_of(item.name)),)
        table.parent = Parent(owner.name, {}, carry(table, owner, listing.noun, owner))
        yield table
