import pytest

from fidara_core.ir import parse_plan
from fidara_core.testing import Harness, ScriptedModel
from fidara_tools.editing import Edit, apply_edits
from fidara_tools.planning.masking import Mask, compact
from tests.support.drafts import during, revenue, where

QUESTION = "How handsomely did each region do last quarter?"
EARLIER = revenue(during(unit="quarter", offset=-1), group=["customers.region"])
MONTH = {"name": "month", "fn": "start_of_month", "args": [{"ref": "orders.ordered_on"}]}
COUNT = {"name": "n", "fn": "count", "args": [{"ref": "orders"}]}
TOP = {"op": "sort", "order": [{"ref": "revenue", "desc": True}], "limit": 1}
EAST, WEST = ["East", "7200.50"], ["West", "18500.00"]


def model_with(*replies):
    model = ScriptedModel(builder=EARLIER, critique={"ok": True}, resolve={"kind": "change", "question": ""})
    return model.says("refine", *replies)


async def follow_up(model, message, then=None):
    async with Harness.open(model=model, direct_follow_ups=False) as harness:
        earlier = await harness.ask("admin", QUESTION)
        assert earlier.rows == [EAST, WEST]
        if then:
            model.says("builder", then)
        return await harness.ask("admin", message, after=earlier)


@pytest.mark.parametrize(
    ("message", "edit", "rows"),
    [
        (
            "only the west",
            {"op": "add_filter", "where": [where("customers.region", "named", "west")]},
            [WEST],
        ),
        (
            "by month instead",
            {"op": "group_by", "refs": ["month"], "derive": [MONTH]},
            [["2025-01-01", "10000.00"], ["2025-02-01", "8500.00"], ["2025-03-01", "7200.50"]],
        ),
        ("top 1", TOP, [WEST]),
        (
            "this quarter",
            {"op": "set_filter", "where": [during(unit="quarter")]},
            [["East", "1000.00"], [None, "250.25"]],
        ),
        (
            "not just last quarter",
            {"op": "drop_filter", "refs": ["ordered_on"]},
            [["East", "8200.50"], WEST, [None, "250.25"]],
        ),
        ("and how many", {"op": "add", "measures": [COUNT]}, [[*EAST, 1], [*WEST, 3]]),
        ("with cancelled ones", {"op": "lift", "refs": ["orders.status"]}, [EAST, ["West", "19400.00"]]),
    ],
)
async def test_an_edit_changes_only_what_it_names(message, edit, rows):
    answer = await follow_up(model_with({"edits": [edit]}), message)
    assert (answer.agent, answer.rows) == ("refine", rows)


BY_MONTH = {"op": "group_by", "refs": ["month"], "derive": [MONTH]}
MONTHS = [["2025-01-01", "10000.00"], ["2025-02-01", "8500.00"], ["2025-03-01", "7200.50"]]
RANK = {"name": "place", "fn": "rank", "order": TOP["order"]}


@pytest.mark.parametrize(
    ("ranking", "edits", "rows"),
    [
        ({"order": TOP["order"], "limit": 1}, [BY_MONTH], MONTHS),
        ({"order": [{"ref": "revenue"}]}, [BY_MONTH], MONTHS),
        ({"derive": [RANK], "where": [where("place", "eq", 1)]}, [BY_MONTH], MONTHS),
        ({"where": [where("revenue", "gt", 9000)]}, [BY_MONTH], MONTHS),
        ({"order": TOP["order"], "limit": 2}, [TOP, BY_MONTH], MONTHS[:1]),
        (
            {"where": [where("customers.region", "not_null")], "order": TOP["order"], "limit": 1},
            [BY_MONTH, {"op": "set_filter", "where": [during(unit="quarter")]}],
            [["2025-04-01", "1250.25"], ["2025-05-01", "0.00"]],
        ),
    ],
)
async def test_a_new_grouping_drops_the_ranking_of_the_old_one(ranking, edits, rows):
    (step,) = EARLIER["steps"]
    ranked = step | ranking | {"where": [*step["where"], *ranking.get("where", [])]}
    edited = apply_edits([ranked], [Edit.model_validate(edit) for edit in edits])
    model = ScriptedModel(builder={"steps": edited}, critique={"ok": True})
    async with Harness.open(model=model, direct_follow_ups=False) as harness:
        assert (await harness.ask("admin", "How handsomely did we do?")).rows == rows


async def test_a_comparison_with_last_year():
    before = {"name": "before", "fn": "previous", "args": [{"ref": "revenue"}], "against": "last_year"}
    edit = {"op": "add", "derive": [{**before, "along": "orders.ordered_on"}]}
    answer = await follow_up(model_with({"edits": [edit]}), "compare with last year")
    assert [row[:2] for row in answer.rows] == [EAST, WEST]
    assert answer.columns[2].compares == "previous"


@pytest.mark.parametrize(
    ("edit", "told"),
    [
        ({"op": "drop_filter", "refs": ["status"]}, "has no filter 'status'"),
        ({"op": "limit"}, "The question says '1'"),
        ({**TOP, "step": "other"}, "no step 'other'"),
        ({**TOP, "limit": 2}, "The question says '1'"),
        ({**TOP, "limit": -1}, "limit"),
    ],
)
async def test_a_faulty_edit_goes_back(edit, told):
    model = model_with({"edits": [edit]}, {"edits": [TOP]})
    assert (await follow_up(model, "top 1")).rows == [WEST]
    assert told in model.sent("refine").rpartition("not accepted")[2]


@pytest.mark.parametrize(
    ("message", "edit"),
    [
        ("by region", {"op": "group_by", "refs": ["customers.region"]}),
        ("last quarter", {"op": "set_filter", "where": [during(unit="quarter", offset=-1)]}),
        ("only last quarter", {"op": "add_filter", "where": [during(unit="quarter", offset=-1)]}),
    ],
)
async def test_a_wish_that_is_already_met_gives_the_same_answer_with_no_further_call(message, edit):
    model = model_with({"edits": [edit]})
    assert (await follow_up(model, message)).rows == [EAST, WEST]
    assert model.steps[model.steps.index("refine") :] == ["refine"]


@pytest.mark.parametrize("second", [{"outcome": "rewrite"}, {"edits": [{**TOP, "step": "other"}]}])
async def test_the_faults_of_edits_do_not_reach_the_plan_prompt(second):
    model = model_with({"edits": []}, second)
    answer = await follow_up(model, "all together", then=revenue(during(unit="quarter", offset=-1)))
    assert answer.rows == [["25700.50"]]
    assert "There are no edits" in model.sent("refine")
    assert "not accepted" not in model.sent("builder")


async def test_the_builder_takes_over_with_the_earlier_plan_where_edits_cannot_say_it():
    model = model_with({"outcome": "rewrite"})
    answer = await follow_up(model, "all together", then=revenue(during(unit="quarter", offset=-1)))
    assert answer.rows == [["25700.50"]]
    assert '"customers.region"' in model.prompts[-1].parts[-1]


async def test_a_picked_record_is_kept_but_not_shown_to_the_editor():
    model = model_with({"edits": [{"op": "group_by", "refs": ["month"], "derive": [MONTH]}]})
    model.says("builder", revenue(where("customers.name", "named", "Pioneer")))
    async with Harness.open(model=model, direct_follow_ups=False) as harness:
        picked = await harness.choose(
            "admin", await harness.ask("admin", "How handsome is Pioneer?"), "Foods"
        )
        answer = await harness.ask("admin", "by month", after=picked)
    assert answer.rows == [["2025-02-01", "3500.00"]]
    assert "Foods" not in model.sent("refine") + model.sent("critique")


def test_a_value_from_rows_comes_back_with_its_mark():
    arg = {"value": 4711, "from_rows": True, "label": "O'Hara & Co"}
    plan = parse_plan({"steps": revenue({"ref": "customer_id", "op": "eq", "args": [arg]})["steps"]})
    mask = Mask(plan)
    hidden = mask.hide(plan)
    assert "4711" not in compact(hidden)
    assert "Hara" not in compact(hidden) + mask.scrub('No match for "O\'Hara & Co"')
    assert mask.restore(parse_plan({"steps": hidden})) == plan
