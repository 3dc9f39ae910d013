"""The sample shop taking writes, with the faults that a real app can have, behind real HTTP on both sides."""

import asyncio
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import datetime

import httpx

from fidara_core import Change, Fidara
from fidara_core.testing import MemoryApp, sample_app
from fidara_core.testing.sample import CUSTOMERS, NOW, ORDERS
from fidara_core.writes import holding
from fidara_web.server import serving
from tests.support.api import Api
from tests.support.arcwell import scratch_database

STORES = ("sqlite", "postgresql")


def full_shop():
    """The sample shop, where customers also have an e-mail address and a phone, and orders have lines."""
    app = sample_app(writable=True)
    text, (customers, orders) = {"type": "string", "values": {"kind": "text"}}, app.tables
    customers["columns"] += [{"name": "email", **text}, {"name": "phone", **text}]
    lines = {
        "name": "order_lines",
        "primary_key": ["id"],
        "part_of": "order_id",
        "columns": [
            {"name": "id", "type": "integer"},
            {"name": "order_id", "type": "integer", "fk": "orders.id", "values": {"kind": "reference"}},
            {"name": "item", **text},
            {"name": "quantity", "type": "integer", "values": {"kind": "number", "min": 1}},
        ],
    }
    fields = ["order_id", "item", "quantity"]
    add_line = {
        "name": "create_line",
        "verb": "create",
        "table": "order_lines",
        "fields": fields,
        "required": fields,
    }
    for user in app.users.values():
        actions = user.catalogue["actions"]
        for action in actions[:2]:
            action["fields"] = ["name", "region", "email", "phone"]
        actions[2]["required"] = ["customer_id"]
        actions.append(add_line)
        if user.tables:
            user.tables["order_lines"] = {"scope_via": "order_id"}
    rows = {"customers": [(*row, None, None) for row in CUSTOMERS], "orders": ORDERS}
    return MemoryApp([customers, orders, lines], rows, app.users)


def faulty_app(app=None):
    """`app.fault(request, save)` handles each real write in the app's place. `save()` is the honest reply."""
    app = app or sample_app(writable=True)
    honest = app.write

    async def write(caller, request):
        if request["dry_run"] or app.fault is None:
            return await honest(caller, request)
        return await app.fault(request, lambda: honest(caller, request))

    app.write, app.fault = write, None
    return app


@contextmanager
def store_address(engine, folder):
    with scratch_database(engine, folder) as url:
        yield url.set(drivername=engine, query={}).render_as_string(hide_password=False)


@dataclass
class Clock:
    now: datetime = NOW


@dataclass
class Desk(Api):
    clock: Clock = field(default_factory=Clock)

    def sql(self, statement):
        return [tuple(row) for row in self.app.database.execute(statement)]

    async def propose(self, action, values, target=None, token="west", **more):
        """The reply's body, whether it holds an approval or an error."""
        body = {"action": action, "set": values, "target": target, **more}
        return (await self.send(token, "POST /write/propose", body)).json()

    async def rename(self, name="Pioneer Tools", **more):
        return await self.propose("update_customer", {"name": name}, 1, **more)

    async def add(self, name="Acme", **more):
        return await self.propose("create_customer", {"name": name, "region": "West"}, **more)

    async def hold(self, action, changes, token="west", **more):
        """A batch, as an import holds one."""
        held = await holding.hold(await self.fidara.visit(token), action, changes, **more)
        return await self.show({"id": held.id}, token)

    async def import_customers(self, count):
        return await self.hold("create_customer", [Change({"name": f"Firm {n}"}) for n in range(count)])

    async def order(self, *lines, customer=1):
        """A document. Each line is an item and its quantity."""
        changes = [Change({"item": item, "quantity": quantity}) for item, quantity in lines]
        return await self.hold(
            "create_order", [Change({"customer_id": customer})], lines=("create_line", changes)
        )

    async def revise(self, held, choice, row=None, token="west", **more):
        return await self.act(held, "revise", {"choice": choice, "row": row, **more}, token)

    def lines(self):
        return self.sql("SELECT order_id, item, quantity FROM order_lines ORDER BY id")

    async def apply(self, held, token="west"):
        return await self.ok(token, "POST /write/apply", {"approval_id": held["approval_id"]})

    async def refused(self, held, token="west"):
        return (await self.fails(token, "POST /write/apply", {"approval_id": held["approval_id"]}))[0]

    async def show(self, held, token="west"):
        return await self.ok(token, f"GET /write/proposals/{held.get('proposal', held)['id']}")

    async def act(self, held, verb, body=None, token="west"):
        return await self.ok(token, f"POST /write/proposals/{held.get('proposal', held)['id']}/{verb}", body)


@asynccontextmanager
async def open_desk(database_url, app=None, **settings):
    app, clock = faulty_app(app), Clock()
    fixed = {"webhook_secret": app.secret, "admin_roles": "admin", "port": 0, "database_url": database_url}
    async with (
        app.serve() as app_url,
        Fidara.open(values={}, clock=lambda: clock.now, app_url=app_url, **fixed | settings) as fidara,
        serving(fidara) as url,
        httpx.AsyncClient(base_url=url, trust_env=False, timeout=60, verify=False) as http,
    ):
        yield Desk(fidara, app, url, http, clock)


def states(proposal):
    return " ".join(row["state"] for row in proposal.get("proposal", proposal)["rows"])


def outcomes(applied):
    return [(result["ok"], result["confirmed"], result["state"]) for result in applied["results"]]


async def never():
    await asyncio.Event().wait()
