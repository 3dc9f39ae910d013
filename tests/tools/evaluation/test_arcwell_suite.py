"""The shipped suite, through the real sandbox on each engine. The day is fixed, so a run can be repeated."""

from datetime import UTC, datetime

import pytest
import pytest_asyncio

from fidara_core.ir import parse_plan
from fidara_tools.evaluation import ARCWELL_SUITE
from fidara_tools.evaluation.cases import Case, load_cases
from fidara_tools.evaluation.dates import fill_dates
from fidara_tools.evaluation.reference import Reference
from fidara_tools.evaluation.report import describe_miss
from fidara_tools.evaluation.runner import Runner
from tests.support.arcwell import ENGINES, SECRET, fidara_on_arcwell

NOW = datetime(2025, 8, 20, 12, tzinfo=UTC)
CASES = load_cases(ARCWELL_SUITE)
FINANCE = [case for case in CASES if case.name.startswith("finance")]
BY_JUNE = {"ref": "invoices.posted_on", "op": "lte", "period": {"unit": "month", "number": 6}}
BY_PRODUCT = {"from": "orders", "join": [{"table": "order_lines"}], "group": ["order_lines.product_id"]}
MOVED_BY_JUNE = {
    "from": "stock_levels",
    "join": [{"table": "stock_moves"}],
    "where": [BY_JUNE | {"ref": "stock_moves.moved_on"}],
}
WELDING = {"ref": "categories.name", "op": "named", "args": [{"value": "Welding"}]}
SAME_DAY = [
    {"left": "payments.currency", "right": "exchange_rates.currency"},
    {"left": "payments.paid_on", "right": "exchange_rates.rate_date"},
]
RATE_OF_THE_DAY = {"from": "payments", "join": [{"table": "exchange_rates", "on": SAME_DAY}]}

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=ENGINES)
async def runner(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    async with fidara_on_arcwell(request.param, folder, NOW, 8000) as (fidara, app, _):
        yield Runner(fidara, Reference(app.client, app.address, SECRET), app.tokens, NOW.date())


@pytest.mark.parametrize("case", FINANCE, ids=lambda case: case.name)
async def test_a_stored_plan_is_right(runner, case):
    outcome = await runner.run(case, stored_plan=True)
    assert outcome.verdict == "right", describe_miss(outcome)


@pytest.mark.parametrize(
    ("user", "step", "amount", "status", "hint"),
    [
        ("admin", {"from": "invoices", "where": [BY_JUNE]}, "invoices.balance_due", "unsure", "balance"),
        ("admin", MOVED_BY_JUNE, "stock_levels.on_hand", "unsure", "balance"),
        ("admin", RATE_OF_THE_DAY, "payments.amount", "unsure", "latest"),
        ("admin", BY_PRODUCT, "orders.total", "unsure", "whole"),
        ("sam", {"from": "order_lines"}, "order_lines.cost_usd", "unavailable", ""),
        ("sam", {"from": "products"}, "products.unit_cost", "unavailable", ""),
        ("sam", {"from": "stock_snapshots"}, "stock_snapshots.value_usd", "unavailable", ""),
        ("sam", {"from": "supplier_prices"}, "supplier_prices.unit_cost", "unavailable", ""),
    ],
)
async def test_a_tempting_or_forbidden_sum_gives_no_number(runner, user, step, amount, status, hint):
    total = {"name": "figure", "fn": "sum", "args": [{"ref": amount}]}
    plan = parse_plan({"steps": [{"name": "result", "measures": [total], **step}]})
    answer = await runner.fidara.run_plan(await runner.fidara.visit(runner.tokens[user]), plan)
    assert (answer.status, answer.rows) == (status, [])
    assert hint in answer.text


@pytest.mark.parametrize(
    ("step", "test"),
    [
        ({"from": "products", "where": [WELDING]}, "category_id <= 5"),
        ({"from": "products", "where": [WELDING | {"op": "not_named"}]}, "category_id > 5"),
        ({"from": "products", "where": [WELDING | {"op": "neq", "below": True}]}, "category_id > 5"),
        ({"from": "categories", "join": [{"table": "products"}], "where": [WELDING]}, "category_id <= 5"),
        (
            {"from": "products", "join": [{"table": "categories", "kind": "has", "where": [WELDING]}]},
            "category_id <= 5",
        ),
        (
            {
                "from": "products",
                "where": [WELDING, {"ref": "categories.id", "op": "eq", "args": [{"value": 1}]}],
            },
            "category_id = 1",
        ),
    ],
)
async def test_a_category_stands_for_those_below_it_too(runner, step, test):
    count = {"name": "figure", "fn": "count", "args": [{"ref": "products"}]}
    plan = {"steps": [{"name": "result", "measures": [count], **step}]}
    case = Case(name="tree", question="?", sql=f"SELECT COUNT(*) FROM products WHERE {test}", plan=plan)
    outcome = await runner.run(case, stored_plan=True)
    assert outcome.verdict == "right", describe_miss(outcome)


async def test_every_expected_answer_has_something_in_it(runner):
    for case in CASES:
        for sql in filter(None, (exchange.sql for exchange in case.exchanges)):
            rows = await runner.reference.rows(runner.tokens[case.user], fill_dates(sql, NOW.date()))
            assert rows and all(any(column) for column in zip(*rows, strict=True)), case.name


async def test_with_no_model_the_everyday_questions_are_right_and_none_is_wrong(runner):
    outcomes = [await runner.run(case) for case in CASES]
    assert not "\n\n".join(describe_miss(o) for o in outcomes if o.verdict in ("wrong", "broken"))
    assert {o.user for o in outcomes if o.verdict == "right" and "revenue by region" in o.case} == {
        "admin", "marcus", "sam",
    }  # fmt: skip
