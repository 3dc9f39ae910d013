"""Which operations list records, and what their tables are called."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fidara_core.text import plural, singular
from fidara_tools.openapi.corrections import Corrections, mistaken
from fidara_tools.openapi.document import Document, Operation, Schema, Unreadable
from fidara_tools.openapi.model import Place
from fidara_tools.openapi.words import in_full, noun_of, snake

ARGUMENT = re.compile(r"\{([^}]*)\}")
_LISTS = re.compile(
    r"data|items|results?|records|values?|rows|content|entries|list|hits|elements|objects|embedded"
)
_ABOUT_THE_LIST = re.compile(
    r"total|count|page|pagin|next|prev|cursor|limit|offset|size|more|links|meta|^(ok|success|status|object|url|kind)$"
)
_NO_NOUN = re.compile(r"search|list|all|index|api|rest|v\d+(_\d+)*|(find|get|list)_by_.*")
_NO_KIND = {"", "result", "data", "object", "record", "resource", "entity", "row", "model", "response"}


@dataclass
class Listing:
    """`main` marks the list that has all the records of its kind, which links lead to."""

    operation: Operation
    items: Place
    record: Schema
    name: str = ""
    words: tuple[str, ...] = ()
    main: bool = False
    personal: bool = False

    @property
    def path(self) -> str:
        return self.operation.path

    @property
    def arguments(self) -> list[str]:
        return ARGUMENT.findall(self.path)

    @property
    def noun(self) -> str:
        noun = in_full(noun_of(self.record.name))
        called = singular(self.words[-1])
        # /devices lists devices, though its schema be called DeviceWithConfigContext.
        longer = called != self.words[-1] and noun.startswith(f"{called}_") and not self.arguments
        return called if noun in _NO_KIND or longer else noun


def listing_of(document: Document, operation: Operation, items: str | None) -> Listing:
    """Raises `Unreadable`. `items` is the corrected place of the list."""
    place = tuple(items.split(".")) if items else _place_of_list(document, operation.reply, operation.path)
    if place is None:
        raise Unreadable(
            "it gives one record, not a list" if operation.reply.type == "object" else "it gives no JSON list"
        )
    schema = operation.reply
    for step in place:
        schema = document.properties(schema).get(step, Schema())
    if schema.type != "array":
        raise mistaken(operation.path, f"the reply has no list at {items}")
    record = document.items(schema)
    if not document.properties(record):
        raise Unreadable("its items have no documented fields")
    return Listing(operation, place, record)


def _place_of_list(document: Document, reply: Schema, path: str, depth: int = 0) -> Place | None:
    if reply.type == "array":
        return () if depth == 0 else None
    fields = document.properties(reply)
    if {"id", "pk", "uuid"} & fields.keys():
        return None
    own = set(map(snake, path.removesuffix(".json").split("/")))
    content = [name for name in fields if name in own or not _ABOUT_THE_LIST.search(snake(name))]
    lists = [name for name in content if fields[name].type == "array"]
    named = [name for name in lists if _LISTS.fullmatch(snake(name)) or snake(name) in own]
    if len(named) == 1 or (len(lists) == 1 and lists == content):
        return ((named or lists)[0],)
    for name in content if depth == 0 else ():
        if _LISTS.fullmatch(snake(name)) and (inner := _place_of_list(document, fields[name], path, 1)):
            return (name, *inner)
    return None


def name_lists(listings: Sequence[Listing], me_path: str, corrections: Corrections) -> None:
    """Only a list of all records of a kind takes the kind's own name: the others say whose they are."""
    mine = me_path.rstrip("/") + "/"
    for listing in listings:
        listing.personal = bool(me_path) and listing.path.startswith(mine)
        own = _words(listing.path.removeprefix(mine) if listing.personal else listing.path)
        listing.words = ("my",) * listing.personal + (
            own or (plural(noun_of(listing.record.name) or "record"),)
        )
    kinds = defaultdict(list)
    for listing in listings:
        kinds[listing.noun].append(listing)
    for kind in kinds.values():
        if main := _main(kind):
            main.main = True
    taken = [name for listing in listings if (name := corrections.of(listing.path).name)]
    for listing in sorted(listings, key=lambda each: (not each.main, len(each.arguments), len(each.path))):
        if (given := corrections.of(listing.path).name) and taken.count(given) > 1:
            raise mistaken(listing.path, f"another table is named {given} too")
        listing.name = given or _unused(_name(listing), taken)
        taken += [] if given else [listing.name]


def _name(listing: Listing) -> str:
    """A path that calls its records something else, as /favorites does products, knows best what they are."""
    called = singular(listing.words[-1])
    if listing.main and called == listing.noun and called != listing.words[-1]:
        return listing.words[-1]
    otherwise = called != listing.words[-1] and called not in listing.noun and listing.noun not in called
    return plural(listing.noun) if listing.main and not otherwise else "_".join(listing.words)


def _unused(name: str, taken: Sequence[str]) -> str:
    return next(
        each for each in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 3))) if each not in taken
    )


def _words(path: str) -> tuple[str, ...]:
    """`/repos/{owner}/{repo}/labels` gives repo and labels."""
    parts = re.sub(r"\.json$", "", path).strip("/").split("/")
    return tuple(
        singular(word) if "{" in following else word
        for part, following in zip(parts, [*parts[1:], ""], strict=True)
        if "{" not in part and (word := snake(part)) and not _NO_NOUN.fullmatch(word)
    )


def _main(kind: list[Listing]) -> Listing | None:
    general = [each for each in kind if not each.personal and each.words[0] != "admin"]
    roots = [each for each in general if not each.arguments]
    # A list called after its records has all of them, unlike /orders/overdue.
    plain = [each for each in roots if each.noun.startswith(singular(each.words[-1]))]
    shortest = min(roots or general, key=lambda each: len(each.path), default=None)
    if len(plain) == 1:
        return plain[0]
    if shortest is None or (not roots and len(general) < len(kind)):
        return None
    heads = all(each.path.startswith(shortest.path) for each in (roots if plain else general))
    return shortest if heads and not _is_a_part(shortest) else None


def _is_a_part(listing: Listing) -> bool:
    """As /orders/overdue, /overdue-orders and /starred are, even where no other operation lists their kind."""
    *before, last = map(singular, listing.words)
    return last != listing.noun and (listing.noun in before or last.endswith((f"_{listing.noun}", "ed")))
