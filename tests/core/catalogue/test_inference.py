import pytest

from fidara_core.catalogue.inference import infer_additive, plain_label
from tests.support.catalogues import access, table


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("unit_price", "Unit price"),
        ("InvoiceLine", "Invoice line"),
        ("CustomerId", "Customer ID"),
        ("HTTPStatus", "HTTP status"),
        ("ORDER_DATE", "Order date"),
        ("Größe_cm", "Größe cm"),
        ("Price (EUR)", "Price (EUR)"),
        ("订单", "订单"),
        ("%", "%"),
    ],
)
def test_labels_are_plain_words(name, label):
    assert plain_label(name) == label


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("customers", "name contact_name", "name"),
        ("Companies", "CompanyName OwnerName", "CompanyName"),
        ("Employee", "LastName FirstName Title", "FirstName LastName"),
        ("albums", "title genre", "title"),
        ("country", "country code", "country"),
        ("orders", "order_number status", "order_number"),
        ("routes", "origin_name destination_name", ""),
        ("uploads", "file_name", ""),
    ],
)
def test_a_name_is_inferred_where_one_plainly_fits(name, columns, expected):
    read = access(table(name, dict.fromkeys(columns.split(), "string")))
    assert read.catalogue.tables[name].name_columns == tuple(expected.split())


@pytest.mark.parametrize(
    ("name", "columns", "expected"),
    [
        ("orders", "created_at ordered_at shipped_on", "ordered_at"),
        ("Invoices", "DueDate InvoiceDate PaidDate", "InvoiceDate"),
        ("entries", "posting_date creation", "posting_date"),
        ("users", "created_at updated_at last_login", "created_at"),
        ("staff", "birth_date hire_date", "hire_date"),
        ("films", "last_update", None),
        ("parcels", "sent_on received_on", None),
    ],
)
def test_a_date_is_inferred_where_one_plainly_fits(name, columns, expected):
    read = access(table(name, dict.fromkeys(columns.split(), "date")))
    assert read.catalogue.tables[name].primary_date == expected


def test_a_name_tells_a_rate_from_an_amount():
    rates = "discount_percent pct_done tax_rate UnitPrice unitprice price_unit list_price price_usd unit_cost score"
    amounts = "total_price price_subtotal extended_price rate_changes amount quantity cost generate percentile_count"
    assert [name for name in f"{rates} {amounts}".split() if not infer_additive(name)] == rates.split()
