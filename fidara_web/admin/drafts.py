"""From an admin's request to a checked definition. Nothing is saved here."""

import asyncio
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fidara_core.api.rejections import Invalid, NotFound
from fidara_core.catalogue import Catalogue, Column, Metric, Table
from fidara_core.catalogue.overlay import SECURITY_KEYS
from fidara_core.errors import PlanError
from fidara_core.ir import find_table, parse_plan
from fidara_core.session.definitions import merged_overlay
from fidara_core.session.session import Session
from fidara_core.store import plans
from fidara_core.text.messages import say as say_in_core
from fidara_core.turn import history
from fidara_web.admin.schemas import (
    Draft,
    FilterRequest,
    Intent,
    MetricRequest,
    VerifiedRequest,
    WordingRequest,
)
from fidara_web.admin.words import say
from fidara_web.routing import checked

Key = tuple[str, str]
"""A definition's kind and name."""


@dataclass(frozen=True)
class Change:
    """A definition as it is to be stored. None deletes it."""

    key: Key
    definition: Mapping[str, Any] | None


async def supposing(session: Session, change: Change) -> Session:
    """The admin's session as it would be after the change."""
    definitions = {**await session.definitions(), change.key: change.definition}
    kept = {key: each for key, each in definitions.items() if each is not None and key[0] != "verified"}
    return session.with_overlay(merged_overlay(kept, session.operators_overlay))


async def read_draft(session: Session, draft: Draft) -> Change:
    match draft.kind:
        case "metrics":
            return await metric(
                session, draft.name, checked(MetricRequest, draft.definition, session.user.locale)
            )
        case "filters":
            return await named_filter(
                session, draft.name, checked(FilterRequest, draft.definition, session.user.locale)
            )
        case "wording":
            return await wording(
                session, draft.name, checked(WordingRequest, draft.definition, session.user.locale)
            )
        case "verified":
            return await verified(session, checked(VerifiedRequest, draft.definition, session.user.locale))


async def metric(session: Session, name: str, body: MetricRequest) -> Change:
    table = find_table((await session.data()).catalogue, body.table).name
    change = Change(("metrics", name), _given(body) | {"table": table})
    step = {"from": table, "measures": [{"name": "figure", "metric": name}]}
    await _try_out(session, change, name, f"metrics.{name}", step)
    return change


async def named_filter(session: Session, name: str, body: FilterRequest) -> Change:
    table, _, word = name.rpartition(".")
    if not table:
        raise Invalid(say("bad_filter_name", session.user.locale))
    table = find_table((await session.data()).catalogue, table).name
    change = Change(("filters", f"{table}.{word}"), _given(body) | {"table": table})
    where = [{"ref": f"{table}.{word}", "op": "eq", "args": [{"value": True}]}]
    step = {"from": table, "where": where, "measures": [{"name": "figure", "fn": "count"}]}
    await _try_out(session, change, word, f"tables.{table}.filters.{word}", step)
    return change


async def wording(session: Session, name: str, body: WordingRequest) -> Change:
    """Only what differs from the app's and the operator's wording is kept, so that their later changes show."""
    locale, key = session.user.locale, ("wording", name)
    plain = await (await supposing(session, Change(key, None))).data()
    if (found := subject_of(name, plain.catalogue)) is None:
        raise NotFound(say("no_subject", locale))
    place, subject = found
    is_column = isinstance(subject, Column)
    if body.hidden and not is_column:
        raise Invalid(say("only_columns_hide", locale))
    if own := (await session.definitions()).get(own_key := ("metrics", place.get("metric", ""))):
        whole = {**own, "label": body.label, "description": body.description, "synonyms": body.synonyms}
        return Change(own_key, {field: value for field, value in whole.items() if value})
    texts = {"label": body.label, "note" if is_column else "description": body.description.strip()}
    given: dict[str, Any] = {k: text for k, text in texts.items() if text and text != getattr(subject, k)}
    if synonyms := [word for word in dict.fromkeys(body.synonyms) if word not in subject.synonyms]:
        given["synonyms"] = synonyms
    if isinstance(subject, Column) and body.hidden not in (None, subject.hidden):
        given["hidden"] = body.hidden
    change = Change(key, place | given if given else None)
    _refuse_security_keys(session, change)
    return change


def subject_of(name: str, catalogue: Catalogue) -> tuple[dict[str, str], Table | Column | Metric] | None:
    """What wording is about, from a name such as table:orders, column:orders.total or metric:revenue."""
    kind, _, rest = name.partition(":")
    if kind == "metric" and rest in catalogue.metrics:
        return {"metric": rest}, catalogue.metrics[rest]
    if kind == "table" and rest in catalogue.tables:
        return {"table": rest}, catalogue.tables[rest]
    for table in catalogue.tables.values() if kind == "column" else ():
        if rest.startswith(f"{table.name}.") and (column := table.columns.get(rest[len(table.name) + 1 :])):
            return {"table": table.name, "column": column.name}, column
    return None


async def verified(session: Session, body: VerifiedRequest) -> Change:
    locale = session.user.locale
    recipe = await history.recipe(session, body.message_id) if body.message_id else None
    given = recipe.plans if recipe else [parse_plan(body.plan)]
    if (recipe and recipe.holds_row_values) or any(plan.holds_row_values for plan in given):
        raise Invalid(say_in_core("verified_holds_rows", locale))
    if len(given) != 1:
        raise Invalid(say("one_plan", locale))
    (await session.data()).check(given[0])
    definition = {"question": body.question, "plan": given[0].to_json()}
    return Change(("verified", plans.question_id(body.question)), definition)


def _given(body: Intent) -> dict[str, Any]:
    return {key: value for key, value in body.model_dump(exclude={*Intent.model_fields}).items() if value}


async def _try_out(session: Session, change: Change, name: str, place: str, step: dict[str, Any]) -> None:
    """Refuses a metric or filter that could not be used. `place` is its path in an overlay."""
    locale = session.user.locale
    if not re.fullmatch(r"[^\W\d]\w{0,62}", name) or not name.isidentifier():
        raise Invalid(say("bad_name", locale))
    _refuse_security_keys(session, change)
    after = await supposing(session, change)
    for fault in (await after.access()).overlay_faults:
        if fault.place == place:
            raise Invalid(say("unworkable", locale, reason=fault.message))
    with _in_plain_words(locale):
        await asyncio.to_thread((await after.data()).check, {"steps": [{"name": "tried", **step}]})


def _refuse_security_keys(session: Session, change: Change) -> None:
    """A name such as row_filter is harmless here, but the export would not load."""
    if change.definition and SECURITY_KEYS & {*re.split(r"[.:]", change.key[1].lower())}:
        raise Invalid(say("reserved_name", session.user.locale))


@contextmanager
def _in_plain_words(locale: str) -> Iterator[None]:
    try:
        yield
    except PlanError as error:
        raise Invalid(say("unworkable", locale, reason=error.in_plain_words()).strip()) from None
