"""An app with enough rows for every component, and an agent that answers set questions with set plans."""

import asyncio
import random
from datetime import date, timedelta

from fidara_agents_builtin.retrieval.agent import Retrieval
from fidara_core.api.agent import Ask, Choice, Reply
from fidara_core.ir import parse_plan
from fidara_core.testing import AppUser, MemoryApp, sample_app
from fidara_core.user import User
from tests.support.shop import cond, fn

BIG_ID = 9007199254740993
MARKUP = "<img src=x onerror=alert(1)>"
READINGS = 50_000
REGIONS = ["Central", "East", "North", "South", "West"]
STATUSES = ["open", "shipped", "shipped", "cancelled"]


def _rows():
    pick = random.Random(6)
    names = ["Pioneer Machine", "Harbor Supply", "Lumen Labs", "Atlas Freight", "Cobalt Tools"]
    names += ["Northwind Steel", "Juniper Foods", "Redwood Marine", "Acme", "Acme"]
    customers = [(n + 1, name, REGIONS[n % 5], f"desk-{n % 2}") for n, name in enumerate(names)]
    orders = []
    for n in range(1, 601):
        day = date(2024, 1, 1) + timedelta(days=n * 480 // 600)
        total = pick.randrange(20_000, 400_000 + n * 900) / 100
        cost = round(total * pick.uniform(0.4, 0.8), 2)
        orders.append((n, pick.randint(1, 10), day.isoformat(), pick.choice(STATUSES), total, cost))
    return {
        "customers": customers,
        "orders": orders,
        "parcels": [(BIG_ID, MARKUP, "2025-03-01", 2024, 18500.5), (2, "Crate", "2025-01-01", 2023, 10.0)],
    }


def _table(name, **types):
    columns = [{"name": column, "type": kind} for column, kind in types.items()]
    return {"name": name, "primary_key": ["id"], "columns": columns}


ROWS = _rows()


def showroom_app():
    tables = [
        *sample_app().tables,
        _table("parcels", id="integer", title="string", sent_on="date", year="integer", worth="decimal"),
        _table("readings", id="integer", level="integer"),
    ]
    own = {
        "customers": {"record_scope": [{"column": "desk", "op": "eq", "value": "desk-0"}]},
        "orders": {"scope_via": "customer_id"},
    }
    users = {
        "admin-token": AppUser(User("1", "admin", "Admin")),
        "rep-token": AppUser(User("2", "rep", "Rep"), own),
    }
    return MemoryApp(tables, ROWS, users)


def orders_in(region=None, *, desk=None, cancelled=False):
    own = {id for id, _, place, at in ROWS["customers"] if region in (None, place) and desk in (None, at)}
    return [row for row in ROWS["orders"] if row[1] in own and (cancelled or row[3] != "cancelled")]


def revenue_in(region=None, **scope):
    """Worked out apart from Fidara, as the screen writes it."""
    return f"${sum(row[4] for row in orders_in(region, **scope)):,.2f}"


def _plan(table="orders", **step):
    return {"steps": [{"name": "result", "from": table, **step}]}


def _revenue(*group, derive=(), **step):
    month = [fn("month", "start_of_month", "orders.ordered_on")] if "month" in group else []
    return _plan(
        join=[{"table": "customers"}],
        derive=[*month, *derive],
        group=group,
        measures=[fn("revenue", "sum", "orders.total")],
        order=[{"ref": "month"} if month else {"ref": "revenue", "desc": True}],
        **step,
    )


def _during(**period):
    return [cond("orders.ordered_on", "in_period", period=period)]


_GROWTH = [fn(name, name, "revenue", along="month") for name in ("previous", "growth")]
_LATEST = {"order": [{"ref": "orders.ordered_on", "desc": True}], "limit": 5}
PLANS = {
    "bars": [_revenue("customers.region")],
    "names": [_revenue("customers.name")],
    "lines": [_revenue("month", "customers.region")],
    "stat": [_revenue("month", derive=_GROWTH, where=_during(unit="month", offset=-1))],
    "pivot": [_revenue("customers.region", "orders.status")],
    "scatter": [_plan(select=["orders.total", "orders.purchase_cost"])],
    "timeline": [_plan(select=["orders.ordered_on", "orders.status", "orders.total"], **_LATEST)],
    "detail": [_plan("customers", where=[cond("customers.name", "named", "pioner machine")])],
    "table": [_plan(where=_during(unit="year", offset=-1))],
    "nothing": [_plan(where=_during(unit="year", offset=-9))],
    "parcels": [_plan("parcels")],
    "parcel worth": [_plan("parcels", group=["parcels.title"], measures=[fn("all", "sum", "parcels.worth")])],
    "readings": [_plan("readings", order=[{"ref": "readings.id"}])],
}
PLANS["several"] = [*PLANS["stat"], _revenue(), _revenue("month"), *PLANS["bars"]]


class SetAnswers(Retrieval):
    """Takes the default agent's place. The question "slow" waits until a test sets `release`."""

    def __init__(self):
        super().__init__()
        self.release = asyncio.Event()
        self.asked = []

    async def shortcut(self, turn):
        self.asked.append(turn.question)
        match turn.question:
            case "slow":
                turn.step("Counting slowly")
                await self.release.wait()
                return await self._answer(turn, "bars")
            case "which":
                choices = [Choice("By region", "bars"), Choice("By customer", "names")]
                return Ask("How should revenue be split?", choices)
            case "text":
                return Reply(f"Plain words. {MARKUP} ![chart](https://pictures.example/a.png)")
            case "barred":
                return Reply(status="unavailable")
            case question if question in PLANS:
                return await self._answer(turn, question)
        return await super().shortcut(turn)

    async def resume(self, turn, state, choice):
        return await self._answer(turn, choice.value)

    async def _answer(self, turn, question):
        return Reply(results=[await turn.data.run(parse_plan(plan)) for plan in PLANS[question]])
