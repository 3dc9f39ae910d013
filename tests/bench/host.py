"""The app and the model of the speed benchmarks, in a process of their own.

The app does next to no work, so that Fidara's share of a turn is as large as it can be.
"""

import asyncio
import json
import sqlite3
from functools import cache

from aiohttp import web

from fidara_core.testing import ScriptedModel
from fidara_core.testing.serving import serving
from tests.support.catalogues import table

SECRET = "bench-secret"
USERS = 200
LEDGER_ROWS = 50_000
MODEL_SECONDS = 1.0
REGIONS = ("East", "North", "South", "West")
MONEY = {"type": "decimal", "scale": 2, "unit": "USD"}
ORDERS = {
    "id": "integer",
    "region": "string",
    "ordered_on": "date",
    "total": MONEY | {"synonyms": ["revenue"]},
}
LEDGER = {"id": "integer", "account": "string", "memo": "string", "booked_on": "date", "amount": MONEY}
FILLER = {f"field_{n}": {"type": "string", "note": f"Fact {n} about the record."} for n in range(29)}
TOTAL = {"name": "revenue", "fn": "sum", "args": [{"ref": "orders.total"}]}
DRAFT = {"outcome": "plan", "steps": [{"name": "s", "from": "orders", "measures": [TOTAL]}]}


def revenue_in_each_region(user):
    """No two users have the same, so an answer shows whose it is."""
    return f"{5 * (100 + user)}.00"


def database():
    made = sqlite3.connect(":memory:")
    made.row_factory = sqlite3.Row
    made.execute(
        "CREATE TABLE orders (id INTEGER PRIMARY KEY, owner INTEGER, region, ordered_on, total REAL)"
    )
    made.executemany(
        "INSERT INTO orders VALUES (NULL, ?, ?, ?, ?)",
        [(u, REGIONS[n % 4], f"2025-03-{n + 1:02}", 100 + u) for u in range(USERS) for n in range(20)],
    )
    made.execute("CREATE INDEX by_owner ON orders (owner)")
    made.execute("CREATE TABLE ledger (id INTEGER PRIMARY KEY, account, memo, booked_on, amount REAL)")
    made.executemany(
        "INSERT INTO ledger VALUES (?, ?, ?, ?, ?)",
        [
            (n, f"Account {n % 90}", f"Entry {n}", f"2025-{n % 12 + 1:02}-{n % 28 + 1:02}", n % 9973 / 4)
            for n in range(LEDGER_ROWS)
        ],
    )
    return made


@cache
def catalogue(user, tables):
    """Encoded once, which a real app would not do."""
    scope = [{"column": "owner", "type": "integer", "op": "eq", "value": user}]
    listed = [
        table("orders", ORDERS, primary_key=["id"], record_scope=scope),
        table("ledger", LEDGER, primary_key=["id"]),
        *(table(f"table_{n}", {"id": "integer"} | FILLER, record_scope=scope) for n in range(tables - 2)),
    ]
    return json.dumps({"tables": listed, "db_type": "sqlite", "schedules": True}).encode()


class App:
    """A token is a user's number, and `7/1000` is user 7 with a catalogue of 1,000 tables."""

    def __init__(self):
        self._database, self._last_calls = database(), {}
        # Reading the ledger anew would stall this one-threaded app, and be counted against Fidara.
        self._kept_rows = cache(self._rows)

    async def webhook(self, request):
        hook, body = request.match_info["hook"], await request.json()
        self._last_calls[hook] = body
        if hook == "verify":
            return web.json_response({"user_id": body["token"], "role": "admin"})
        if hook == "user":
            return web.json_response({"user_id": body["user_id"], "role": "admin", "email": "user@shop.test"})
        if hook == "catalogue":
            user, _, tables = body["user_id"].partition("/")
            return web.json_response(body=catalogue(int(user), int(tables or 2)))
        sql, params = body["query"], tuple(body["params"])
        return web.json_response(body=(self._kept_rows if "ledger" in sql else self._rows)(sql, params))

    def _rows(self, sql, params):
        return json.dumps({"rows": [dict(row) for row in self._database.execute(sql, params)]}).encode()

    async def last_calls(self, request):
        return web.json_response(self._last_calls)


def slowly(reply):
    return lambda prompt: asyncio.sleep(MODEL_SECONDS, reply)


async def main():
    app, model = App(), ScriptedModel(triage=slowly({"kind": "route"}), builder=slowly(DRAFT))
    routes = web.post("/fidara/{hook}", app.webhook), web.get("/last-calls", app.last_calls)
    async with serving(*routes) as app_url, model.serve() as model_url:
        print(app_url, model_url, flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main())
