import pytest

from tests.support.api import open_api

ADMIN, WEST = "admin", "west"
FIRST = "revenue by region last quarter"
BOTH = [["West", "18500.00"], ["East", "7200.50"]]


@pytest.fixture
async def api():
    async with open_api(turns_per_minute=0) as api:
        yield api


def at(answer):
    return f"/messages/{answer['message_id']}"


async def chips(api, answer, token=ADMIN):
    return {each["label"]: each for each in (await api.ok(token, f"GET {at(answer)}/chips"))["chips"]}


async def options(api, answer, token=ADMIN, **query):
    reply = await api.send(token, f"GET {at(answer)}/chips/options", params=query)
    assert reply.is_success, reply.text
    return {each["label"]: each for each in reply.json()["options"]}


async def edit(api, answer, kind, id="", *values, token=ADMIN, **more):
    change = {"kind": kind, "id": id, "values": values, **more}
    edited = await api.ok(token, f"POST {at(answer)}/edit", {"change": change})
    assert (edited["status"], edited["model_calls"]) == ("success", 0)
    assert edited["conversation_id"] == answer["conversation_id"]
    return edited


async def only(api, answer, field, *labels, **more):
    field = (await options(api, answer, kind="filter"))[field]["value"]
    values = await options(api, answer, kind="filter", id=field)
    return await edit(api, answer, "filter", field, *(values[each]["value"] for each in labels), **more)


async def test_a_period_is_changed_removed_and_added(api):
    answer = await api.ask(ADMIN, FIRST)
    february = await edit(api, answer, "period", "", "2025-02-28", "2025-02-01")
    assert february["rows"] == [["West", "8500.00"]]
    always = await edit(api, february, "period")
    assert always["rows"] == (await api.ask(ADMIN, "revenue by region"))["rows"]
    assert "period" in (await api.ok(ADMIN, f"GET {at(always)}/chips"))["addable"]
    again = await edit(api, always, "period", "", "last quarter")
    assert again["rows"] == BOTH
    assert [e["value"] for e in (await options(api, again, kind="period")).values() if e["chosen"]] == [
        "last quarter"
    ]


async def test_a_grouping_is_changed_added_and_removed(api):
    answer = await api.ask(ADMIN, FIRST)
    region = (await chips(api, answer))["By customer region"]["id"]
    monthly = await edit(api, answer, "group", region, "month")
    assert [row[1] for row in monthly["rows"]] == ["10000.00", "8500.00", "7200.50"]
    both = await edit(api, monthly, "group", "", region)
    assert {"By month", "By customer region"} < set(await chips(api, both))
    regional = await edit(api, both, "group", "month")
    assert regional["rows"] == BOTH
    assert (await edit(api, regional, "group", region))["rows"] == [["25700.50"]]


async def test_a_filter_is_added_changed_and_removed_and_a_follow_up_builds_on_it(api):
    west = await only(api, await api.ask(ADMIN, FIRST), "Customer region", "West")
    assert west["rows"] == BOTH[:1]
    assert "West" in (await api.ok(ADMIN, f"GET {at(west)}"))["question"]
    [chip] = (each for each in (await chips(api, west)).values() if each["kind"] == "filter")
    values = await options(api, west, kind="filter", id=chip["id"])
    assert [label for label, each in values.items() if each["chosen"]] == ["West"]
    others = await edit(api, west, "filter", chip["id"], values["West"]["value"], op="not_in")
    assert others["rows"] == BOTH[1:]
    assert (await api.ask(ADMIN, "total", conversation_id=others["conversation_id"]))["rows"] == [["7200.50"]]
    assert (await edit(api, others, "filter", chip["id"]))["rows"] == BOTH


async def test_a_ranking_is_widened_and_removed_and_a_threshold_stays(api):
    answer = await api.ask(ADMIN, "top 1 regions by revenue last quarter")
    assert (await edit(api, answer, "top", "", "3"))["rows"] == BOTH
    over = await api.ask(ADMIN, FIRST)
    over = await api.ask(ADMIN, "over 100", conversation_id=over["conversation_id"])
    [chip] = (each for each in (await chips(api, over)).values() if each["kind"] == "filter")
    over = await edit(api, over, "filter", chip["id"], "7200.50", op="gt")
    assert over["rows"] == BOTH[:1]
    top = await api.ask(ADMIN, "top 3", conversation_id=over["conversation_id"])
    assert (await edit(api, top, "top"))["rows"] == BOTH[:1]


async def test_names_come_through_the_users_scope_and_a_share_does_not_pass_them_on(api):
    own = await api.ask(WEST, FIRST)
    field = (await options(api, own, WEST, kind="filter"))["Customer"]["value"]
    assert "Harbor Supply" not in await options(api, own, WEST, kind="filter", id=field)
    answer = await api.ask(ADMIN, FIRST)
    [hidden] = (await options(api, answer, kind="filter", id=field, q="harb")).values()
    change = {"kind": "filter", "id": field, "values": [hidden["value"]]}
    assert (await api.fails(WEST, f"POST {at(own)}/edit", {"change": change}))[0] == 422
    assert (await api.fails(WEST, f"GET {at(answer)}/chips"))[0] == 404

    harbor = await edit(api, answer, "filter", field, hidden["value"])
    harbor = await edit(api, harbor, "period")
    share = await api.ok(ADMIN, "POST /shares", {"message_id": harbor["message_id"]})
    opened = await api.ok(WEST, f"POST /shares/{share['token']}/open", {})
    assert opened["status"] == "unavailable"
    assert "Harbor" not in str([opened, await api.ok(WEST, f"GET {at(opened)}")])


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "colour"},
        {"kind": "period", "values": ["soon"]},
        {"kind": "period", "values": ["2025-02-30", "2025-03-01"]},
        {"kind": "period", "values": ["0001-01-01", "9999-12-31", "x"]},
        {"kind": "group", "values": ["no.such"]},
        {"kind": "group", "id": "month"},
        {"kind": "filter", "id": "#7"},
        {"kind": "filter", "id": "customers", "values": ["1; DROP TABLE orders"]},
        {"kind": "filter", "id": "customers", "values": ["1"], "op": "gt"},
        {"kind": "top", "values": ["5"]},
    ],
)
async def test_a_change_that_does_not_fit_is_refused(api, change):
    answer = await api.ask(ADMIN, FIRST)
    assert (await api.fails(ADMIN, f"POST {at(answer)}/edit", {"change": change}))[0] == 422
