"""A small shop's tables, filled with awkward rows, and the scopes that cut them down."""

from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from hypothesis import strategies as st

from tests.support.databases import Sample

TEXTS = [
    "acme",
    "Acme",
    "ACME",
    "acme ",
    " acme",
    "",
    "Émile",
    "émile",
    "emile",
    "o'neil",
    "50%_",
    "7",
    "007",
    "2.5",
]
WHOLES = [0, 1, 1, 2, 3, 7, -2, 10]
DECIMALS = [
    Decimal(text)
    for text in ("0", "0.10", "0.20", "0.30", "1.05", "2.50", "-2.50", "19.99", "100", "98765.43")
]
# Sums of these are exact as floats, so the order of adding cannot matter.
FLOATS = [0.0, 0.25, 0.5, 1.5, -1.5, 2.0, 1024.75]
DAYS = [
    date.fromisoformat(text)
    for text in (
        *("2023-12-31", "2024-01-01", "2024-01-31", "2024-02-29", "2024-03-10", "2024-03-31", "2024-04-01"),
        *("2024-05-14", "2024-10-27", "2024-11-03", "2024-12-30", "2025-01-05", "2025-02-28", "2025-03-30"),
        *("2025-03-31", "2025-04-30", "2025-05-01", "2025-05-12", "2025-05-14"),
    )
]
TIMES = ["00:00:00", "00:30:00", "04:59:59", "06:30:00", "12:00:00", "18:30:00", "23:59:59"]
MOMENTS = [datetime.fromisoformat(f"{day} {time}") for day in DAYS for time in TIMES]
VALUES = {
    "string": TEXTS,
    "integer": WHOLES,
    "decimal": DECIMALS,
    "number": FLOATS,
    "boolean": [True, False],
    "date": DAYS,
    "datetime": MOMENTS,
}

TABLES = {
    "regions": {"id": "integer", "title": "string", "parent_id": "integer"},
    "customers": {
        "id": "integer",
        "region_id": "integer",
        "name": "string",
        "credit": "decimal",
        "active": "boolean",
        "joined": "date",
    },
    "orders": {
        "id": "integer",
        "customer_id": "integer",
        "status": "string",
        "total": "decimal",
        "weight": "number",
        "placed": "datetime",
        "due": "date",
    },
    "products": {"id": "integer", "code": "string", "cost": "decimal", "stock": "integer"},
    "items": {
        "id": "integer",
        "order_id": "integer",
        "product_id": "integer",
        "quantity": "integer",
        "charge": "decimal",
    },
    "payments": {"order_id": "integer", "method": "string", "amount": "decimal", "paid": "date"},
}
# Child, its column, and parent.
KEYS = [
    ("regions", "parent_id", "regions"),
    ("customers", "region_id", "regions"),
    ("orders", "customer_id", "customers"),
    ("items", "order_id", "orders"),
    ("items", "product_id", "products"),
    ("payments", "order_id", "orders"),
]
MOST_ROWS = {"regions": 4, "customers": 6, "orders": 10, "products": 4, "items": 14, "payments": 8}

# Two columns that no catalogue lists. Each hidden row's values are close to a visible one's.
VISIBLE, HIDDEN = ("o'neil", 7), [("O'NEIL", 8), ("o'neil ", 70), (None, None)]
SCOPES = [
    {"record_scope": [{"column": "tenant", "op": "eq", "value": "o'neil"}]},
    {"record_scope": [{"column": "team", "op": "in", "value": [7, 99]}]},
    {"record_scope": [{"column": "team", "op": "not_in", "value": [8, 70]}]},
    {"record_scope": [{"column": "team", "op": "lt", "value": 8, "type": "integer"}]},
    {"row_filter": "team = 7 OR team % 100 = 99"},
]


def entries(primary_keys=True):
    """The catalogue's tables."""
    parents = {(child, column): parent for child, column, parent in KEYS}
    return [
        {
            "name": table,
            "columns": [
                entry
                | ({"fk": f"{parents[table, entry['name']]}.id"} if (table, entry["name"]) in parents else {})
                for entry in Sample(table, columns, []).entries()
            ],
        }
        | ({"primary_key": ["id"]} if primary_keys and "id" in columns else {})
        for table, columns in TABLES.items()
    ]


def shop(dice, empty_tables=False):
    """Every table, with the two unlisted columns last. Keys may be null or lead nowhere."""
    return [_table(dice, name, empty_tables) for name in TABLES]


def shops(empty_tables=True):
    return st.randoms(use_true_random=True).map(lambda dice: shop(dice, empty_tables))


def _table(dice, name, may_be_empty):
    parents = {column: parent for child, column, parent in KEYS if child == name}
    # Few values to a column, so that rows often tie.
    pools = {
        column: [*range(1, MOST_ROWS[parents[column]] + 1)]
        if column in parents
        else dice.choices(VALUES[kind], k=6)
        for column, kind in TABLES[name].items()
    }
    count = 0 if may_be_empty and dice.random() < 0.06 else MOST_ROWS[name] - dice.randrange(2)
    rows = []
    for number in range(1, count + 1):
        row = {column: None if dice.random() < 0.15 else dice.choice(pool) for column, pool in pools.items()}
        if rows and dice.random() < 0.2:
            row = dict(zip(row, dice.choice(rows), strict=False))
        if "id" in row:
            row["id"] = number
        rows.append((*row.values(), *(VISIBLE if dice.random() < 0.7 else dice.choice(HIDDEN))))
    return Sample(name, TABLES[name] | {"tenant": "string", "team": "integer"}, rows)


def cut_down(samples, via=()):
    """Only the visible rows. A table that is in `via` also loses the rows whose order is hidden."""
    kept = [replace(sample, rows=[row for row in sample.rows if row[-2:] == VISIBLE]) for sample in samples]
    orders = {row["id"] for sample in kept if sample.name == "orders" for row in records(sample)}
    return [
        replace(
            sample,
            rows=[
                row
                for row, record in zip(sample.rows, records(sample), strict=True)
                if record["order_id"] in orders
            ],
        )
        if sample.name in via
        else sample
        for sample in kept
    ]


def records(sample):
    return [dict(zip(sample.columns, row, strict=True)) for row in sample.rows]
