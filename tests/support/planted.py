"""Random shops whose last quarter differs from the one before, with one planted cause or with none."""

import random
import re
import tempfile
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from fidara_core import User
from fidara_core.testing import AppUser, Harness, MemoryApp

NOW = datetime(2025, 7, 10, 12, tzinfo=UTC)
DAYS = [date(2025, 1, 1) + timedelta(days) for days in range(181)]
LATER = date(2025, 4, 1)
WEEK = (1, 1.2, 1.1, 1, 0.8, 0.2, 0.1)
CHANNELS, SEGMENTS = ["web", "phone", "shop", "agent"], ["retail", "trade", "public"]
OF_ORDERS, OF_LINES = (
    ("Region", "Customer", "Channel", "Customer segment"),
    ("Supplier", "Category", "Product"),
)
FIGURES = {
    "volume": "revenue",
    "orders": "number of orders",
    "cost": "margin rate",
    "discount": "margin rate",
}
OVERLAY = """
metrics:
  revenue: {table: lines, sql: SUM(amount), date: orders.day}
  margin: {table: lines, sql: SUM(amount - cost), date: orders.day}
  margin_rate: {table: lines, sql: margin / revenue, date: orders.day, percent: true}
  markup: {table: lines, sql: "100 * SUM(amount - cost) / NULLIF(SUM(cost), 0)", date: orders.day}
  buyers: {table: orders, sql: COUNT(DISTINCT customer_id)}
"""


def _table(name, label, *columns, **more):
    key = {"name": "id", "type": "integer"}
    return {"name": name, "label": label, "primary_key": ["id"], "columns": [key, *columns], **more}


def _link(name, table):
    return {"name": name, "type": "integer", "fk": f"{table}.id"}


def _kind(name, options):
    return {"name": name, "type": "string", "values": {"kind": "enum", "options": options}}


NAME = {"name": "name", "type": "string"}
MONEY = {"type": "decimal", "scale": 2, "unit": "USD"}
TABLES = [
    _table("regions", "Region", NAME),
    _table("suppliers", "Supplier", NAME),
    _table("categories", "Category", NAME),
    _table("customers", "Customer", NAME, _link("region_id", "regions"), _kind("segment", SEGMENTS)),
    _table(
        "products", "Product", NAME, _link("supplier_id", "suppliers"), _link("category_id", "categories")
    ),
    _table(
        "orders",
        "Order",
        _link("customer_id", "customers"),
        {"name": "day", "type": "date"},
        _kind("channel", CHANNELS),
    ),
    _table(
        "lines",
        "Line",
        _link("order_id", "orders"),
        _link("product_id", "products"),
        {"name": "quantity", "type": "integer"},
        {"name": "amount", **MONEY},
        {"name": "cost", **MONEY},
        part_of="order_id",
    ),
]


@dataclass(frozen=True)
class Case:
    """`cause` is the label that the true driver has in a waterfall."""

    rows: dict
    kind: str
    cause: str | None

    @property
    def question(self):
        return f"why did {FIGURES[self.kind]} change last quarter"


def make_case(seed, planted, orders=(1500, 6000)):
    """Sizes are long-tailed, an order's lines come together, and the whole shop drifts, cause or no cause.

    A cause is a group with 8 to 40% of the figure. It loses 40 to 80% of its sales or gains 60 to 150%, its costs
    rise by 10 to 30%, or it gets 8 to 20% off.
    """
    dice = random.Random(seed)
    rows = _records(dice)
    kind = dice.choice(sorted(FIGURES))
    sales = _sales(dice, rows, dice.randint(*orders))
    cause = _pick_cause(dice, sales, kind) if planted else None
    factor = dice.choice([dice.uniform(0.2, 0.6), dice.uniform(1.6, 2.5)])
    rise, discount, inflation = dice.uniform(1.1, 1.3), dice.uniform(0.8, 0.92), dice.uniform(0.97, 1.06)
    rows["orders"], rows["lines"] = [], []
    for customer, day, channel, lines in sales:
        later = day >= LATER
        copies = int(factor + dice.random()) if later and kind in ("volume", "orders") else 1
        hit = [later and cause in labels for labels, *_ in lines]
        for copy in range(max(copies, 1)):
            kept = [(line, on) for line, on in zip(lines, hit, strict=True) if copy < (copies if on else 1)]
            if not kept:
                continue
            when = dice.choice(DAYS[90:]) if copy else day
            rows["orders"].append((len(rows["orders"]) + 1, customer, str(when), channel))
            for (_, product, quantity, amount, cost), on in kept:
                amount *= discount if on and kind == "discount" else 1
                cost *= (rise if on and kind == "cost" else 1) * (inflation if later else 1)
                line = (len(rows["orders"]), product, quantity, round(amount, 2), round(cost, 2))
                rows["lines"].append((len(rows["lines"]) + 1, *line))
    return Case(rows, kind, cause)


def _records(dice):
    counts = {"regions": (3, 8), "suppliers": (5, 14), "categories": (4, 10)}
    rows = {
        name: [(n, f"{name[0].upper()}{n}") for n in range(1, dice.randint(*sizes) + 1)]
        for name, sizes in counts.items()
    }
    rows["customers"] = [
        (n, f"K{n}", dice.choice(rows["regions"])[0], dice.choice(SEGMENTS))
        for n in range(1, dice.randint(40, 200))
    ]
    rows["products"] = [
        (n, f"P{n}", dice.choice(rows["suppliers"])[0], dice.choice(rows["categories"])[0])
        for n in range(1, dice.randint(25, 100))
    ]
    return rows


def _sales(dice, rows, count):
    def long_tailed(records):
        return list(accumulate(dice.lognormvariate(0, 1.1) for _ in records))

    customers, products = rows["customers"], rows["products"]
    appetites, popularities, trend = long_tailed(customers), long_tailed(products), dice.uniform(0.8, 1.25)
    prices = [(dice.lognormvariate(3.5, 0.7), dice.uniform(0.45, 0.8)) for _ in products]
    terms = [dice.uniform(0.88, 1) for _ in customers]
    demand = [WEEK[day.weekday()] * (trend if day >= LATER else 1) for day in DAYS]
    sales = []
    for day in dice.choices(DAYS, demand, k=count):
        customer, name, region, segment = dice.choices(customers, cum_weights=appetites)[0]
        channel, size, lines = dice.choices(CHANNELS, (4, 3, 2, 1))[0], dice.lognormvariate(1, 0.5), []
        of_order = (f"R{region}", name, channel, segment)
        for product, title, supplier, category in dice.choices(
            products, cum_weights=popularities, k=dice.randint(1, 3)
        ):
            names = (*of_order, f"S{supplier}", f"C{category}", title)
            labels = [f"{kind}: {each}" for kind, each in zip((*OF_ORDERS, *OF_LINES), names, strict=True)]
            (price, cost), quantity = prices[product - 1], 1 + int(dice.expovariate(1) * size)
            amount = quantity * price * terms[customer - 1] * dice.uniform(0.95, 1)
            lines.append((labels, product, quantity, amount, quantity * price * cost))
        sales.append((customer, day, channel, lines))
    return sales


def _pick_cause(dice, sales, kind):
    sizes, whole = {}, 0
    for *_, lines in sales:
        for labels, _, _, amount, _ in lines[: 1 if kind == "orders" else None]:
            weight = 1 if kind == "orders" else amount
            whole += weight
            for label in labels[: len(OF_ORDERS) if kind == "orders" else None]:
                sizes[label] = sizes.get(label, 0) + weight
    fitting = sorted(label for label, size in sizes.items() if 0.08 <= size / whole <= 0.4)
    dimension = dice.choice(sorted({label.partition(":")[0] for label in fitting}))
    return dice.choice([label for label in fitting if label.partition(":")[0] == dimension])


@asynccontextmanager
async def open_shop(rows, **options):
    """The rep sees the first region's customers, and no costs."""
    rep = {
        "customers": {"record_scope": [{"column": "region_id", "op": "eq", "value": 1}]},
        "orders": {"scope_via": "customer_id"},
        "lines": {"scope_via": "order_id", "denied_columns": ["cost"]},
    }
    users = {"admin": AppUser(User("1", role="admin")), "rep": AppUser(User("2"), rep)}
    app = MemoryApp(TABLES, rows, users)
    for table in rows:
        app.database.execute(f"CREATE UNIQUE INDEX {table}_id ON {table} (id)")
    with tempfile.TemporaryDirectory() as folder:
        (overlay := Path(folder, "overlay.yaml")).write_text(OVERLAY, encoding="utf-8")
        async with Harness.open(app, now=NOW, semantics_file=str(overlay), **options) as chat:
            yield chat


async def drivers_named(case):
    """The labels of the drivers, in the order shown. If all pulled the other way, only the text names them."""
    async with open_shop(case.rows) as chat:
        answer = await chat.ask("admin", case.question)
    assert answer.status == "success", answer.text
    first = (answer.parts or [answer])[0]
    if first.reading.startswith("What moved it"):
        return [row[0] for row in first.rows[1:-1] if row[0] != "Everything else"]
    against = answer.text.partition("What pulled the other way: ")[2]
    found = re.findall(r"(?:^|\), |\) and )([a-z ]+) (\w+) \(", against.replace("), and ", "), "))
    return [f"{dimension.capitalize()}: {name}" for dimension, name in found]
