"""Which rows take a funnel's step, on each engine."""

from contextlib import closing

import pytest

from fidara_tools.funnels.plan import Funnel, funnel_plan
from tests.support.databases import ENGINES, Sample
from tests.support.reader import reader

STANDING = {"column": "status", "op": "neq", "value": "cancelled", "same_fact_as": "cancelled_on"}
ORDERS = Sample(
    "orders",
    {"id": "integer", "status": "string", "note": "string"}
    | dict.fromkeys(("ordered_on", "shipped_on", "cancelled_on"), "date"),
    [
        (1, "delivered", None, "2025-01-01", "2025-01-03", None),
        (2, "shipped", "", "2025-01-02", "2025-01-04", None),
        (3, "pending", "rush", "2025-01-03", None, None),
        (4, "cancelled", None, "2025-01-04", None, "2025-01-05"),
    ],
    {"primary_key": ["id"], "primary_date": "ordered_on", "semantic_filters": [STANDING]},
)
CASES = [
    ([{"date": "shipped_on"}, {"date": "shipped_on", "where": "status = 'delivered'"}], (2, 1)),
    ([{}, {"date": "shipped_on"}], (3, 2)),
    ([{}, {"date": "cancelled_on"}], (4, 1)),
    ([{}, {"where": "status = 'cancelled'"}], (4, 1)),
    ([{"date": "cancelled_on"}, {"date": "cancelled_on", "where": "id > 0"}], (1, 1)),
    ([{}, {"where": "note IS NULL"}], (3, 1)),
]


@pytest.mark.parametrize("engine", ENGINES)
async def test_a_step_needs_its_date_and_the_steps_before_it_keep_its_rows(engine):
    with closing(ENGINES[engine]([ORDERS])) as database:
        data = reader(database, [ORDERS.describe()])
        for steps, counts in CASES:
            whole = [{"label": "Step", "table": "orders", "entity": "id"} | step for step in steps]
            plan = funnel_plan(Funnel.model_validate({"name": "Orders", "steps": whole}), data.catalogue)
            assert (await data.run(plan)).rows == [counts], steps
