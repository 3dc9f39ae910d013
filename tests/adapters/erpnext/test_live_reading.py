from collections import Counter
from datetime import date

import httpx
import pytest

from tests.adapters.erpnext.books import ALDER, BOLT, NORTH, ROLES, YEAR, email, money
from tests.adapters.erpnext.desk import Desk
from tests.support.live_app import ask_in_launcher, browser_page
from tests.support.screen import Screen

LINES, LEDGER = "tabSales Invoice Item", "Payment Ledger Entry"


def tables_of(webhook, login):
    return {table["name"].removeprefix("tab"): table for table in webhook("catalogue", login)["tables"]}


def parent_of(table):
    key = next((column["fk"] for column in table["columns"] if column["name"] == "parent"), "")
    return key.removeprefix("tab").removesuffix(".name")


def test_fidara_check_passes(fidara, desks):
    result = fidara.check(*(desk.token() for desk in desks.values()))
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("login", ROLES)
def test_every_table_holds_just_what_the_user_can_open(fidara, webhook, root, desks, login):
    everything, own, desk = tables_of(webhook, "admin"), tables_of(webhook, login), desks[login]
    opened = {
        doctype: [document for name in root.names(doctype) if (document := desk.open(doctype, name))]
        for doctype, table in everything.items()
        if not parent_of(table)
    }
    # The ledger is narrower than its list: as in the ageing reports, it goes by the party.
    parties = {(party, document["name"]) for party in ("Customer", "Supplier") for document in opened[party]}
    opened[LEDGER] = [row for row in opened[LEDGER] if (row["party_type"], row["party"]) in parties]
    expected, given, token = {}, {}, desk.token()
    for doctype, table in everything.items():
        parent = parent_of(table)
        rows = opened.get(doctype, [])
        if parent:
            grids = (
                grid for document in opened[parent] for grid in document.values() if isinstance(grid, list)
            )
            rows = [row for grid in grids for row in grid if row["doctype"] == doctype]
        expected[doctype] = sorted(row["name"] for row in rows)
        ruled = everything[parent or doctype]
        lift = [f"{ruled['name']}.{default['column']}" for default in ruled["semantic_filters"]]
        given[doctype] = fidara.ids(token, table["name"], "name", lift) if doctype in own else []
    assert given == expected
    assert all(given.values()) if login == "admin" else any(given.values())


def test_the_restricted_users_really_are_restricted(fidara, desks):
    def count(login, table):
        return len(fidara.ids(desks[login].token(), table, "name"))

    assert 1 == count("sharer", "tabSales Invoice") < count("rep", "tabSales Invoice")
    assert count("rep", LINES) < count("admin", LINES)
    assert count("author", "tabSupplier") == count("sharer", "tabSupplier") == 1
    assert fidara.ids(desks["sharer"].token(), "tabItem", "name") == [BOLT]


@pytest.mark.parametrize(
    ("table", "column"),
    [("tabSales Order", "custom_floor_price"), ("tabSales Order Item", "custom_line_cost")],
)
def test_a_custom_field_above_the_users_level_does_not_exist(fidara, desks, table, column):
    step = {"name": "result", "from": table, "select": [column]}
    assert fidara.rows(desks["admin"].token(), step)
    refusal = fidara.succeeds(desks["rep"].token(), "/admin/plans/run", {"plan": {"steps": [step]}})
    assert (refusal["status"], refusal["rows"]) == ("unavailable", [])


def at_home(books):
    return [{"ref": "tabCompany.name", "op": "eq", "args": [{"value": books.company}]}]


def figures(fidara, desks, books, metric, table, group=None, **step):
    """The metric for the default company, by one group or else under the key None."""
    measures = [{"name": "figure", "metric": metric}]
    step |= {"from": table, "where": at_home(books), "group": [group] if group else [], "measures": measures}
    rows = fidara.rows(desks["admin"].token(), step)
    return {row[0] if group else None: money(row[-1]) for row in rows if row[-1] and money(row[-1])}


def sales_analytics(desks, books, tree_type):
    return desks["admin"].report(
        "Sales Analytics",
        tree_type=tree_type,
        doc_type="Sales Invoice",
        value_quantity="Value",
        range="Monthly",
        company=books.company,
        from_date=f"{YEAR}-01-01",
        to_date=f"{YEAR}-12-31",
    )


def test_net_revenue_by_month_equals_sales_analytics(fidara, desks, books):
    report = sales_analytics(desks, books, "Customer")
    months = [date(YEAR, month, 1) for month in range(1, 13)]
    expected = {str(day): money(sum(row[f"{day:%b_%Y}".lower()] for row in report)) for day in months}
    month = {"name": "month", "fn": "start_of_month", "args": [{"ref": "tabSales Invoice.posting_date"}]}
    given = figures(fidara, desks, books, "net_revenue", LINES, "month", derive=[month])
    assert given == {day: amount for day, amount in expected.items() if amount}
    assert len(given) == 4
    assert given[f"{YEAR}-04-01"] == -120


@pytest.mark.parametrize(("tree_type", "group"), [("Customer", "tabCustomer.name"), ("Item", "tabItem.name")])
def test_net_revenue_by_customer_and_item_equals_sales_analytics(fidara, desks, books, tree_type, group):
    expected = {row["entity"]: money(row["total"]) for row in sales_analytics(desks, books, tree_type)}
    assert figures(fidara, desks, books, "net_revenue", LINES, group) == expected


@pytest.mark.parametrize(
    ("metric", "report"), [("receivables", "Accounts Receivable"), ("payables", "Accounts Payable")]
)
def test_what_is_owed_equals_the_ageing_report(fidara, desks, books, metric, report):
    expected = Counter()
    for row in desks["admin"].report(
        report, company=books.company, ageing_based_on="Due Date", range="30, 60"
    ):
        expected[row["party"]] += money(row["outstanding"])
    assert expected
    assert figures(fidara, desks, books, metric, "tabPayment Ledger Entry", "party") == expected
    assert figures(fidara, desks, books, metric, "tabPayment Ledger Entry") == {None: sum(expected.values())}


def test_a_reps_receivables_equal_their_own_ageing_report(fidara, desks, books):
    report = desks["rep"].report("Accounts Receivable", company=books.company, range="30, 60")
    step = {"from": "tabPayment Ledger Entry", "measures": [{"name": "owed", "metric": "receivables"}]}
    [row] = fidara.rows(desks["rep"].token(), step | {"where": at_home(books)})
    assert money(row[-1]) == sum(money(row["outstanding"]) for row in report) > 0


def test_margin_equals_the_gross_profit_report(fidara, desks, books):
    span = {"from_date": f"{YEAR}-01-01", "to_date": f"{YEAR}-12-31", "include_returned_invoices": 1}
    report = desks["admin"].report("Gross Profit", company=books.company, group_by="Item Code", **span)
    expected = next(money(row["gross_profit"]) for row in report if row["item_code"] == BOLT)
    given = figures(fidara, desks, books, "margin", LINES, "tabItem.name")
    assert given == {BOLT: expected}


@pytest.mark.parametrize(("metric", "column"), [("stock", "bal_qty"), ("stock_value", "bal_val")])
def test_stock_equals_the_stock_balance_report(fidara, desks, books, metric, column):
    span = {"from_date": f"{YEAR}-01-01", "to_date": str(date.today())}
    report = desks["admin"].report("Stock Balance", company=books.company, **span)
    given = figures(fidara, desks, books, metric, "tabBin", "item_code")
    assert given == {row["item_code"]: money(row[column]) for row in report}


@pytest.fixture
def answer(fidara, desks):
    """The rows that an everyday question gets with no model, each by its columns' labels."""

    def ask(question):
        reply = fidara.ask(desks["admin"].token(), question)
        assert reply["status"] == "success", reply
        return [
            dict(zip((each["label"] for each in reply["columns"]), row, strict=True)) for row in reply["rows"]
        ]

    return ask


def test_figures_by_customer_show_names(answer, desks, books):
    revenue = {row["entity_name"]: money(row["total"]) for row in sales_analytics(desks, books, "Customer")}
    given = {row["Customer"]: money(row["Net revenue"]) for row in answer("revenue by customer")}
    assert ALDER in revenue and revenue.items() <= given.items()
    report = desks["admin"].report("Accounts Receivable Summary", company=books.company, range="30, 60")
    owed = {row["party_name"]: money(row["outstanding"]) for row in report}
    given = {
        row["Customer name"]: money(row["Receivables"] or 0) for row in answer("receivables by customer")
    }
    assert ALDER in owed and owed.items() <= given.items()


def test_a_supplier_with_a_customers_id_is_not_taken_for_the_customer(webhook, root, books):
    def keys():
        return [key["table"] for key in tables_of(webhook, "admin")[LEDGER]["foreign_keys"]]

    assert keys() == ["tabCustomer"]
    with root.temporary("Supplier", supplier_name=books.customer(ALDER)):
        assert keys() == []


def test_unpaid_invoices_include_those_that_are_overdue(answer, desks):
    unpaid = desks["admin"].find("Sales Invoice", ["status"], docstatus=1, outstanding_amount=[">", 0])
    assert {"status": "Overdue"} in unpaid
    assert [[*row.values()] for row in answer("how many unpaid invoices")] == [[len(unpaid)]]


def test_payments_received_are_those_of_customers(answer):
    [row] = answer("total payments received")
    assert money(row["Payment entries received from customers"]) == 250


def test_a_portal_user_gets_no_token_and_no_table(site_url, root, webhook, password):
    user = root.ensure("User", {"email": email("portal")}, first_name="Portal", send_welcome_email=0)
    root.set("User", user, new_password=password, roles=[{"role": "Customer"}])
    assert Desk(site_url, user, password).attempt("fidara_erpnext.sign_in.token").status_code == 403
    assert webhook("catalogue", "portal")["tables"] == []


def test_a_token_ends_with_its_session(site_url, webhook, desks, password):
    desk = Desk(site_url, email("rep"), password)
    token = desk.token()
    assert webhook("verify", token=token)["user_id"] == email("rep")
    for bad in (token[:-4], "", None, 7, "\u00e9"):
        assert webhook("verify", token=bad)["error"]
    desk.call("logout")
    assert webhook("verify", token=token)["error"]
    assert desk.attempt("fidara_erpnext.sign_in.token").status_code == 403


def test_an_added_doctype_brings_its_lines_and_the_users_scope(in_site):
    tables = in_site(
        "from fidara_erpnext import catalogue",
        "frappe.local.conf.fidara_doctypes = 'Opportunity, No Such Doctype, Selling Settings'",
        f"frappe.set_user({email('rep')!r})",
        "result = {table['name']: table for table in catalogue.describe()['tables']}",
    )
    assert NORTH in tables["tabOpportunity"]["row_filter"]
    assert tables["tabOpportunity Item"]["scope_via"] == "parent"
    assert "tabSelling Settings" not in tables


def test_a_token_expires(webhook, desks, in_site):
    young, old = in_site(
        "from fidara_erpnext.sign_in import jwt, _key",
        f"claims = jwt.decode({desks['rep'].token()!r}, _key(), ['HS256'])",
        "result = [jwt.encode(claims | {'exp': claims['exp'] - 60 * age}, _key()) for age in (1, 15)]",
    )
    assert not webhook("verify", token=young)["error"]
    assert webhook("verify", token=old)["error"]


@pytest.mark.parametrize("hook", ["verify", "catalogue", "query", "write"])
@pytest.mark.parametrize("headers", [{}, {"X-Fidara-Secret": "wrong"}])
def test_a_webhook_needs_the_secret(site_url, hook, headers):
    reply = httpx.post(f"{site_url}/fidara/{hook}", json={"user_id": "Administrator"}, headers=headers)
    assert reply.status_code == 401


@pytest.mark.parametrize("user", ["Guest", "nobody@fidara.example", "administrator", None, ["like", "%"]])
def test_only_a_desk_user_is_served(webhook, user):
    assert webhook("catalogue", user_id=user)["tables"] == []
    assert webhook("query", user_id=user, language="sql", query="SELECT 1")["error"]


def test_queries_are_read_only_timed_and_exact(webhook):
    def run(query, *params):
        return webhook("query", "rep", language="sql", query=query, params=params)

    assert run("UPDATE tabCustomer SET tax_id = 'x'")["error"]
    assert "READ ONLY" in run("SELECT name FROM tabCustomer FOR UPDATE")["error"]
    assert run("SELECT %s, %s", 1)["error"]
    assert run("SELECT @@max_statement_time AS seconds")["rows"][0]["seconds"] > 0
    exact = run("SELECT CAST(%s AS DECIMAL(30, 9)) AS amount, '5%%' AS share", "123456789012345678.000000001")
    assert exact["rows"] == [{"amount": "123456789012345678.000000001", "share": "5%"}]


async def sign_in(page, site_url, login, password):
    await page.request.post(f"{site_url}/api/method/login", data={"usr": email(login), "pwd": password})


async def test_a_colleague_link_opens_in_the_desk_in_the_viewers_scope(site_url, fidara, desks, password):
    token = desks["admin"].token()
    asked = fidara.ask(token, "How many sales invoices are there?")
    link = fidara.succeeds(token, "/shares", {"message_id": asked["message_id"]})["token"]
    own = len(desks["rep"].names("Sales Invoice", docstatus=1))
    async with browser_page() as page:
        await sign_in(page, site_url, "rep", password)
        await page.goto(f"{site_url}/app#fidara-share={link}")
        await page.wait_for_selector("iframe")
        screen = Screen(page)
        await screen.answered(1)
        assert str(own) in (await screen.answer.inner_text()).split()
    assert own < asked["rows"][0][0]


async def test_the_launcher_answers_inside_the_desk(site_url, fidara, desks, password):
    invoices = desks["rep"].names("Sales Invoice", docstatus=1)
    async with browser_page() as page:
        await sign_in(page, site_url, "rep", password)
        await page.goto(f"{site_url}/app/sales-invoice")
        screen = await ask_in_launcher(page, "How many sales invoices are there?")
        assert str(len(invoices)) in (await screen.answer.inner_text()).split()
        assert await page.locator(f"script[src='{fidara.url}/agent.js']").count() == 1
    assert httpx.get(f"{fidara.url}/agent.js").status_code == 200
