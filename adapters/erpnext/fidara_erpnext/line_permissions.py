"""User Permissions on a document's lines, as SQL.

Frappe's list tests only a document's own links. Opening the document tests those on its lines too, so a user
limited to one warehouse finds orders in the list that they cannot open.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class RestrictedLink:
    """A link field on the lines of one grid, and the values that the user's permissions allow in it."""

    line_doctype: str
    grid: str
    field: str
    allowed: Sequence[str]


def no_forbidden_line(
    doctype: str, links: Sequence[RestrictedLink], quote: Callable[[str], str], *, strict: bool
) -> str:
    """A condition on the document's table. An empty link passes, unless the site applies permissions strictly."""
    conditions = []
    for link in links:
        allowed = ", ".join(map(quote, sorted({*link.allowed} if strict else {*link.allowed, ""})))
        conditions.append(
            f"not exists (select 1 from `tab{link.line_doctype}` line where line.parent = `tab{doctype}`.`name`"
            f" and line.parenttype = {quote(doctype)} and line.parentfield = {quote(link.grid)}"
            f" and coalesce(line.`{link.field}`, '') not in ({allowed}))"
        )
    return " and ".join(conditions)
