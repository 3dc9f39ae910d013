"""Tries each way to tie a question's names to the catalogue."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.syntax import (
    Name,
    Unreadable,
)
from fidara_tools.planning.direct.words import is_a, stems

MOST_CHOICES = 24


Choice = TypeVar("Choice")


def each_draft(choices: Iterable[Choice], write: Callable[[Choice], Draft]) -> list[Draft]:
    drafts = []
    for tried, choice in enumerate(choices):
        if tried == MOST_CHOICES:
            raise Unreadable
        try:
            drafts.append(write(choice))
        except Unreadable:
            continue
    return drafts


def is_table(name: Name) -> bool:
    return not name.owner and any(not term.key for term in name.of_kind("record"))


def stands_for_a_count(name: Name) -> bool:
    """In "by orders" it is their number, but "by payments" could as well be their amount."""
    is_money = any(
        is_a("money_record", *stems(term.table)[-1:]) for term in name.of_kind("record") if not term.key
    )
    return is_table(name) and name.plural and not is_money
