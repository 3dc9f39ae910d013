from dataclasses import replace

import pytest

from fidara_erpnext.columns import Site, columns_of, sentence_case, submitted_only
from fidara_erpnext.exposed import STANDARD

EXPOSED = {each.doctype: each for each in STANDARD}
ONE_CURRENCY = Site("USD", True, "USD", 2, masters={"Company", "Customer", "Item", "Warehouse"})
SEVERAL = replace(ONE_CURRENCY, company_currency=None)
COMPANYS = "Company:company:default_currency"


def field(name, fieldtype="Data", options=None, **more):
    return {"fieldname": name, "fieldtype": fieldtype, "options": options, **more}


HEADER = [field("company", "Link", "Company"), field("currency", "Link", "Currency")]
AMOUNTS = [field("amount", "Currency", "currency"), field("base_amount", "Currency", COMPANYS)]


def columns(doctype, *fields, site=ONE_CURRENCY):
    exposed = EXPOSED[doctype]
    found = columns_of(exposed, fields, HEADER if exposed.parent else [], site, submittable=False)
    return {column["name"]: column for column in found}


def test_a_lines_amount_is_in_its_documents_currency_and_has_a_base():
    line = columns("Sales Invoice Item", *AMOUNTS)
    assert line["amount"]["unit"] == {"column": "tabSales Invoice.currency"}
    assert (line["amount"]["base"], line["base_amount"]["unit"]) == ("base_amount", "USD")
    assert line["parent"]["fk"] == "tabSales Invoice.name"


@pytest.mark.parametrize(
    ("readable", "unit"), [(True, "tabCompany.default_currency"), (False, "tabSales Invoice.company")]
)
def test_companies_with_different_currencies_have_no_common_base(readable, unit):
    line = columns("Sales Invoice Item", *AMOUNTS, site=replace(SEVERAL, currencies_readable=readable))
    assert "base" not in line["amount"]
    assert line["base_amount"]["unit"] == {"column": unit}


def test_a_rate_needs_a_unit_that_is_known_for_money():
    cost = field("incoming_rate", "Currency", COMPANYS)
    assert "incoming_rate" in columns("Sales Invoice Item", cost, site=SEVERAL)
    by_company = replace(SEVERAL, currencies_readable=False)
    assert "incoming_rate" not in columns("Sales Invoice Item", cost, site=by_company)


def test_a_quantity_in_no_known_unit_is_left_out():
    names = ("delivered_qty", "total_weight", "picked_qty", "total_qty", "total_net_weight", "custom_qty")
    fields = [field(name, "Float", is_custom_field=name == "custom_qty") for name in names]
    line = columns("Sales Order Item", *fields, field("uom"), field("weight_uom"))
    assert {name: line[name].get("unit") for name in names if name in line} == {
        "delivered_qty": {"column": "uom"},
        "total_weight": {"column": "weight_uom"},
        "custom_qty": None,
    }


def test_an_amount_in_an_unknown_currency_is_left_out():
    fields = [field("unallocated_amount", "Currency"), field("custom_fee", "Currency", is_custom_field=1)]
    payment = columns("Payment Entry", *fields)
    assert "unallocated_amount" not in payment
    assert payment["custom_fee"]["unit"] == "USD"


@pytest.mark.parametrize("fieldtype", ["Currency", "Float"])
def test_an_items_cost_needs_a_currency_that_all_companies_share(fieldtype):
    cost = field("last_purchase_rate", fieldtype)
    assert columns("Item", cost)["last_purchase_rate"]["unit"] == "USD"
    assert "last_purchase_rate" not in columns("Item", cost, site=SEVERAL)


def test_a_hidden_currency_stays_for_the_balance_that_needs_it():
    invoice = columns(
        "Sales Invoice",
        field("party_account_currency", "Link", "Currency", hidden=1),
        field("outstanding_amount", "Currency", "party_account_currency"),
    )
    assert invoice["outstanding_amount"]["unit"] == {"column": "party_account_currency"}
    assert invoice["outstanding_amount"]["balance"] == "current"
    assert "party_account_currency" in invoice


def test_quantities_carry_their_unit():
    units = [field("uom", "Link", "UOM"), field("stock_uom", "Link", "UOM")]
    line = columns("Sales Order Item", *units, field("qty", "Float"), field("stock_qty", "Float"))
    assert (line["qty"]["unit"], line["stock_qty"]["unit"]) == ({"column": "uom"}, {"column": "stock_uom"})
    level = columns("Bin", *units, field("actual_qty", "Float"))["actual_qty"]
    assert (level["unit"], level["balance"]) == ({"column": "stock_uom"}, "current")


@pytest.mark.parametrize(
    "unwanted",
    [
        field("custom_pin", "Password", is_custom_field=1),
        field("custom_age", "Int", is_virtual=1, is_custom_field=1),
        field("internal", hidden=1),
        field("contacts", "Table", "Contact"),
        field("letter_head", "Link", "Letter Head"),
    ],
)
def test_what_is_secret_unstored_or_clutter_is_no_column(unwanted):
    assert columns("Customer", unwanted) == columns("Customer")


def test_only_main_links_to_offered_tables_are_keys():
    line = columns(
        "Sales Invoice Item",
        field("item_code", "Link", "Item"),
        field("fg_item", "Link", "Item"),
        field("warehouse", "Link", "Warehouse"),
        field("brand", "Link", "Brand"),
        field("custom_site", "Link", "Warehouse", is_custom_field=1),
    )
    assert [name for name, column in line.items() if "fk" in column] == ["parent", "item_code", "custom_site"]
    assert line["brand"]["values"] == {"kind": "text", "max_length": 140}


def test_a_select_lists_its_choices():
    tier = field("custom_tier", "Select", "\nGold\r\nSilver\nGold", is_custom_field=1)
    assert columns("Customer", tier)["custom_tier"]["values"] == {
        "kind": "enum",
        "options": ["Gold", "Silver"],
    }


@pytest.mark.parametrize(
    ("statuses", "same_fact"), [("Draft\nPaid\nCancelled", ["status"]), ("Open\nApproved", [])]
)
def test_a_status_lifts_the_default_only_if_it_tells_drafts_apart(statuses, same_fact):
    invoice = columns("Sales Invoice", field("status", "Select", statuses))
    assert submitted_only("Sales Invoice", list(invoice.values()))["same_fact_as"] == same_fact


def test_a_link_to_a_numbered_record_is_labelled_as_its_id():
    line = columns("Sales Invoice Item", field("item_code", "Link", "Item", label="Item Code"))
    header = columns("Sales Invoice", field("customer", "Link", "Customer", label="Customer"))
    assert (line["item_code"]["label"], header["customer"]["label"]) == ("Item ID", "Customer ID")


def test_the_unpaid_status_says_what_it_leaves_out():
    status = columns("Sales Invoice", field("status", "Select", "Unpaid\nOverdue"))["status"]
    assert status["values"]["options"] == [{"value": "Unpaid", "label": "Unpaid and not yet due"}, "Overdue"]


def test_labels_read_well_in_a_sentence():
    assert sentence_case("Rate Of Stock UOM (Company Currency)") == "Rate of stock UOM (company currency)"


def test_every_child_table_follows_its_parent():
    order = list(EXPOSED)
    assert all(order.index(each.parent) < order.index(each.doctype) for each in STANDARD if each.parent)


def test_indexes_are_stated():
    fields = [field("tax_id", unique=1), field("posting_date", "Date", search_index=1), field("po_no")]
    invoice = columns("Sales Invoice", *fields)
    assert [name for name in invoice if invoice[name].get("unique")] == ["name", "tax_id"]
    assert [name for name in invoice if invoice[name].get("indexed")] == ["posting_date"]
