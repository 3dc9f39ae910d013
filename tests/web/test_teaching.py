"""An admin mends failed questions, and no change of theirs takes anything unannounced."""

from dataclasses import replace

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.testing import ScriptedModel, sample_app
from fidara_core.text import parse_yaml
from tests.support.api import open_api

TAKINGS = {"table": "orders", "sql": "SUM(total)"}
SELECT_CHUNKY = {"sql": "SELECT COUNT(*) FROM orders WHERE total > 5000", "dialect": "sqlite"}
DOUBLE = {"table": "orders", "sql": "takings * 2"}


async def to_review(api):
    listed = (await api.ok("admin", "GET /admin/failed"))["questions"]
    return [(each["question"], each["count"], each["people"]) for each in listed], listed


async def test_repeats_are_grouped_and_a_dismissed_question_returns_when_it_next_fails(api):
    for token, question in (("west", "Dosh?"), ("east", "dosh"), ("west", "moolah")):
        await api.ask(token, question)
    found, listed = await to_review(api)
    assert found == [("dosh", 2, 2), ("moolah", 1, 1)]
    await api.ok("admin", f"PUT /admin/dismissed/{listed[0]['id']}")
    assert (await to_review(api))[0] == [("moolah", 1, 1)]
    await api.ask("west", "dosh")
    assert (await to_review(api))[0] == [("dosh", 1, 1), ("moolah", 1, 1)]


async def test_a_preview_saves_nothing(api):
    draft = {"kind": "metrics", "name": "takings", "definition": TAKINGS}
    answer = await api.ok("admin", "POST /admin/preview", {"question": "takings", "draft": draft})
    assert answer["rows"] == [["26950.75"]]
    assert (await api.ok("admin", "POST /admin/preview", {"question": "takings"}))["status"] == "unsure"
    assert await api.ok("admin", "GET /conversations") == {"conversations": []}


async def test_the_export_loads_with_the_same_meaning_and_names_nothing_denied(api):
    await api.ok("admin", "PUT /admin/metrics/takings", TAKINGS | {"description": "1.5e3"})
    await api.ok("admin", "PUT /admin/metrics/spend", {"table": "orders", "sql": "SUM(purchase_cost)"})
    await api.ok("admin", "PUT /admin/filters/orders.chunky", {"sql": "total > 5000"})
    await api.ok("admin", "PUT /admin/wording/table:customers", {"synonyms": ["punters"]})
    await api.ok("admin", "PUT /admin/wording/column:orders.status", {"label": "Stage", "hidden": True})
    for body in ({"record_scope": []}, {"denied_columns": []}):
        assert (await api.fails("admin", "PUT /admin/wording/table:orders", body))[0] == 422
    exported = load_overlay([parse_yaml((await api.send("admin", "GET /admin/overlay.yaml")).content)])
    session = await api.fidara.visit("admin")
    taught = (await session.data()).catalogue
    assert taught.tables["orders"].columns["status"].hidden and "chunky" in taught.tables["orders"].filters
    assert (await session.with_overlay(exported).data()).catalogue.fingerprint == taught.fingerprint
    assert (await api.ask("west", "how many punters"))["status"] == "success"
    assert (await api.ask("outsider", "how many punters"))["status"] == "unsure"
    api.app.users["west"].user = replace(api.app.users["west"].user, role="admin")
    assert "purchase_cost" not in (await api.send("west", "GET /admin/overlay.yaml")).text


async def test_what_is_built_on_a_metric_is_named_deleted_with_it_and_can_be_restored(api):
    await api.ok("admin", "PUT /admin/metrics/takings", TAKINGS)
    await api.ok("admin", "PUT /admin/metrics/twice", DOUBLE)
    await api.ok("admin", "PUT /admin/predictions/ahead", {"metric": "twice"})
    status, _, message = await api.fails("admin", "DELETE /admin/metrics/takings")
    assert status == 409 and "the metric “twice” and the prediction “ahead”" in message
    await api.ok("admin", "DELETE /admin/metrics/takings?confirm=true")
    await api.ok("admin", "PUT /admin/metrics/takings", TAKINGS)
    assert (await api.ask("west", "twice"))["rows"] == []
    for each in (await api.ok("admin", "GET /admin/versions/metrics"))["versions"]:
        await api.ok("admin", f"PUT /admin/metrics/{each['name']}", each["definition"])
    assert (await api.ask("west", "twice"))["rows"] == [["37000.00"]]


async def test_a_metric_that_takes_a_name_or_a_word_needs_confirming(tmp_path):
    file = tmp_path / "overlay.yaml"
    file.write_text(f"metrics: {{takings: {TAKINGS}, twice: {DOUBLE}}}")
    async with open_api(semantics_file=file) as api:
        count = {"table": "orders", "sql": "COUNT(*)"}
        status, _, message = await api.fails("admin", "PUT /admin/metrics/takings", count)
        assert status == 409 and "changes the figures of the metric “twice”" in message
        clash = await api.fails("admin", "PUT /admin/metrics/tally", count | {"synonyms": ["Takings"]})
        assert clash[2] == "“Takings” already means the metric “takings”."
        await api.ok("admin", "PUT /admin/wording/metric:takings", {"synonyms": ["dosh"]})
        assert (await api.ask("west", "dosh"))["rows"] == [["18500.00"]]


async def test_a_declined_request_is_listed_and_an_outage_is_not():
    async with open_api(model=ScriptedModel(triage={"kind": "decline"})) as api:
        assert (await api.ask("west", "write me a poem"))["status"] == "refused"
        api.app.database.execute("DROP TABLE customers")
        api.app.database.execute("DROP TABLE orders")
        plan = {"steps": [{"name": "all", "from": "orders"}]}
        await api.ok("admin", "POST /admin/verified", {"question": "everything", "plan": plan})
        assert (await api.ask("west", "everything"))["status"] == "error"
        assert (await to_review(api))[0] == [("write me a poem", 1, 1)]


async def test_a_filter_serves_users_and_takes_its_dependents_with_it(api):
    await api.ok("admin", "PUT /admin/filters/orders.chunky", {"sql": "total > 5000"})
    answer = await api.ask("admin", "how many chunky orders")
    plan = await api.ok("admin", "POST /admin/plans/from-sql", SELECT_CHUNKY)
    assert answer["rows"] == (await api.ok("admin", "POST /admin/plans/run", plan))["rows"] != [[0]]
    await api.ok("admin", "POST /admin/verified", {"question": "whales", "message_id": answer["message_id"]})
    message = (await api.fails("admin", "DELETE /admin/filters/orders.chunky"))[2]
    assert "the verified question “whales”" in message


async def test_a_verified_question_is_previewed_and_replaced_only_knowingly(api):
    first = await api.ok("admin", "POST /admin/plans/from-sql", SELECT_CHUNKY) | {"question": "whales"}
    second = {"question": "Whales?", "message_id": (await api.ask("admin", "revenue"))["message_id"]}
    draft = {"kind": "verified", "definition": second}
    previewed = await api.ok("admin", "POST /admin/preview", {"question": "whales", "draft": draft})
    assert previewed["rows"] == [["26950.75"]]
    await api.ok("admin", "POST /admin/verified", first)
    assert (await api.fails("admin", "POST /admin/verified", second | {"new": True}))[0] == 409
    await api.ok("admin", "POST /admin/verified", second)
    (version,) = (await api.ok("admin", "GET /admin/versions/verified"))["versions"]
    assert version["definition"] == first


async def test_a_funnels_step_is_offered_only_keys_and_those_of_its_parents():
    app = sample_app()
    columns = [{"name": "order_id", "type": "integer", "fk": "orders.id"}, {"name": "sum", "type": "integer"}]
    app.tables.append({"name": "payments", "columns": columns})
    async with open_api(app) as api:
        payments = (await api.ok("admin", "GET /admin/catalogue"))["tables"][-1]
    keys = {key["ref"]: key["of"] for key in payments["keys"]}
    assert keys == {"order_id": "orders", "orders.customer_id": "customers"}


async def test_a_fault_in_sql_is_told_without_the_plans_steps(api):
    sql = {"sql": "SELECT ROUND(total, 99) FROM orders", "dialect": "sqlite"}
    assert (await api.fails("admin", "POST /admin/plans/from-sql", sql))[
        2
    ] == "round keeps at most 12 places."


async def test_a_definition_that_replaces_the_operators_still_answers_to_its_words(tmp_path):
    file = tmp_path / "overlay.yaml"
    takings = TAKINGS | {"label": "Till", "synonyms": ["moolah"]}
    chunky = {"sql": "total > 1", "synonyms": ["hefty", "high purchase_cost"]}
    file.write_text(f"metrics: {{takings: {takings}}}\ntables: {{orders: {{filters: {{chunky: {chunky}}}}}}}")
    async with open_api(semantics_file=file) as api:
        await api.ok("admin", "PUT /admin/wording/metric:takings", {"synonyms": ["dosh"]})
        shipped = TAKINGS | {"where": "status = 'shipped'", "confirm": True}
        await api.ok("admin", "PUT /admin/metrics/takings", shipped)
        for word in ("till", "moolah", "dosh"):
            assert (await api.ask("west", word))["rows"] == [["13500.00"]]
        await api.ok("admin", "PUT /admin/filters/orders.chunky", {"sql": "total > 99999", "confirm": True})
        assert (await api.ask("west", "how many hefty orders"))["rows"] == [[0]]
        api.app.users["west"].user = replace(api.app.users["west"].user, role="admin")
        exported = (await api.send("west", "GET /admin/overlay.yaml")).text
        assert "hefty" in exported and "purchase_cost" not in exported


async def test_a_change_that_stops_a_dashboards_tile_is_told_first(api):
    await api.ok("admin", "PUT /admin/metrics/takings", {"table": "customers", "sql": "COUNT(*)"})
    await api.ok("admin", "PUT /admin/filters/orders.chunky", {"sql": "total > 5000"})
    questions = ("takings", "takings by region", "how many chunky orders")
    ids = [(await api.ask("admin", each))["message_id"] for each in questions]
    made = await api.ok("admin", "POST /dashboards", {"title": "Board", "message_ids": ids})
    await api.ok("admin", f"POST /admin/dashboards/{made['id']}/publish", {"roles": ["*"]})
    for definition in ("metrics/takings", "filters/orders.chunky"):
        status, _, message = await api.fails("admin", f"DELETE /admin/{definition}")
        assert (status, message) == (409, "It stops part of the dashboard “Board” from working.")
    message = (await api.fails("admin", "PUT /admin/metrics/takings", TAKINGS | {"new": True}))[2]
    assert message.endswith("It changes the figures of part of the dashboard “Board”.")
    await api.ok("admin", "DELETE /admin/metrics/takings?confirm=true")
    assert len((await api.ok("admin", f"GET /dashboards/{made['id']}"))["tiles"]) == 3
