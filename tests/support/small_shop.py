"""Three orders and their items, for tests of reading SQL."""

from contextlib import closing

import pytest

from tests.support.databases import Sample, SQLite
from tests.support.reader import reader

ORDERS = Sample(
    "orders",
    {"id": "integer", "status": "string", "total": "decimal", "placed": "date", "Ship to.city": "string"},
    [
        (1, "paid", "100.00", "2025-05-10", "Oslo"),
        (2, "void", "40.00", "2025-03-01", None),
        (3, None, "7.00", "2024-05-14", "Oslo"),
    ],
    {"primary_key": ["id"]},
)
ITEMS = Sample(
    "items",
    {
        "order_id": {"type": "integer", "fk": "orders.id"},
        "kind": "string",
        "amount": "decimal",
        "units": "integer",
    },
    [(1, "goods", "60.00", 2), (1, "goods", "30.00", 1), (1, "freight", "10.00", 1), (2, None, "40.00", 3)],
)


@pytest.fixture
def shop():
    """Gives a reader over two small tables. `orders` adds keys to that table's catalogue entry."""
    with closing(SQLite([ORDERS, ITEMS])) as database:
        yield lambda orders=None, **options: reader(
            database, [ORDERS.describe() | (orders or {}), ITEMS.describe()], **options
        )
