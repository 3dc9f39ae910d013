"""Agents that need no planner, for tests of the turn itself."""

from fidara_core import Agent, Reply
from fidara_core.ir.plan import Plan
from fidara_core.testing import Harness, plugin_of
from fidara_tools import explore

REVENUE = {"name": "revenue", "label": "Revenue", "fn": "sum", "args": [{"ref": "orders.total"}]}
MONTH = {"name": "month", "fn": "start_of_month", "args": [{"ref": "orders.ordered_on"}]}


def plan(*steps):
    return Plan.model_validate(
        {"steps": [{"name": f"step{i + 1}", "from": "orders"} | s for i, s in enumerate(steps)]}
    )


def revenue_where(ref, op, value):
    return plan({"where": [{"ref": ref, "op": op, "args": [{"value": value}]}], "measures": [REVENUE]})


PLANS = {
    "revenue": plan({"measures": [REVENUE]}),
    "revenue by region": plan(
        {"group": ["customers.region"], "measures": [REVENUE], "order": [{"ref": "revenue", "desc": True}]}
    ),
    "revenue by customer": plan(
        {"group": ["customers.name"], "measures": [REVENUE], "order": [{"ref": "revenue", "desc": True}]}
    ),
    "revenue by month": plan(
        {"derive": [MONTH], "group": ["month"], "measures": [REVENUE], "order": [{"ref": "month"}]}
    ),
    "orders": plan({"select": ["id", "total"], "order": [{"ref": "id"}]}),
    "costs": plan({"select": ["purchase_cost"]}),
    "revenue of pioneer": revenue_where("customers.name", "named", "pioneer"),
    "revenue of zanzibar": revenue_where("customers.name", "named", "zanzibar"),
    "revenue of Harbor Supply": revenue_where("customers.name", "eq", "Harbor Supply"),
}


def agent(name="retrieval", capabilities=("read", "model"), route="Questions about data.", **methods):
    """An agent whose methods are plain functions of the turn. A built-in's name brings that one's role."""
    body = {key: staticmethod(method) for key, method in ({"run": look_up} | methods).items()}
    body["roles"] = frozenset({"retrieval": ["default"], "refine": ["changes"]}.get(name, ()))
    return type(
        "TestAgent", (Agent,), body | {"name": name, "capabilities": frozenset(capabilities), "route": route}
    )()


async def look_up(turn):
    return Reply(results=[await turn.data.run(PLANS[turn.question])])


def chat_with(*items, **options):
    """A harness with only these agents and tools, each in a plug-in of its own, and the explorer."""
    plugins = {item.name: plugin_of(item) for item in items or [agent()]} | {"explore": explore}
    return Harness.open(plugins=plugins, installed=False, **options)
