import asyncio
from datetime import timedelta

import pytest

from fidara_core import Agent, Change, Reply
from fidara_core.testing import Harness, plugin_of, sample_app
from fidara_core.user import User
from tests.support.writes import open_desk, outcomes

READ_BACK = [(True, "read_back", "written")]


async def test_values_outside_a_declaration_never_reach_the_app(desk):
    order = {"customer_id": 1, "total": "5"}
    bad = [
        ("delete_customer", {"name": "X"}, 1),
        ("update_customer", {"desk": "desk-4402"}, 1),
        ("update_customer", {"name": "X"}, None),
        ("update_customer", {}, 1),
        ("update_customer", {"name": "Pioneer Machine"}, 1),
        ("create_customer", {"name": "X"}, 1),
        ("create_order", {"total": 5}, None),
        *(("update_customer", {"name": "X"}, target) for target in ("1 OR 1=1", 1.5, 2**70, True, "\0")),
        *(("create_customer", {"name": name}, None) for name in (" ", None, "x" * 61, "a\0b", True, ["x"])),
        *(("create_order", order | {"total": n}, None) for n in (-1, "1,5", "1.005", "NaN", "1e999", True)),
        *(
            ("create_order", order | {"ordered_on": day}, None)
            for day in ("3/4/2025", "2025-02-30", 20250101)
        ),
        ("create_order", order | {"status": "lost"}, None),
        ("create_order", order | {"customer_id": "Pioneer"}, None),
    ]
    for action, values, target in bad:
        body = {"action": action, "set": values, "target": target}
        assert (await desk.fails("west", "POST /write/propose", body))[:2] == (422, "invalid"), body
    del desk.app.tables[0]["columns"][2]["values"]
    assert "region cannot be set" in (await desk.add())["error"]["message"]
    assert desk.app.dry_runs == []


async def test_the_card_holds_old_and_new_values_in_their_stored_form(desk):
    values = {"customer_id": "2", "status": "Shipped", "total": 12.5, "ordered_on": None}
    held = await desk.propose("update_order", values, "2")
    [row] = held["proposal"]["rows"]
    assert row["set"] == {"customer_id": 2, "ordered_on": None, "status": "shipped", "total": "12.50"}
    assert [row["old"][name] for name in row["set"]] == [1, "2025-02-03", "open", "5000.00"]
    assert row["labels"] == {"customer_id": {"1": "Pioneer Machine", "2": "Pioneer Foods"}}
    assert held["proposal"]["app_rules_verified"]
    assert outcomes(await desk.apply(held)) == READ_BACK


async def test_the_apps_message_is_kept_word_for_word_from_a_dry_run_and_a_write(desk):
    message = "Der Name <b>{x}</b> ist vergeben."
    held = await desk.add("Acme 2")
    desk.app.rule = lambda request: ("name", message)
    refused = await desk.add()
    [row], [result] = refused["proposal"]["rows"], (await desk.apply(held))["results"]
    assert (refused["error"]["message"], row["field"], row["from_app"]) == (message, "name", True)
    assert (result["state"], result["message"], result["field"]) == ("failed", message, "name")
    desk.app.rule = lambda request: None
    assert outcomes(await desk.apply(await desk.add("Acme 2"))) == READ_BACK


async def test_a_dry_run_as_another_user_gives_no_approval(desk):
    async def as_another(caller, request):
        return {"ok": True, "acted_as": "service"}

    desk.app.write = as_another
    assert "acted as you" in (await desk.add())["error"]["message"]


async def test_an_edit_revokes_the_old_approval_whether_or_not_it_says_so(each_store):
    desk = each_store
    first = await desk.add()
    broken = await desk.add("", replaces=first["proposal"]["id"])
    assert await desk.refused(first) == 409
    assert (await desk.show(first))["successor"] == broken["proposal"]["id"]
    assert (await desk.add("B", replaces=first["proposal"]["id"]))["error"]["code"] == "conflict"
    older, other = await desk.rename("A"), await desk.propose("update_customer", {"region": "North"}, 1)
    newer = await desk.rename("B")
    assert await desk.refused(older) == 409
    await desk.ok("west", f"DELETE /write/proposals/{newer['proposal']['id']}")
    assert await desk.refused(newer) == 409
    assert outcomes(await desk.apply(other)) == READ_BACK


async def test_a_record_that_changed_since_the_card_stops_and_shows_the_difference(each_store):
    desk = each_store
    held = await desk.rename()
    desk.sql("UPDATE customers SET name = 'Pioneer GmbH' WHERE id = 1")
    [row] = (await desk.apply(held))["proposal"]["rows"]
    assert (row["state"], row["old"]["name"], row["now"]) == (
        "changed",
        "Pioneer Machine",
        {"name": "Pioneer GmbH"},
    )
    assert desk.app.writes == []
    renewed = await desk.act(held, "renew")
    assert renewed["rows"][0]["old"]["name"] == "Pioneer GmbH"
    assert outcomes(await desk.apply(renewed)) == READ_BACK


@pytest.mark.parametrize("kind", ["optional", "required"])
async def test_a_read_back_ignores_business_defaults(desk, kind):
    desk.app.tables[1]["semantic_filters"][0]["kind"] = kind
    assert (
        outcomes(await desk.apply(await desk.propose("update_order", {"status": "cancelled"}, 2)))
        == READ_BACK
    )


async def test_a_new_record_that_the_user_cannot_read_rests_on_the_apps_word(desk):
    desk.app.users["west"].catalogue["actions"][0]["x_defaults"] = {"desk": "desk-4402"}
    assert outcomes(await desk.apply(await desk.add())) == [(True, "app", "written")]


async def test_a_time_is_sent_in_the_apps_zone_and_read_back_in_the_proposers(desk):
    desk.app.tables[1]["columns"][2]["type"] = "datetime"
    desk.app.users["west"].catalogue["timezone"] = "UTC"
    held = await desk.propose("update_order", {"ordered_on": "2025-07-01 09:00"}, 2, timezone="Europe/Berlin")
    assert outcomes(await desk.apply(held)) == READ_BACK
    assert desk.app.writes[0]["set"] == {"ordered_on": "2025-07-01T07:00:00"}


async def test_old_values_are_withheld_once_the_access_differs(desk):
    done = await desk.rename()
    await desk.apply(done)
    held = await desk.propose("update_customer", {"region": "North"}, 2)
    desk.app.users["west"].tables["customers"]["record_scope"][0]["value"] = "desk-4402"
    for each in (done, held):
        path = f"/write/proposals/{each['proposal']['id']}"
        shown = await desk.show(each)
        assert (shown["withheld"], shown["approval_id"]) == (True, None)
        assert "Pioneer" not in str([shown, await desk.ok("west", f"GET {path}/rows")])
        for verb in ("renew", "undo"):
            assert (await desk.fails("west", f"POST {path}/{verb}"))[:2] == (409, "access_changed")
    assert await desk.refused(held) == 409


async def test_undo_is_a_new_write_and_the_trail_keeps_both(each_store):
    desk = each_store
    held = await desk.propose("update_order", {"status": "cancelled", "total": 1}, 2)
    await desk.apply(held)
    desk.clock.now += timedelta(days=30)
    undo = await desk.act(held, "undo")
    assert (undo["rows"][0]["set"], len(desk.app.writes)) == ({"status": "open", "total": "5000.00"}, 1)
    assert outcomes(await desk.apply(undo)) == READ_BACK
    assert desk.sql("SELECT status, total FROM orders WHERE id = 2") == [("open", 5000)]
    await desk.add("Never approved")
    trail = (await desk.ok("admin", "GET /admin/writes"))["approvals"]
    assert [(each["user_name"], each["action"], each["counts"], each["undoes"]) for each in trail] == [
        ("West Rep", "update_order", {"written": 1}, held["proposal"]["id"]),
        ("West Rep", "update_order", {"written": 1}, None),
    ]
    assert (await desk.ok("west", "GET /write/history"))["approvals"] == trail
    assert (
        await desk.ok("east", "GET /write/history")
        == await desk.ok("outsider", "GET /admin/writes")
        == {"approvals": []}
    )


async def test_an_admin_sees_in_the_trail_only_what_they_may_read(desk):
    held = await desk.propose("update_order", {"status": "shipped", "total": 1}, 2)
    await desk.apply(held)
    route, admin = f"GET /admin/writes/{held['proposal']['id']}", desk.app.users["admin"]
    admin.tables["orders"] = {"denied_columns": ["total"]}
    [row] = (await desk.ok("admin", route))["rows"]
    assert (row["record_id"], row["old"], row["set"]) == ("2", {"status": "open"}, {"status": "shipped"})
    admin.tables = desk.app.users["east"].tables
    [row] = (await desk.ok("admin", route))["rows"]
    assert (row["state"], row["record_id"], row["old"], row["set"]) == ("written", None, {}, {})


async def test_a_batch_marks_each_row_and_sends_only_the_ready_ones(each_store):
    desk = each_store
    desk.app.rule = lambda request: ("name", "Taken.") if request["set"]["name"] == "Bad" else None
    await desk.apply(await desk.hold("create_customer", [Change({"name": "Old"})]))
    names = ["A", "Bad", "", "A", "Old", "Pioneer Foods", "B"]
    held = await desk.hold("create_customer", [Change({"name": name}, ref=f"r{name}") for name in names])
    assert [(row["ref"], row["state"], row["earlier"]) for row in held["rows"]] == [
        ("rA", "ready", None),
        ("rBad", "invalid", None),
        ("r", "invalid", None),
        ("rA", "repeat", "same_batch"),
        ("rOld", "repeat", "written"),
        ("rPioneer Foods", "repeat", "exists"),
        ("rB", "ready", None),
    ]
    await desk.apply(held)
    assert [write["set"]["name"] for write in desk.app.writes] == ["Old", "A", "B"]
    await desk.apply(await desk.act(held, "renew", {"repeat": ["written", "exists"]}))
    assert sorted(write["set"]["name"] for write in desk.app.writes[3:]) == ["Old", "Pioneer Foods"]


async def test_a_stopped_batch_resumes_and_repeats_no_row(each_store):
    desk, busy, most = each_store, set(), []

    async def stops_early(request, save):
        busy.add(request["idempotency_key"])
        await asyncio.sleep(0.001)
        most.append(len(busy))
        if request["set"]["name"] == "Firm 6":
            assert (await desk.act(held, "stop"))["state"] == "applying"
        busy.remove(request["idempotency_key"])
        return await save()

    desk.app.fault = stops_early
    held = await desk.import_customers(130)
    stopped = (await desk.apply(held))["proposal"]
    assert (stopped["state"], stopped["counts"]) == ("stopped", {"written": 9, "ready": 121})
    desk.app.queries.clear()
    assert outcomes(await desk.apply(await desk.act(held, "renew"))) == READ_BACK * 130
    assert desk.sql("SELECT COUNT(*), COUNT(DISTINCT name) FROM customers WHERE id > 4") == [(130, 130)]
    assert max(most) <= 4
    assert len(desk.app.queries) <= 6


async def test_an_action_withdrawn_during_a_long_run_ends_it(desk):
    async def withdraws(request, save):
        if request["set"]["name"] == "Firm 99":
            desk.app.users["west"].catalogue["actions"][0]["required"] = ["desk"]
        return await save()

    desk.app.fault = withdraws
    assert (await desk.apply(await desk.import_customers(105)))["proposal"]["counts"] == {
        "written": 100,
        "ready": 5,
    }


async def test_a_row_that_never_left_is_not_in_doubt(tmp_path):
    app = sample_app(writable=True)
    async with open_desk(f"sqlite:///{tmp_path}/store.sqlite", source=app) as desk:
        held, honest = await desk.add(), app.write

        async def unreachable(caller, request):
            app.down = True
            try:
                return await honest(caller, request)
            finally:
                app.down = False

        app.write = unreachable
        assert outcomes(await desk.apply(held)) == [(False, None, "ready")]
        app.write = honest
        assert outcomes(await desk.apply(await desk.act(held, "renew"))) == READ_BACK


async def test_undoing_a_batch_leaves_later_edits_alone(desk):
    held = await desk.hold("update_customer", [Change({"region": "North"}, key) for key in (1, 2, "1")])
    assert held["counts"] == {"ready": 2, "invalid": 1}
    await desk.apply(held)
    desk.sql("UPDATE customers SET region = 'South' WHERE id = 2")
    await desk.apply(await desk.act(held, "undo"))
    assert desk.sql("SELECT region FROM customers WHERE id < 3") == [("West",), ("South",)]


class Prober(Agent):
    name, capabilities, route = "prober", frozenset({"read", "propose"}), None

    async def run(self, turn):
        self.names = await turn.propose.match("create_order", "customer_id", turn.question.split(";"))
        self.proposal = await turn.propose.hold("create_customer", [Change({"name": "Acme"})])
        self.offered = {name for name in dir(turn.propose) if not name.startswith("_")}
        return Reply(proposal=self.proposal)


@pytest.mark.parametrize("more", ["", ";a;b;c"])
async def test_a_plug_in_matches_in_scope_and_can_neither_apply_nor_learn_an_approval_id(more):
    agent, app = Prober(), sample_app(writable=True)
    app.insert("customers", [(5, "Pioneer Foods", "North", "desk-7731")])
    async with Harness.open(app, plugins={"prober": plugin_of(agent)}) as harness:
        visit = await harness.fidara.visit("west")
        names = "Pioneer Machine;Pioner Machine;Pioneer Foods;Harbor Supply;2"
        answer = await harness.fidara.chat(visit, names + more, agent="prober")
        assert [(each.kind, [one.key for one in each.candidates]) for each in agent.names.values()][:5] == [
            ("exact", [1]),
            ("probable", [1]),
            ("several", [2, 5]),
            ("none", []),
            ("exact", [2]),
        ]
        assert agent.offered == {
            "forms",
            "match",
            "hold",
            "get",
            "rows",
            "just_written",
            "undo_last",
            "discard",
        }
        assert agent.proposal.approval_id is answer.proposal.approval_id is None
        assert (await harness.apply("west", answer.proposal.id)).counts == {"written": 1}
        app.users["west"].user = User("2", "trainee")
        assert (
            await harness.fidara.writes.show(await harness.fidara.visit("west"), answer.proposal.id)
        ).withheld


async def test_a_create_is_read_back_by_the_key_of_its_tables_updates(desk):
    del desk.app.users["west"].catalogue["actions"][0]["target_key"]
    del desk.app.tables[0]["primary_key"]
    assert outcomes(await desk.apply(await desk.add())) == READ_BACK
