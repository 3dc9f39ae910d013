import re
from decimal import Decimal

import pytest

from tests.adapters.dolibarr.books import YEAR, line

SPAN = {f"{edge}date{part}": 1 for edge in ("start", "end") for part in ("day", "month")}
SPAN |= {"startdateyear": YEAR, "enddateyear": YEAR + 1}


def money(amount):
    return round(Decimal(str(amount).replace(",", "")), 2)


def figures(fidara, office, metric, table, group, **step):
    step |= {"from": table, "group": [group], "measures": [{"name": "figure", "metric": metric}]}
    return {row[0]: money(row[-1]) for row in fidara.rows(office.token(), step) if row[-1] and money(row[-1])}


def revenue_by_month(fidara, office):
    """Fidara's figures, and those of the turnover report."""
    report = office.page("/compta/stats/index.php", year=YEAR, modecompta="CREANCES-DETTES")
    cells = re.findall(rf"casoc\.php\?year={YEAR}&month=(\d+)[^>]*>([-\d,.]+)<", report)
    # Each month's amount without tax comes before the one with it.
    expected = {f"{YEAR}-{int(month):02}-01": money(amount) for month, amount in reversed(cells)}
    month = {"name": "month", "fn": "start_of_month", "args": [{"ref": "invoices.date"}]}
    return figures(fidara, office, "net_revenue", "invoice_lines", "month", derive=[month]), expected


@pytest.mark.parametrize("login", ["admin", "outsider"])
def test_net_revenue_by_month_equals_the_turnover_report(fidara, offices, login):
    given, expected = revenue_by_month(fidara, offices[login])
    assert given == expected != {}
    if login == "admin":
        assert [given[f"{YEAR}-0{month}-01"] for month in (3, 4, 5)] == [64, -30, 50]


def test_down_payments_follow_dolibarrs_setting(fidara, admin, books):
    with admin.switched("FACTURE_DEPOSITS_ARE_JUST_PAYMENTS"):
        given, expected = revenue_by_month(fidara, admin)
    assert given == expected
    assert f"{YEAR}-05-01" not in given


def test_a_situation_invoice_counts_only_its_own_step(fidara, admin, books):
    with admin.switched("INVOICE_USE_SITUATION"):
        if not any(invoice["type"] == "5" for invoice in admin.all("invoices")):
            previous = None
            for counter, percent in [(1, 30), (2, 80)]:
                work = line(None, 1, 1000, situation_percent=percent, fk_prev_id=previous)
                cycle = {"type": 5, "situation_cycle_ref": 1, "situation_counter": counter}
                invoice = books.document("invoices", books.cedar, 6 + counter, work, **cycle)
                previous = admin.get(f"invoices/{invoice}")["lines"][0]["id"]
        given, expected = revenue_by_month(fidara, admin)
    assert given == expected
    assert [given[f"{YEAR}-0{month}-01"] for month in (7, 8)] == [300, 500]


@pytest.mark.parametrize(
    ("metric", "table", "side"),
    [("receivables", "invoices", "customer"), ("payables", "supplier_invoices", "supplier")],
)
def test_what_is_owed_equals_each_partys_outstanding_bills(fidara, admin, books, metric, table, side):
    parties = (books.alder, books.birch, books.cedar, books.elm, books.fir)
    owed = {
        party: admin.get(f"thirdparties/{party}/outstandinginvoices?mode={side}")["opened"]
        for party in parties
    }
    expected = {party: money(amount) for party, amount in owed.items() if amount}
    assert figures(fidara, admin, metric, table, f"{side}_id") == expected
    assert len(expected) == 2


def margin_report(admin, page, link, column):
    """One column of amounts, by record. Lines with no product stand under None."""
    rows = re.findall(r'<tr class="oddeven(.*?)</tr>', admin.page(f"/margin/{page}.php", **SPAN), re.DOTALL)
    return {
        (found := re.search(re.escape(link) + r"=(\d+)", row)) and int(found[1]): money(amounts[column])
        for row in rows
        if (amounts := re.findall(r'class="amount">([-\d,.]+)', row))
    }


def answered(fidara, admin, question):
    """The figure for each record, from rows of name, figure and id."""
    return {key: money(figure) for _, figure, key in fidara.ask(admin.token(), question)["rows"] if figure}


@pytest.mark.parametrize("zero_is_no_cost", [0, 2])
def test_margin_by_product_equals_the_margin_report(fidara, admin, books, zero_is_no_cost):
    with admin.switched("ForceBuyingPriceIfNull", to=zero_is_no_cost):
        expected = margin_report(admin, "productMargins", "/product/card.php?id", 2)
        given = answered(fidara, admin, "margin by product")
    assert given.keys() == expected.keys()
    assert (None in given) != bool(zero_is_no_cost)
    # The report counts a situation invoice's earlier steps again, and those lines have no product.
    assert [given[key] for key in (books.bolt, books.fitting)] == [
        expected[books.bolt],
        expected[books.fitting],
    ]


def test_revenue_by_customer_equals_the_turnover_report(fidara, admin, books):
    report = admin.page("/compta/stats/casoc.php", year=YEAR, modecompta="CREANCES-DETTES")
    rows = re.findall(r'<tr class="oddeven.*?socid=(\d+)(.*?)</tr>', report, re.DOTALL)
    expected = {int(party): money(re.search(r">\s*(-?[\d,]+\.\d\d)\s*<", cells)[1]) for party, cells in rows}
    assert answered(fidara, admin, "revenue by customer") == expected
    assert len(expected) == 3


@pytest.mark.parametrize(
    ("records", "folder", "search"),
    [
        ("orders", "/commande", {"search_status": "-3"}),
        ("unpaid invoices", "/compta/facture", {"search_status": 1}),
        ("products", "/product", {"type": 0}),
    ],
)
def test_a_count_equals_dolibarrs_list(fidara, admin, books, records, folder, search):
    listed = admin.listed(f"{folder}/list.php", f"{folder}/card.php?id", **search)
    assert fidara.ask(admin.token(), f"how many {records}")["rows"] == [[len(listed)]] != [[0]]


def test_overdue_receivables_equal_the_customers_late_bills(fidara, admin, books):
    invoice = next(
        row for row in admin.all("invoices") if (int(row["socid"]), row["type"]) == (books.cedar, "3")
    )
    admin.put(f"invoices/{invoice['id']}", date_lim_reglement=invoice["date"] + 5 * 365 * 86400)
    page = admin.page("/comm/card.php", socid=books.cedar)
    # The late part is the last of the page's figures.
    late = money(re.findall(r'boxstatsindicator amountremaintopay">\D*([\d,.]+)', page)[-1])
    assert answered(fidara, admin, "overdue receivables by customer")[books.cedar] == late
    assert answered(fidara, admin, "receivables by customer")[books.cedar] == late + money(
        invoice["total_ttc"]
    )


def test_stock_equals_the_products_own(fidara, admin, books):
    bolt = admin.get(f"products/{books.bolt}?includestockdata=1")
    quantity = money(bolt["stock_reel"])
    assert answered(fidara, admin, "stock by product")[books.bolt] == quantity
    assert answered(fidara, admin, "stock value by product")[books.bolt] == quantity * money(bolt["pmp"])


def test_quantities_in_different_units_are_not_added(fidara, admin, books):
    with admin.switched("PRODUCT_USE_UNITS"):
        units = {unit["code"]: unit["rowid"] for unit in admin.all("setup/dictionary/units")}
        lines = [line(None, qty, 1, fk_unit=units[code]) for code, qty in [("KG", 3), ("M", 5)]]
        order = books.document("orders", books.cedar, 9, *lines)
        where = [{"ref": "order_id", "op": "eq", "args": [{"value": order}]}]
        measure = {"name": "total", "fn": "sum", "args": [{"ref": "quantity"}]}
        rows = fidara.rows(admin.token(), {"from": "order_lines", "where": where, "measures": [measure]})
    assert {unit: money(total) for unit, total in rows} == {"kg": 3, "m": 5}


def test_a_foreign_amount_is_totalled_in_the_companys_currency(fidara, admin, books):
    dollars = [{"ref": "currency", "op": "eq", "args": [{"value": "USD"}]}]
    step = {"from": "invoices", "where": dollars}
    [[own]] = fidara.rows(admin.token(), step | {"select": ["net_total_in_currency"]})
    measure = {"name": "total", "fn": "sum", "args": [{"ref": "net_total_in_currency"}]}
    [[total]] = fidara.rows(admin.token(), {"from": "invoices", "measures": [measure]})
    assert money(own) == 80
    assert money(total) == sum(revenue_by_month(fidara, admin)[1].values())


def test_plain_questions_reach_the_overlays_metrics(fidara, admin, books):
    token = admin.token()
    [[revenue]] = fidara.ask(token, f"What was our revenue in {YEAR}?")["rows"]
    assert money(revenue) == sum(revenue_by_month(fidara, admin)[1].values())
    months = fidara.ask(token, "net revenue by month")["rows"]
    by_month = {month: money(figure) for month, figure in months if figure and money(figure)}
    assert by_month == revenue_by_month(fidara, admin)[1]
    [[customers]] = fidara.ask(token, "How many customers are there?")["rows"]
    assert customers == sum(party["client"] in ("1", "3") for party in admin.all("thirdparties"))


@pytest.mark.parametrize(
    ("today", "past"), [("receivables", "receivables last year"), ("stock", "stock last year")]
)
def test_a_balance_is_not_given_for_a_past_date(fidara, admin, books, today, past):
    assert fidara.ask(admin.token(), today)["rows"]
    assert not fidara.ask(admin.token(), past)["rows"]
