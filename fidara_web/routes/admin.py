"""What a tenant's admins see and define. SQL to plan, funnels and predictions are tools, and bring their own routes."""

import asyncio
import re
from datetime import UTC, datetime

from fidara_core.api.answer import Answer
from fidara_core.api.data import Data
from fidara_core.api.rejections import Invalid
from fidara_core.catalogue import Catalogue, Table
from fidara_core.catalogue.overlay import MetricDefinition
from fidara_core.errors import PlanError
from fidara_core.ir import Plan, check, find_table, parse_plan, read_metric
from fidara_core.store import audit, erasure, metrics, plans
from fidara_core.store.tables import tenant_of
from fidara_core.text.messages import say
from fidara_core.turn import history
from fidara_web.queries import curated
from fidara_web.routing import Call, Routes, checked
from fidara_web.schemas import (
    AdminMetric,
    CatalogueView,
    ColumnView,
    Erased,
    EraseRequest,
    FailedList,
    FailedQuestion,
    ListQuery,
    MetricList,
    MetricRequest,
    MetricView,
    OverlayFaultView,
    RunPlanRequest,
    TableView,
    VerifiedList,
    VerifiedQuestion,
    VerifiedRequest,
)

routes = Routes()


@routes.add("POST", "/admin/plans/run")
async def run_plan(call: Call, body: RunPlanRequest) -> Answer:
    """Run a plan in the admin's own scope, and give all its rows."""
    call.use_timezone(body.timezone)
    return await call.fidara.run_plan(call.session, parse_plan(body.plan), all_rows=True)


@routes.add("GET", "/admin/catalogue")
async def get_catalogue(call: Call) -> CatalogueView:
    """The tables and metrics as this admin sees them, and the parts of the overlay that cannot be used."""
    catalogue = (await call.session.data()).catalogue
    return CatalogueView(
        tables=[_table_view(table) for table in catalogue.tables.values()],
        metrics=[
            MetricView.model_validate(each, from_attributes=True) for each in catalogue.metrics.values()
        ],
        restricted=list(catalogue.restricted),
        faults=[
            OverlayFaultView(place=fault.place, message=fault.message)
            for fault in await call.session.overlay_faults()
        ],
    )


def _table_view(table: Table) -> TableView:
    parents = {column: key.table for key in table.foreign_keys for column in key.columns}
    return TableView(
        name=table.name,
        label=table.label,
        description=table.description,
        synonyms=list(table.synonyms),
        primary_date=table.primary_date,
        defaults=[default.note or f"a default on {default.rule.column}" for default in table.defaults],
        columns=[
            ColumnView(
                name=column.name,
                label=column.label,
                type=column.type,
                note=column.note,
                synonyms=list(column.synonyms),
                references=parents.get(column.name),
            )
            for column in table.columns.values()
        ],
    )


@routes.add("GET", "/admin/metrics")
async def list_metrics(call: Call) -> MetricList:
    """The metrics that the tenant's admins have defined, short of those that this admin cannot use."""
    defined = await metrics.definitions(call.fidara.store, call.session.user)
    usable = (await call.session.data()).catalogue.metrics
    return MetricList(
        metrics=[
            AdminMetric(name=name, **each.model_dump(exclude_unset=True))
            for name, each in defined.items()
            if name in usable
        ]
    )


@routes.add("PUT", "/admin/metrics/{name}")
async def save_metric(call: Call, name: str, body: MetricRequest) -> AdminMetric:
    """Create or replace a metric. One that could not be used is refused, with the reason."""
    if not re.fullmatch(r"[^\W\d]\w{0,62}", name) or not name.isidentifier():
        raise Invalid("A metric's name is letters, digits and underscores, such as net_revenue.")
    catalogue = (await call.session.data()).catalogue
    table = find_table(catalogue, body.table).name
    given = {key: value for key, value in body.model_dump().items() if value} | {"table": table}
    definition = checked(MetricDefinition, given)
    await asyncio.to_thread(
        read_metric, definition.sql, definition.where, table, catalogue, catalogue.metrics
    )
    _try_metric(name, (await call.session.access_with(name, definition)).catalogue, call)
    await curated.save_metric(call.fidara.store, call.session.user, name, given)
    return AdminMetric(name=name, **given)


def _try_metric(name: str, catalogue: Catalogue, call: Call) -> None:
    if name not in catalogue.metrics:
        raise Invalid("This metric cannot be used: it is built on itself, or its date is not a date column.")
    step = {
        "name": "tried",
        "from": catalogue.metrics[name].table,
        "measures": [{"name": name, "metric": name}],
    }
    check(parse_plan({"steps": [step]}), catalogue, today=call.session.today, user=call.session.user)


@routes.add("DELETE", "/admin/metrics/{name}")
async def remove_metric(call: Call, name: str) -> None:
    """Delete a metric."""
    await curated.remove_metric(call.fidara.store, call.session.user, name)


@routes.add("GET", "/admin/verified")
async def list_verified(call: Call) -> VerifiedList:
    """The tenant's verified questions, newest first."""
    data, rows = await call.session.data(), await curated.list_verified(call.fidara.store, call.session.user)
    readings = await asyncio.to_thread(lambda: [_reading(row.plan, data) for row in rows])
    return VerifiedList(
        questions=[
            VerifiedQuestion(id=row.id, question=row.question, reading=reading, created_at=row.created_at)
            for row, reading in zip(rows, readings, strict=True)
        ]
    )


def _reading(plan: object, data: Data) -> str | None:
    try:
        return data.check(Plan.model_validate(plan)).reading
    except PlanError:
        return None


@routes.add("POST", "/admin/verified")
async def add_verified(call: Call, body: VerifiedRequest) -> VerifiedQuestion:
    """Tie a question to a plan, for everyone in the tenant."""
    recipe = await history.recipe(call.session, body.message_id) if body.message_id else None
    if recipe and recipe.holds_row_values:
        raise Invalid(say("verified_holds_rows", call.session.user.locale))
    given = recipe.plans if recipe else [parse_plan(body.plan)]
    if len(given) != 1:
        raise Invalid("Only an answer that came from one plan can be verified.")
    reading = (await call.session.data()).check(given[0]).reading
    id = await plans.verify(call.fidara.store, call.session.user, body.question, given[0])
    return VerifiedQuestion(id=id, question=body.question, reading=reading, created_at=datetime.now(UTC))


@routes.add("DELETE", "/admin/verified/{id}")
async def remove_verified(call: Call, id: str) -> None:
    """Delete a verified question."""
    await curated.remove_verified(call.fidara.store, call.session.user, id)


@routes.add("GET", "/admin/failed")
async def list_failed(call: Call, query: ListQuery) -> FailedList:
    """The tenant's questions that failed or got a thumbs-down, newest first, without their rows."""
    rows = await curated.list_failed(call.fidara.store, call.session.user, query.offset, query.limit)
    return FailedList(
        questions=[
            FailedQuestion(
                question=row.question,
                status=row.reason,
                feedback="down" if row.reason == "thumbs_down" else None,
                comment=row.comment,
                created_at=row.created_at,
            )
            for row in rows
        ]
    )


@routes.add("POST", "/admin/erase")
async def erase(call: Call, body: EraseRequest) -> Erased:
    """Remove one of the tenant's users, or the whole tenant, from every table. This cannot be undone."""
    store, admin = call.fidara.store, call.session.user
    rows = await erasure.erase(store, tenant_of(admin), body.user_id)
    if body.user_id:
        await audit.note_erasure(store, admin)
    return Erased(rows=rows)
