"""A small shop whose figures can be added up by eye."""

from datetime import UTC, datetime

from fidara_core.testing.app import AppUser, Json, MemoryApp
from fidara_core.user import User

NOW = datetime(2025, 5, 14, 12, tzinfo=UTC)
"""The time on a harness's stopped clock."""

CUSTOMERS = [
    (1, "Pioneer Machine", "West", "desk-7731"),
    (2, "Pioneer Foods", "West", "desk-7731"),
    (3, "Harbor Supply", "East", "desk-4402"),
    (4, "Lumen Labs", None, "desk-4402"),
]
ORDERS = [
    (1, 1, "2025-01-10", "shipped", 10000.00, 6000.00),
    (2, 1, "2025-02-03", "open", 5000.00, 3100.00),
    (3, 2, "2025-02-28", "shipped", 3500.00, 2000.00),
    (4, 2, "2025-03-15", "cancelled", 900.00, 500.00),
    (5, 3, "2025-03-31", "shipped", 7200.50, 4000.00),
    (6, 3, "2025-04-02", "open", 1000.00, 700.00),
    (7, 4, "2025-04-20", "shipped", 250.25, 100.00),
]


def sample_app(*, writable: bool = False) -> MemoryApp:
    """Customers and their orders, with cancelled orders left out by default.

    The tokens are `admin`, who sees all; `west` and `east`, who see their own customers and no purchase
    costs; and `outsider`, an admin of another tenant with the same user id as `admin`, who sees the East.
    If it is `writable`, each may create and update customers and orders.
    """
    money = {"type": "decimal", "scale": 2, "unit": "USD"}
    customers: Json = {
        "name": "customers",
        "primary_key": ["id"],
        "display_column": "name",
        "columns": [
            {"name": "id", "type": "integer"},
            {"name": "name", "type": "string"},
            {"name": "region", "type": "string"},
            {"name": "desk", "type": "string"},
        ],
    }
    orders: Json = {
        "name": "orders",
        "primary_key": ["id"],
        "primary_date": "ordered_on",
        "semantic_filters": [
            {
                "column": "status",
                "kind": "optional",
                "op": "neq",
                "value": "cancelled",
                "note": "cancelled orders excluded",
            }
        ],
        "columns": [
            {"name": "id", "type": "integer"},
            {"name": "customer_id", "type": "integer", "fk": "customers.id"},
            {"name": "ordered_on", "type": "date"},
            {
                "name": "status",
                "type": "string",
                "values": {"kind": "enum", "options": ["open", "shipped", "cancelled"]},
            },
            {"name": "total", "synonyms": ["revenue"], **money},
            {"name": "purchase_cost", **money},
        ],
    }
    users = {
        "admin": AppUser(User("1", "admin", "Admin")),
        "west": _rep(User("2", "rep", "West Rep"), "desk-7731"),
        "east": _rep(User("3", "rep", "East Rep"), "desk-4402"),
        "outsider": _rep(User("1", "admin", "Outsider", tenant="other"), "desk-4402"),
    }
    if writable:
        _allow_writes([customers, orders], users)
    return MemoryApp([customers, orders], {"customers": CUSTOMERS, "orders": ORDERS}, users)


def _allow_writes(tables: list[Json], users: dict[str, AppUser]) -> None:
    domains = {
        "name": {"kind": "text", "max_length": 60},
        "region": {"kind": "text", "max_length": 20},
        "customer_id": {"kind": "reference"},
        "ordered_on": {"kind": "date"},
        "total": {"kind": "number", "min": 0},
    }
    for column in (column for table in tables for column in table["columns"] if column["name"] in domains):
        column["values"] = domains[column["name"]]
    customer = {"table": "customers", "target_key": "id", "fields": ["name", "region"]}
    order = {
        "table": "orders",
        "target_key": "id",
        "fields": ["customer_id", "ordered_on", "status", "total"],
    }
    for token, user in users.items():
        desk = {"desk": "desk-7731" if token == "west" else "desk-4402"}
        user.catalogue["actions"] = [
            customer
            | {"name": "create_customer", "verb": "create", "required": ["name"], "x_defaults": desk},
            customer | {"name": "update_customer", "verb": "update"},
            order | {"name": "create_order", "verb": "create", "required": ["customer_id", "total"]},
            order | {"name": "update_order", "verb": "update"},
        ]


def _rep(user: User, desk: str) -> AppUser:
    tables: dict[str, Json | None] = {
        "customers": {"record_scope": [{"column": "desk", "op": "eq", "value": desk}]},
        "orders": {"scope_via": "customer_id", "denied_columns": ["purchase_cost"]},
    }
    return AppUser(user, tables, {"restricted": ["What goods are bought for"]})
