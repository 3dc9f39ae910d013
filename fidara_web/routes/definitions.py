"""What a tenant's admins define. Funnels and predictions are tools, and bring their own routes."""

import asyncio
from datetime import UTC, datetime
from typing import get_args

from fidara_core.api.tool import File
from fidara_web.admin import changes, dependents, drafts, export, versions
from fidara_web.admin.schemas import (
    AdminFilter,
    AdminMetric,
    Confirmation,
    DefinitionQuery,
    Dependents,
    FilterList,
    FilterRequest,
    MetricList,
    MetricRequest,
    StoredKind,
    VerifiedList,
    VerifiedQuestion,
    VerifiedRequest,
    VersionList,
    WordingRequest,
)
from fidara_web.queries import curated
from fidara_web.routing import Call, Routes

routes = Routes()


async def _usable(call: Call, kind: str) -> list[dict[str, object]]:
    found = export.usable(await call.session.definitions(), (await call.session.data()).catalogue)
    return [{"name": name, **each} for (its_kind, name), each in found.items() if its_kind == kind]


@routes.add("GET", "/admin/metrics")
async def list_metrics(call: Call) -> MetricList:
    """The metrics that the tenant's admins have defined, short of those that this admin cannot use."""
    return MetricList.model_validate({"metrics": await _usable(call, "metrics")})


@routes.add("PUT", "/admin/metrics/{name}")
async def save_metric(call: Call, name: str, body: MetricRequest) -> AdminMetric:
    """Create or replace a metric. One that could not be used is refused, with the reason."""
    change = await drafts.metric(call.session, name, body)
    await changes.save(call, change, body)
    return AdminMetric(name=name, **change.definition or {})


@routes.add("DELETE", "/admin/metrics/{name}")
async def remove_metric(call: Call, name: str, query: Confirmation) -> None:
    """Delete a metric and, once that is confirmed, what is built on it."""
    await changes.delete(call, ("metrics", name), confirm=query.confirm)


@routes.add("GET", "/admin/filters")
async def list_filters(call: Call) -> FilterList:
    """The named filters that the tenant's admins have defined, short of those that this admin cannot use."""
    return FilterList.model_validate({"filters": await _usable(call, "filters")})


@routes.add("PUT", "/admin/filters/{name}")
async def save_filter(call: Call, name: str, body: FilterRequest) -> AdminFilter:
    """Create or replace a named filter, such as invoices.overdue."""
    change = await drafts.named_filter(call.session, name, body)
    await changes.save(call, change, body)
    return AdminFilter(name=change.key[1], **change.definition or {})


@routes.add("DELETE", "/admin/filters/{name}")
async def remove_filter(call: Call, name: str, query: Confirmation) -> None:
    """Delete a named filter and, once that is confirmed, what is built on it."""
    await changes.delete(call, ("filters", name), confirm=query.confirm)


@routes.add("PUT", "/admin/wording/{name}")
async def save_wording(call: Call, name: str, body: WordingRequest) -> None:
    """Set the wording of table:orders, column:orders.total or metric:revenue."""
    await changes.save(call, await drafts.wording(call.session, name, body), body)


@routes.add("GET", "/admin/verified")
async def list_verified(call: Call) -> VerifiedList:
    """The tenant's verified questions, newest first."""
    data, rows = await call.session.data(), await curated.list_verified(call.fidara.store, call.session.user)
    readings = await asyncio.to_thread(lambda: [dependents.reading_of(row.plan, data) for row in rows])
    return VerifiedList(
        questions=[
            VerifiedQuestion(id=row.id, question=row.question, reading=reading, created_at=row.created_at)
            for row, reading in zip(rows, readings, strict=True)
        ]
    )


@routes.add("POST", "/admin/verified")
async def add_verified(call: Call, body: VerifiedRequest) -> VerifiedQuestion:
    """Tie a question to a plan, for everyone in the tenant."""
    change = await drafts.verified(call.session, body)
    await changes.save(call, change, body)
    reading = dependents.reading_of((change.definition or {})["plan"], await call.session.data())
    return VerifiedQuestion(
        id=change.key[1], question=body.question, reading=reading, created_at=datetime.now(UTC)
    )


@routes.add("DELETE", "/admin/verified/{id}")
async def remove_verified(call: Call, id: str) -> None:
    """Delete a verified question."""
    await changes.delete(call, ("verified", id), confirm=True)


@routes.add("GET", "/admin/dependents")
async def list_dependents(call: Call, query: DefinitionQuery) -> Dependents:
    """What is built on a metric or a named filter."""
    now = await dependents.working(call.fidara, call.session)
    found = await dependents.built_on(call.fidara, call.session, (query.kind, query.name), now)
    return Dependents(dependents=dependents.in_words(found.items(), call.session.user.locale))


@routes.add("GET", "/admin/overlay.yaml", media_type="application/yaml")
async def export_overlay(call: Call) -> File:
    """The tenant's metrics, filters and wording, as an overlay file."""
    return File("overlay.yaml", "application/yaml", (await export.overlay_text(call.session)).encode())


def _add_versions_route(kind: str) -> None:
    @routes.add("GET", f"/admin/versions/{kind}")
    async def list_versions(call: Call) -> VersionList:
        """Those that were replaced or deleted, newest first."""
        return VersionList(versions=await versions.restorable(call.session, kind))


for _kind in get_args(StoredKind):
    _add_versions_route(_kind)
