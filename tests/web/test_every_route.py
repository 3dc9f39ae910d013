"""Walks the router itself, so that a new route is tested without being listed."""

import re

import pytest

from fidara_core import Change
from fidara_core.testing import sample_app
from fidara_core.writes.holding import hold
from fidara_web.app import create_app
from fidara_web.routing import PREFIX
from tests.support.api import open_api
from tests.support.arcwell import scratch_database

STEP = {"label": "Ordered", "table": "orders", "entity": "customer_id"}
UPLOAD = {"files": {"file": ("new.csv", "Name\nAcme\n")}}
DAILY = {"cron": "0 8 * * *"}
BODIES = {
    "PATCH /conversations/{id}": {"title": "Mine now"},
    "POST /messages/{id}/drill": {"row": 0},
    "PATCH /favorites/{id}": {"title": "Mine now"},
    "PATCH /schedules/{id}": {"paused": True},
    "POST /messages/{id}/lift": {"lift": "orders.status"},
    "POST /messages/{id}/edit": {"change": {"kind": "period"}},
    "PUT /files/{file_id}/cell": {"row": 2, "column": "Name", "text": "Lumen"},
    "PUT /files/{file_id}/names": {"column": "Name", "text": "Acme", "skip": True},
    "POST /files/{file_id}/restore": {"version": 1},
    "POST /write/proposals/{id}/revise": {"choice": "edit", "row": 1},
    "PUT /messages/{id}/feedback": {"rating": "down"},
    "POST /admin/dashboards/{id}/publish": {"roles": []},
    "POST /dashboards/{id}/export": {"format": "xlsx"},
    "POST /dashboards/{id}/messages": {"message": "rename it to Mine"},
}
QUERIES = {"GET /dashboards/{id}/values": "?ref=customers.region"}


def registered(api):
    routes = create_app(api.fidara).router.routes()
    paths = [(route.method, route.resource.canonical) for route in routes if route.method != "HEAD"]
    found = [f"{method} {path.removeprefix(PREFIX)}" for method, path in paths if path.startswith(PREFIX)]
    assert len(found) > 40
    assert {path for _, path in paths if not path.startswith(PREFIX)} == {
        "/",
        "/share/{token}",
        "/stop/{token}",
        "/{name}",
    }
    return [route for route in found if route != "GET /health"]


def filled(route, value="x", tile="x"):
    path = re.sub(r"\{\w+\}", value, route.replace("{tile}", tile))
    return path + QUERIES.get(route, "")


async def half_applied(api):
    """A proposal that can be both renewed and undone."""
    changes = [Change({"region": "North"}, key) for key in (1, 2)]
    held = await hold(await api.fidara.visit("admin"), "update_customer", changes)
    api.app.database.execute("UPDATE customers SET region = 'South' WHERE id = 2")
    await api.ok("admin", "POST /write/apply", {"approval_id": held.approval_id})
    return held.id


async def admins_objects(api):
    """One object of every kind, by the start of the paths that name it."""
    answer = await api.ask("admin", "revenue by region this year")
    message = {"message_id": answer["message_id"]}
    await api.ok("admin", "PUT /admin/metrics/takings", {"table": "orders", "sql": "SUM(total)"})
    await api.ok("admin", "PUT /admin/funnels/twice", {"steps": [STEP, STEP]})
    await api.ok("admin", "PUT /admin/predictions/ahead", {"metric": "takings"})
    verified = await api.ok("admin", "POST /admin/verified", {"question": "how are we doing", **message})
    await api.ok("admin", "PUT /admin/filters/orders.big", {"sql": "total > 5000"})
    await api.ask("admin", "what is love")
    failed = (await api.ok("admin", "GET /admin/failed"))["questions"][0]["id"]
    await api.ok("admin", f"PUT /admin/dismissed/{failed}")
    return {
        "/admin/dismissed/": failed,
        "/admin/filters/": "orders.big",
        "/conversations/": answer["conversation_id"],
        "/messages/": answer["message_id"],
        "/export/": answer["message_id"],
        "/favorites/": (await api.ok("admin", "POST /favorites", message))["id"],
        "/pins/": (await api.ok("admin", "POST /pins", {"place": {"kind": "menu", "label": "Orders"}}))["id"],
        "/schedules/": (await api.ok("admin", "POST /schedules", message | DAILY))["id"],
        "/shares/": (await api.ok("admin", "POST /shares", message))["token"],
        "/admin/verified/": verified["id"],
        "/admin/metrics/": "takings",
        "/admin/funnels/": "twice",
        "/admin/predictions/": "ahead",
    }


async def test_no_route_answers_without_a_token_that_the_app_accepts(api):
    for route in registered(api):
        for token in (None, "stale"):
            assert (await api.fails(token, filled(route)))[:2] == (401, "unauthorized"), route
    api.app.down = True
    for route in registered(api):
        assert (await api.fails("admin", filled(route)))[:2] == (503, "app_unavailable"), route
    assert await api.ok(None, "GET /health") == {"status": "ok"}


async def test_admin_routes_need_the_role(api):
    routes = [route for route in registered(api) if " /admin/" in route]
    assert len(routes) > 10
    for route in routes:
        assert (await api.fails("west", filled(route)))[:2] == (403, "forbidden"), route


@pytest.fixture(params=["sqlite", "postgresql"])
async def api_on_each_store(request, tmp_path):
    with scratch_database(request.param, tmp_path) as url:
        address = url.set(drivername=request.param, query={}).render_as_string(hide_password=False)
        async with open_api(sample_app(writable=True), database_url=address) as api:
            yield api


async def test_an_object_is_not_found_by_another_user_or_tenant_and_is_by_its_owner(api_on_each_store):
    api = api_on_each_store
    objects = await admins_objects(api)
    objects |= dict.fromkeys(["/write/proposals/", "/admin/writes/"], await half_applied(api))
    file_id = objects["/files/"] = (await api.send("admin", "POST /files", **UPLOAD)).json()["file_id"]
    mapping = {"action": "create_customer", "fields": [{"field": "name", "column": "Name"}]}
    await api.ok("admin", f"POST /files/{file_id}/import", {"plan": mapping})
    message_id = objects["/messages/"]
    dashboard = await api.ok("admin", "POST /dashboards", {"message_ids": [message_id]})
    objects |= dict.fromkeys(["/dashboards/", "/admin/dashboards/"], dashboard["id"])
    bodies = BODIES | {"POST /dashboards/{id}/tiles": {"message_id": message_id}}
    # A PUT under /admin makes the caller's own object. Deletes go last, and of those a part before its whole.
    routes = [route for route in registered(api) if "{" in route and not route.startswith("PUT /admin/")]
    wholes = ("/conversations/{id}", "/metrics/{name}", "/dashboards/{id}")
    routes.sort(key=lambda route: (route.startswith("DELETE"), route.endswith(wholes)))
    # It also reads share links, so it gives a stranger no id where the others refuse.
    routes.remove(visit := "POST /dashboards/{id}/visit")
    for user, seen in {"outsider": None, "west": None, "admin": dashboard["id"]}.items():
        assert await api.ok(user, filled(visit, dashboard["id"])) == {"id": seen}
    for route in routes:
        real = filled(route, objects[route.split(" ")[1].partition("{")[0]], dashboard["tiles"][0]["id"])
        tenant_wide = " /admin/" in route or route == "POST /shares/{token}/open"
        sent = UPLOAD if route.endswith("/versions") else {"body": bodies.get(route)}
        for stranger in ["outsider"] if tenant_wide else ["outsider", "west"]:
            refusal = await api.fails(stranger, real, **sent)
            assert refusal[:2] == (404, "not_found"), route
            assert refusal == await api.fails(stranger, filled(route), **sent), route
        reply = await api.send("admin", real, **sent)
        assert reply.is_success or "nothing to refresh" in reply.text or "No edited row" in reply.text, route


async def test_an_id_in_a_body_is_not_found_either(api):
    objects = await admins_objects(api)
    theirs = {"message_id": objects["/messages/"], "conversation_id": objects["/conversations/"]}
    own = {"message_id": (await api.ask("outsider", "revenue by region"))["message_id"]}
    own_objects = {
        "favorites": (await api.ok("outsider", "POST /favorites", own))["id"],
        "shares": (await api.ok("outsider", "POST /shares", own))["token"],
        "dashboards": (await api.ok("outsider", "POST /dashboards", {}))["id"],
    }
    assert (await api.fails("outsider", "POST /dashboards", {"message_ids": [theirs["message_id"]]}))[
        0
    ] == 404
    document, tried = await api.ok("admin", "GET /openapi.json"), 0
    for route in registered(api):
        method, path = route.split(" ")
        body = document["paths"][path][method.lower()].get("requestBody")
        if body and "application/json" in body["content"]:
            model = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
            keys = document["components"]["schemas"][model]["properties"].keys()
            for key in keys & theirs.keys():
                sent = {key: theirs[key]} | dict.fromkeys(keys & {"message", "question"}, "revenue")
                sent |= DAILY if "cron" in keys else {}
                real = filled(route, own_objects.get(path.split("/")[1], ""))
                assert (await api.fails("outsider", real, sent))[0] == 404, route
                tried += 1
    assert tried >= 7


async def test_lists_hold_nothing_of_another_tenant(api):
    await admins_objects(api)
    await api.ask("admin", "what is the meaning of life")
    for path in ("conversations", "favorites", "shares"):
        assert await api.ok("west", f"GET /{path}") == await api.ok("outsider", f"GET /{path}") == {path: []}
    for path in ("metrics", "funnels", "predictions", "verified", "failed"):
        assert list((await api.ok("outsider", f"GET /admin/{path}")).values()) == [[]]
        assert list((await api.ok("admin", f"GET /admin/{path}")).values()) != [[]]


async def test_every_route_is_in_the_openapi_document_whose_references_all_resolve(api):
    reply = await api.send("west", "GET /openapi.json")
    document = reply.json()
    described = {
        f"{method.upper()} {path}" for path, methods in document["paths"].items() for method in methods
    }
    assert described == {*registered(api), "GET /health"}
    assert (
        set(re.findall(r'"\$ref":"[^"]*/([^"/]+)"', reply.text)) <= document["components"]["schemas"].keys()
    )
    assert "#/$defs" not in reply.text
