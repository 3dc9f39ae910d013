"""User Permissions on a document's lines: the condition on a real MariaDB, and then on a real site."""

import pytest
from pymysql.converters import escape_str

from fidara_erpnext.line_permissions import RestrictedLink, no_forbidden_line
from tests.adapters.erpnext.books import email
from tests.support.databases import MariaDB, Sample

COLUMNS = dict.fromkeys(("parent", "parenttype", "parentfield", "warehouse", "project"), "string")
LINES = [
    ("own", "Sales Order", "items", "O'Hare", "A"),
    ("own", "Quotation", "items", "Far", "A"),
    ("mixed", "Sales Order", "items", "O'Hare", "A"),
    ("mixed", "Sales Order", "items", "Far", "A"),
    ("other project", "Sales Order", "items", "O'Hare", "B"),
    ("null", "Sales Order", "items", None, "A"),
    ("blank", "Sales Order", "items", "", "A"),
    (None, "Sales Order", "items", "Far", "A"),
]
ORDERS = [(name,) for name in ("own", "mixed", "other project", "null", "blank", "no lines")]
LINKS = [
    RestrictedLink("Sales Order Item", "items", "warehouse", ["O'Hare"]),
    RestrictedLink("Sales Order Item", "items", "project", ["A"]),
]


@pytest.mark.parametrize(
    ("strict", "opened"), [(False, {"own", "null", "blank", "no lines"}), (True, {"own", "no lines"})]
)
def test_one_forbidden_line_closes_the_document(strict, opened):
    site = MariaDB(
        [Sample("tabSales Order", {"name": "string"}, ORDERS), Sample("tabSales Order Item", COLUMNS, LINES)]
    )
    condition = no_forbidden_line("Sales Order", LINKS, escape_str, strict=strict)
    try:
        assert {
            row["name"] for row in site.run(f"select name from `tabSales Order` where {condition}")
        } == opened
    finally:
        site.close()


def test_a_site_gives_a_user_of_one_warehouse_the_orders_that_they_can_open(fidara, desks, root, books):
    desk, step = (
        desks["admin"],
        {"from": "tabSales Order", "select": ["name"], "lift": ["tabSales Order.docstatus"]},
    )
    elsewhere = {"allow": "Warehouse", "for_value": f"Finished Goods - {books.abbr}"}
    with root.temporary("User Permission", user=email("admin"), **elsewhere):
        listed = desk.names("Sales Order")
        opened = {name for name in listed if desk.open("Sales Order", name)}
        assert {name for [name] in fidara.rows(desk.token(), step)} == opened < set(listed)
