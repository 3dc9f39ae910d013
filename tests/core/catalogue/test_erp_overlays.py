"""The ERP overlays' everyday words, on small books that are laid out as each adapter's catalogue is."""

from datetime import date
from decimal import Decimal
from importlib.resources import files

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_tools.planning.direct import read_question
from tests.support.databases import ENGINES, Sample
from tests.support.reader import NOW, reader

OLD, RECENT = date(2024, 3, 1), date(2025, 5, 1)
MONEY = {"type": "decimal", "unit": "USD"}
OWED = MONEY | {"balance": "current"}


def table(name, label, columns, rows, **extra):
    numbered = [(number, *row) for number, row in enumerate(rows, 1)]
    return Sample(
        name, {"id": "integer"} | columns, numbered, {"label": label, "primary_key": ["id"]} | extra
    )


def key(parent):
    return {"type": "integer", "fk": f"{parent}.id"}


def quantity(unit):
    return {"type": "decimal", "unit": {"column": unit}}


def one_of(*options):
    return {"type": "string", "values": {"kind": "enum", "options": list(options)}}


# In each, customer 1 has lapsed despite a recent credit note, customer 2 is new, and product 1 needs more stock.
# fmt: off
BOOKS = {
    "odoo": [
        table("customers", "Customer", {}, [(), (), ()]),
        table("invoices", "Invoice",
              {"partner": key("customers"), "invoice_date": "date", "move_type": one_of("out_invoice", "out_refund")},
              [(1, OLD, "out_invoice"), (1, RECENT, "out_refund"), (2, RECENT, "out_invoice")]),
        table("invoice_lines", "Invoice line",
              {"move_id": key("invoices"), "uom": "string", "quantity": quantity("uom"), "currency": "string",
               "price_unit": quantity("currency"), "discount": {"type": "decimal", "label": "Discount (%)"}},
              [(1, "kg", 4, "USD", 50, 10), (2, "box", -1, "USD", 50, 10)], part_of="move_id"),
        table("sales_orders", "Sales order", {"delivery_status": one_of("pending", "partial", "full")},
              [("partial",), ("full",), (None,)]),
        table("products", "Product", {"is_storable": "boolean"}, [(True,), (True,), (False,)]),
        table("stock_levels", "Stock level",
              {"product_id": key("products"), "unit": "string", "quantity": quantity("unit")}, [(2, "kg", 5)]),
    ],
    "dolibarr": [
        table("customers", "Customer", {}, [(), (), ()]),
        table("invoices", "Invoice",
              {"customer_id": key("customers"), "date": "date", "type": one_of("standard", "credit note"),
               "status": one_of("draft", "unpaid", "paid"), "in_turnover": "boolean"},
              [(1, OLD, "standard", "unpaid", True), (1, RECENT, "credit note", "paid", True),
               (2, RECENT, "standard", "paid", True)]),
        table("invoice_lines", "Invoice line",
              {"invoice_id": key("invoices"), "unit": "string", "quantity": quantity("unit"), "unit_price": MONEY,
               "discount_percent": "decimal"},
              [(1, "kg", 4, 50, 10), (2, "box", -1, 50, 10)], part_of="invoice_id"),
        table("orders", "Order", {"status": one_of("validated", "in progress", "delivered")},
              [("in progress",), ("delivered",)]),
        table("products", "Product", {"unit": "string", "stock_alert_level": quantity("unit")},
              [("kg", 9), ("kg", 9), ("kg", None)]),
        table("stock_levels", "Stock level",
              {"product_id": key("products"), "unit": "string", "quantity": quantity("unit")},
              [(1, "kg", 5), (2, "kg", 5), (2, "kg", 5)]),
    ],
    "erpnext": [
        table("tabCustomer", "Customer", {}, [(), (), ()]),
        table("tabSales Invoice", "Sales invoice",
              {"customer": key("tabCustomer"), "posting_date": "date", "due_date": "date", "is_return": "boolean",
               "outstanding_amount": OWED, "status": one_of("Unpaid", "Overdue", "Paid", "Return"),
               "base_discount_amount": MONEY},
              [(1, OLD, OLD, False, 9, "Overdue", 5), (1, RECENT, RECENT, True, 0, "Return", 0),
               (2, RECENT, RECENT, False, 0, "Paid", 0)], primary_date="posting_date"),
        table("tabSales Invoice Item", "Sales invoice item",
              {"parent": key("tabSales Invoice"), "uom": "string", "qty": quantity("uom"),
               "base_price_list_rate": MONEY, "base_rate": MONEY},
              [(1, "kg", 2, 50, 45), (3, "kg", 1, 0, 45)], part_of="parent"),
        table("tabSales Order", "Sales order", {"status": one_of("To Bill", "Completed", "Closed")},
              [("To Bill",), ("Completed",), ("Closed",)]),
        table("tabItem", "Item", {"stock_uom": "string", "safety_stock": quantity("stock_uom")},
              [("kg", 9), ("kg", 9), ("kg", 0)]),
        table("tabBin", "Bin",
              {"item_code": key("tabItem"), "stock_uom": "string", "actual_qty": quantity("stock_uom")},
              [(1, "kg", 5), (2, "kg", 5), (2, "kg", 5)]),
    ],
}
# fmt: on
EVERYWHERE = {"lapsed customers": 1, "new customers": 2, "open orders": 1, "discount given": Decimal(15)}
ANSWERS = {
    "odoo": EVERYWHERE | {"products that are out of stock": 1},
    "dolibarr": EVERYWHERE | {"low stock": 1, "open invoices": 1},
    "erpnext": EVERYWHERE
    | {"low stock": 1, "unpaid invoices": 1, "overdue invoices": 1, "overdue amount": 9},
}


def opened(erp, samples):
    database = ENGINES["sqlite"](samples)
    overlay = load_overlay([files("fidara_semantics") / f"{erp}.yaml"])
    return reader(database, [sample.describe() for sample in samples], overlay=overlay)


@pytest.mark.parametrize("erp", BOOKS)
async def test_everyday_words(erp):
    data = opened(erp, BOOKS[erp])
    for question, expected in ANSWERS[erp].items():
        plan = read_question(question, data.catalogue, today=NOW.date())
        assert plan, question
        result = await data.run(plan)
        place = next(
            at for at, column in enumerate(result.columns) if column.name == "id" or column.role == "measure"
        )
        assert [row[place] for row in result.rows] == [expected], question


@pytest.mark.parametrize("erp", BOOKS)
async def test_a_module_that_is_not_installed_is_no_fault(erp):
    data = opened(erp, BOOKS[erp][:1])
    assert {fault.kind for fault in data._access.overlay_faults} == {"optional"}
    assert len((await data.run(read_question("list customers", data.catalogue, today=NOW.date()))).rows) == 3
