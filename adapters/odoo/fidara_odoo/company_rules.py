"""Tells record rules that only keep other companies' rows out from those that narrow a user's figures."""

from collections.abc import Iterator, Sequence
from typing import Any

COMPANY_FIELDS = ("company_id", "company_ids")


def admits_whole_company(model: str, domain: Sequence[Any] | None) -> bool:
    """Whether a domain, in Odoo's prefix notation, surely admits every row of the user's companies."""
    terms = iter(domain or ())
    return all(_admits(model, term, terms) for term in terms)


def _admits(model: str, term: Any, rest: Iterator[Any]) -> bool:
    if term == "!":
        _admits(model, next(rest), rest)
        return False
    if term in ("&", "|"):
        sides = [_admits(model, next(rest), rest) for _ in range(2)]
        return all(sides) if term == "&" else any(sides)
    name, operator, value = term
    if operator == "any":
        return admits_whole_company("", value)
    is_company = str(name).rpartition(".")[2] in COMPANY_FIELDS or (model, name) == ("res.company", "id")
    return (name, operator, value) == (1, "=", 1) or (
        is_company and operator in ("in", "parent_of") and bool(value)
    )
