import hmac
from decimal import Decimal

import httpx
import pytest

from tests.adapters.odoo.addon import standard
from tests.adapters.odoo.books import GROUPS, YEAR
from tests.support.live_app import ask_in_launcher, browser_page

# Two that the site adds. Who may read an attachment is decided in code, not by a record rule.
ADDED = {"uom_uom_records": ("uom.uom", ()), "ir_attachment_records": ("ir.attachment", ())}
TABLES = {each.name: (each.model, each.domain) for each in standard.STANDARD} | ADDED
SALES = [("state", "=", "posted"), ("move_type", "in", ["out_invoice", "out_refund"])]


def money(amount):
    return round(Decimal(str(amount)), 2)


def tables_of(webhook, name):
    return {table["name"]: table for table in webhook("catalogue", name)["tables"]}


def figures(fidara, token, table, measure, *group, **step):
    """A metric's name or a measure, by its groups."""
    measure = {"metric": measure} if isinstance(measure, str) else measure
    rows = fidara.rows(
        token, {"from": table, "group": group, "measures": [{"name": "figure", **measure}], **step}
    )
    return {tuple(row[:-1]): money(row[-1]) for row in rows if row[-1] is not None and money(row[-1])}


def total_of(column):
    return {"fn": "sum", "args": [{"ref": column}]}


def test_fidara_check_passes(fidara, people):
    result = fidara.check(*(person.token() for person in people.values()))
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("name", "where"), [*((name, "home") for name in GROUPS), ("boss", "abroad"), ("boss", "both")]
)
def test_every_table_holds_just_what_the_user_can_read(fidara, webhook, root, books, people, name, where):
    companies = {"home": [books.company], "abroad": [books.abroad], "both": root.companies}[where]
    person, own = people[name], tables_of(webhook, name)
    expected, given, token = {}, {}, person.token(companies)
    for table, (model, domain) in TABLES.items():
        readable = person.ids(model, companies=companies)
        expected[table] = sorted(set(readable) & set(root.ids(model, domain))) if domain else readable
        given[table] = []
        if entry := own.get(table):
            owners = [column["fk"][:-3] for column in entry["columns"] if column["name"] == entry["part_of"]]
            lift = [
                f"{each}.{rule['column']}"
                for each in (table, *owners)
                for rule in own[each]["semantic_filters"]
                if "kind" not in rule
            ]
            given[table] = fidara.ids(token, table, "id", lift)
    assert given == expected
    assert all(given.values()) if (name, where) == ("boss", "home") else any(given.values())


def test_the_restricted_users_really_are_restricted(fidara, books, people):
    def ids(name, table):
        return set(fidara.ids(people[name].token(), table, "id"))

    for table in ("customers", "sales_orders", "sales_order_lines", "invoices", "invoice_lines"):
        assert set() < ids("rep", table) < ids("boss", table)
        assert set() < ids("outsider", table) < ids("boss", table)
    assert books.hidden in ids("boss", "customers") - ids("rep", "customers")


def test_a_model_that_guards_its_records_in_code_is_left_out(webhook, root):
    assert "mail.message" in root.call("ir.config_parameter", "get_param", "fidara.models")
    assert tables_of(webhook, "boss").keys() == TABLES.keys()


@pytest.mark.parametrize(
    ("name", "table", "column"),
    [
        ("outsider", "sales_orders", "margin"),
        ("outsider", "sales_order_lines", "purchase_price"),
        ("outsider", "invoice_lines", "cost"),
        ("rep", "customers", "credit_limit"),
    ],
)
def test_a_restricted_field_does_not_exist(fidara, webhook, people, name, table, column):
    step = {"name": "result", "from": table, "select": [column]}
    assert fidara.rows(people["boss"].token(), step)
    refusal = fidara.succeeds(people[name].token(), "/admin/plans/run", {"plan": {"steps": [step]}})
    assert (refusal["status"], refusal["rows"]) == ("unavailable", [])
    assert webhook("query", name, language="sql", query=f'SELECT "{column}" FROM "{table}"')["error"]


def test_custom_fields_come_with_their_choices_and_currency(fidara, root, books, people):
    root.set("res.partner", books.alder, x_tier="a")
    root.set("sale.order", books.own_order, x_deposit=10)
    root.set("sale.order", books.other_order, x_deposit=20)
    token = people["boss"].token()
    assert fidara.ask(token, "How many gold customers are there?")["rows"] == [[1]]
    assert figures(fidara, token, "sales_orders", total_of("x_deposit")) == {("USD",): 10, ("EUR",): 20}


def test_a_custom_amount_is_never_without_its_currency(fidara, webhook, root, books, people):
    root.set("res.partner", books.alder, x_budget=10)
    root.set("res.partner", books.foreign, x_budget=20)
    both = people["boss"].token(root.companies)
    assert figures(fidara, both, "customers", total_of("x_budget")) == {("USD",): 10, ("EUR",): 20}
    assert "x_freight" not in [column["name"] for column in tables_of(webhook, "boss")["products"]["columns"]]


def test_a_company_dependent_field_follows_the_current_company(fidara, root, books, people):
    root.call("product.product", "write", [books.bolt], {"standard_price": 7}, companies=[books.abroad])
    step = {
        "from": "products",
        "select": ["standard_price"],
        "where": [{"ref": "id", "op": "eq", "args": [{"value": books.bolt}]}],
    }
    costs = [fidara.rows(people["boss"].token([company]), step)[0][0] for company in root.companies]
    assert list(map(money, costs)) == [4, 7]


@pytest.mark.parametrize("name", ["boss", "rep"])
@pytest.mark.parametrize(
    ("metric", "column"), [("net_revenue", "price_subtotal"), ("margin", "price_margin")]
)
def test_by_month_equals_invoice_analysis(fidara, people, name, metric, column):
    seller = [("invoice_user_id", "=", people[name].id)] if name == "rep" else []
    report = people["boss"].call(
        "account.invoice.report", "read_group", SALES + seller, [column], ["invoice_date:month"]
    )
    expected = {(row["__range"]["invoice_date:month"]["from"],): money(row[column]) for row in report}
    month = {"name": "month", "fn": "start_of_month", "args": [{"ref": "invoices.invoice_date"}]}
    given = figures(fidara, people[name].token(), "invoice_lines", metric, "month", derive=[month])
    assert given == expected
    assert given[f"{YEAR}-04-01",] < 0 and (f"{YEAR}-05-01",) not in given


def test_units_sold_equal_invoice_analysis(fidara, books, people):
    report = people["boss"].call("account.invoice.report", "read_group", SALES, ["quantity"], ["product_id"])
    expected = {row["product_id"][0]: money(row["quantity"]) for row in report if row["product_id"]}
    given = figures(fidara, people["boss"].token(), "invoice_lines", "units_sold", "products.id")
    assert {key[0]: units for key, units in given.items()} == expected
    assert expected[books.bolt] == 10 + 20 + 24 - 3


@pytest.mark.parametrize(
    ("table", "column", "expected"),
    [
        ("invoices", "amount_untaxed", 400 + 250 + 235 - 30),
        ("bills", "amount_total", 400 - 20),
        ("bill_lines", "price_subtotal", 400 - 20),
        ("payments", "amount", 100 + 50 - 5),
        ("supplier_payments", "amount", 150),
    ],
)
def test_a_plain_sum_is_net_of_refunds_and_in_one_currency(fidara, people, table, column, expected):
    assert figures(fidara, people["boss"].token(), table, total_of(column)) == {(): expected}


@pytest.mark.parametrize(
    ("metric", "table", "field"),
    [("receivables", "receivable_items", "credit"), ("payables", "payable_items", "debit")],
)
def test_what_is_owed_equals_each_partners_total(fidara, people, metric, table, field):
    partners = people["boss"].call("res.partner", "search_read", [("parent_id", "=", False)], [field])
    expected = {row["id"]: money(row[field]) for row in partners if row[field]}
    token = people["boss"].token()
    assert {
        key[0]: owed for key, owed in figures(fidara, token, table, metric, "partner_id").items()
    } == expected
    assert figures(fidara, token, table, metric) == {(): sum(expected.values())}


def test_only_what_is_past_its_date_is_overdue(fidara, root, people):
    for reference, due in (
        ("I1", f"{YEAR}-02-15"),
        ("I2", "2999-01-01"),
        ("I3", "2999-01-01"),
        ("I4", "2999-01-01"),
    ):
        [move] = root.ids("account.move", [("payment_reference", "=", reference)])
        root.set("account.move", move, invoice_date_due=due)
    assert figures(fidara, people["boss"].token(), "receivable_items", "overdue_receivables") == {
        (): 476 - 100
    }


def test_a_count_of_invoices_says_that_it_has_credit_notes(fidara, people):
    answer = fidara.ask(people["boss"].token(), "How many invoices are there?")
    assert answer["rows"] == [[4]] and "credit notes included" in answer["reading"].lower()


def test_orders_equal_sales_analysis_and_two_currencies_stay_apart(fidara, root, people):
    def analysis(company):
        domain = [("state", "=", "sale")]
        rows = people["boss"].call(
            "sale.report", "read_group", domain, ["price_subtotal"], [], companies=[company]
        )
        return money(rows[0]["price_subtotal"])

    home, abroad = map(analysis, root.companies)
    assert figures(fidara, people["boss"].token(), "sales_order_lines", "order_intake") == {(): home}
    both = people["boss"].token(root.companies)
    assert figures(fidara, both, "sales_order_lines", "order_intake") == {("USD",): home, ("EUR",): abroad}


def test_stock_equals_the_products_own_figures(fidara, books, people):
    boss = people["boss"]
    on_hand, value = (
        boss.get("product.product", books.bolt, field) for field in ("qty_available", "value_svl")
    )
    assert figures(fidara, boss.token(), "stock_levels", "stock") == {("Units",): on_hand} == {("Units",): 97}
    assert figures(fidara, boss.token(), "stock_valuations", "stock_value") == {(): value}


def test_a_token_ends_with_its_session(webhook, books, sign_in):
    rep = sign_in("rep")
    token = rep.token()
    assert webhook("verify", token=token)["user_id"] == str(rep.id)
    for bad in (token[:-4], "", None, 7, "\u00e9"):
        assert webhook("verify", token=bad)["error"]
    with pytest.raises(Exception, match="not open to you"):
        rep.token([books.abroad])
    rep.http.get("/web/session/logout")
    assert webhook("verify", token=token)["error"]


def test_a_token_expires(webhook, root, people):
    secret = root.call("ir.config_parameter", "get_param", "database.secret")
    key = hmac.digest(secret.encode(), repr(("fidara", "token")).encode(), "sha256")[:16]
    token = bytes.fromhex(people["rep"].token())

    def aged(minutes):
        """A Fernet token is a version byte, eight bytes of time, the sealed part and a signature."""
        body = token[:1] + (int.from_bytes(token[1:9]) - 60 * minutes).to_bytes(8) + token[9:-32]
        return (body + hmac.digest(key, body, "sha256")).hex()

    assert not webhook("verify", token=aged(1))["error"]
    assert webhook("verify", token=aged(16))["error"]


def test_portal_users_need_their_switch(webhook, root, people):
    token = people["outsider"].token()
    root.configure(portal=False)
    try:
        assert webhook("verify", token=token)["error"]
        assert webhook("catalogue", "outsider")["tables"] == []
    finally:
        root.configure(portal="1")


@pytest.mark.parametrize("hook", ["verify", "catalogue", "query", "write"])
@pytest.mark.parametrize("headers", [{}, {"X-Fidara-Secret": "wrong"}])
def test_a_webhook_needs_the_secret(odoo_url, root, hook, headers):
    assert httpx.post(f"{odoo_url}/fidara/{hook}", json={"user_id": "2"}, headers=headers).status_code == 401


def test_only_a_real_user_in_their_own_companies_is_served(webhook, root, books):
    strangers = [
        {"user_id": user} for user in ("1", root.ref("base.public_user"), "99999999999", None, [2], True)
    ]
    for caller in (*strangers, {"user_id": books.users["rep"], "context": {"companies": [books.abroad]}}):
        assert webhook("catalogue", **caller)["tables"] == []
        assert webhook("query", language="sql", query="SELECT 1", **caller)["error"]


def test_queries_are_read_only_timed_and_exact(webhook, root):
    def run(query, *params):
        return webhook("query", "rep", language="sql", query=query, params=params)

    assert "read-only" in run("SELECT id FROM res_partner FOR UPDATE")["error"]
    assert "multi-query" in run("SELECT 1; SELECT 2")["error"]
    assert run("SELECT %s, %s", 1)["error"]
    assert run("SELECT '5%%' AS share")["rows"] == [{"share": "5%"}]
    assert run("SELECT %s::numeric AS n", "123456789012345678.01")["rows"] == [{"n": "123456789012345678.01"}]
    root.configure(query_seconds="1")
    try:
        assert "timeout" in run("SELECT pg_sleep(5)")["error"]
    finally:
        root.configure(query_seconds=False)


@pytest.mark.parametrize(("name", "path"), [("rep", "/odoo/sales"), ("outsider", "/my")])
async def test_the_launcher_answers_inside_odoo(odoo_url, fidara, people, name, path):
    orders = people[name].ids("sale.order", [("state", "=", "sale")])
    async with browser_page() as page:
        await page.request.post(f"{odoo_url}/web/session/authenticate", data={"params": people[name].sign_in})
        await page.goto(odoo_url + path)
        screen = await ask_in_launcher(page, "How many sales orders are there?")
        assert str(len(orders)) in (await screen.answer.inner_text()).split()
        assert await page.locator(f"script[src='{fidara.url}/agent.js']").count() == 1


def test_a_salespersons_receivables_are_those_of_their_own_invoices(fidara, people):
    invoices = people["rep"].call(
        "account.move", "search_read", [("state", "=", "posted")], ["amount_residual_signed"]
    )
    own, whole = (
        figures(fidara, people[name].token(), "receivable_items", "receivables")[()]
        for name in ("rep", "boss")
    )
    assert own == sum(money(invoice["amount_residual_signed"]) for invoice in invoices) != whole
