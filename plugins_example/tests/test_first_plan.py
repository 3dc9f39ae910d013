"""The smallest plug-in that reads data: one tool with one plan."""

from fidara_core import Context, Reply, Tool
from fidara_core.ir import parse_plan
from fidara_core.testing import Harness, plugin_of


async def revenue_by_region(context: Context) -> Reply:
    step = {
        "name": "regions",
        "from": "orders",
        "group": ["customers.region"],
        "measures": [{"name": "revenue", "fn": "sum", "args": [{"ref": "orders.total"}]}],
        "order": [{"ref": "revenue", "desc": True}],
    }
    return Reply(results=[await context.data.run(parse_plan({"steps": [step]}))])


REVENUE = Tool("revenue", "Revenue by region.", revenue_by_region, capabilities=frozenset({"read"}), mcp=True)


async def test_the_plan_runs_in_the_users_scope():
    async with Harness.open(plugins={"revenue": plugin_of(REVENUE)}) as chat:
        answer = await chat.fidara.call_tool(await chat.fidara.visit("west"), "revenue", {})
    assert answer.rows == [["West", "18500.00"]]
