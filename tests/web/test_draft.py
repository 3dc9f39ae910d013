"""`fidara draft` over a real database: its guesses do nothing until accepted, and then give the true figures."""

import re
from contextlib import closing
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from aiohttp import web

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.errors import PlanError, StartupError
from fidara_core.settings import Settings
from fidara_core.testing import ScriptedModel
from fidara_core.testing.serving import serving
from fidara_core.text import parse_yaml
from fidara_web.commands.draft.run import write_draft
from tests.support.adapter import SECRET, Adapter
from tests.support.databases import ENGINES, Sample, SQLite
from tests.support.reader import plan, reader
from tests.support.shop import cond, fn, ref

MARCH_5 = 1772712000
ODD_NAME = 'note: "x"\n#'
INVOICES = Sample(
    "invoices",
    {
        **dict.fromkeys(("id", "amount", "issued_at", "due_on", "paid_ms"), "integer"),
        **dict.fromkeys(("firm", "status", "is_deleted", "password", "fee"), "string"),
    },
    [
        (1, 1999, MARCH_5, 20240229, None, "north", "sent", "N", "hunter2", "1.50"),
        (2, 499, MARCH_5, 20241231, MARCH_5 * 1000, "north", "sent", "N", "hunter2", ""),
        (3, 99999, MARCH_5, 20240101, 0, "north", "Void", "N", None, "2"),
        (4, 5099, MARCH_5, 0, 0, "north", "sent", "Y", None, "2"),
        (5, 100, MARCH_5, 20991231, 0, "north", "sent", "N", None, "10"),
        (6, 7, 5, 5, 5, "south", "cancelled", "?", None, "x"),
    ],
    {"primary_key": ["id"], "record_scope": [{"column": "firm", "op": "eq", "value": "north"}]},
)
STAFF = Sample("staff", {"salary": "integer", "tax_pct": "number"}, [(52000, 19.0)], {"record_scope": []})
TABLES = [INVOICES.describe(), STAFF.describe()]


async def drafted(database, tables=TABLES, settings=None, **options):
    adapter = Adapter(database, database.db_type)
    engine = {"db_type": database.db_type, "param_style": database.param_style}
    adapter.catalogue = lambda _: {"tables": tables} | engine
    async with serving(web.post("/fidara/{hook}", adapter._handle)) as url:
        given = Settings(app_url=url, webhook_secret=SECRET, **settings or {})
        draft = await write_draft(given, {}, "token-of-north", **options)
    assert not any("password" in body.get("query", "") for _, body in adapter.calls)
    return draft


def loaded(text):
    return load_overlay([parse_yaml(text.encode())])


@pytest.fixture
def shop():
    with closing(SQLite([INVOICES, STAFF])) as database:
        yield database


@pytest.mark.parametrize("engine", ENGINES)
async def test_the_accepted_guesses_give_the_true_figures(engine):
    with closing(ENGINES[engine]([INVOICES, STAFF])) as database:
        draft = await drafted(database)
        overlay = loaded(draft.as_yaml(accepted=True))
        data = reader(database, TABLES, overlay=overlay, now=datetime(2026, 4, 1, tzinfo=UTC))

        async def run(**step):
            return (await data.run(plan({"from": "invoices"} | step))).rows

        revenue = {"name": "sold", "metric": "revenue"}
        assert await run(measures=[revenue, fn("fees", "sum", "real_fee")]) == [(Decimal("25.98"), 11.5)]
        assert await run(select=["id"], where=[cond("overdue", "is_true")]) == [(1,)]
        assert await run(
            select=["real_issued_at", "real_due_on", "real_paid_ms"], order=[ref("id")], limit=2
        ) == [
            (datetime(2026, 3, 5, 12), date(2024, 2, 29), None),
            (datetime(2026, 3, 5, 12), date(2024, 12, 31), datetime(2026, 3, 5, 12)),
        ]
    assert data.catalogue.tables["invoices"].primary_date == "real_issued_at"
    assert data.catalogue.tables["staff"].columns["tax_pct"].unit == "%"
    assert "staff.salary holds only whole numbers. Are they cents?" in draft.notes


async def test_a_guess_is_inert_until_its_mark_is_removed_and_copies_no_value(shop):
    shop.load([odd := Sample(ODD_NAME, {"yes": "string"}, [("a",)], {"record_scope": []})])
    draft = await drafted(shop, [*TABLES, odd.describe()])
    text = draft.as_yaml(accepted=False)

    assert loaded(text).metrics == {}
    assert not any(table.semantic_filters or table.computed for table in loaded(text).tables.values())
    assert re.sub(r"(?m)^( *)# ", r"\1", text) == draft.as_yaml(accepted=True)
    assert loaded(draft.as_yaml(accepted=True)).tables[ODD_NAME].label == "Note x"
    assert all("  # " in line.lstrip() for line in text.splitlines() if line.lstrip().startswith("# "))
    assert not re.search(f"sent|north|hunter2|cancelled|1999|52000|{MARCH_5}", text)
    assert "Its values include north." in (await drafted(shop, with_values=True)).as_yaml(accepted=False)


async def test_once_the_forms_are_declared_cents_are_not_divided_again(shop):
    first = await drafted(shop)
    forms = first.overlay()["x_catalogue"]["tables"]["invoices"]["columns"]
    assert {name: form["stored"] for name, form in forms.items()} == {
        "amount": "hundredths",
        "issued_at": "unix_seconds",
        "due_on": "yyyymmdd",
        "paid_ms": "unix_millis",
        "is_deleted": "y_n",
        "fee": "text",
    }
    tables = [TABLES[0] | {"columns": [c | forms.get(c["name"], {}) for c in TABLES[0]["columns"]]}]
    revenue = plan({"from": "invoices", "measures": [{"name": "sold", "metric": "revenue"}]})

    stale = reader(shop, tables, overlay=load_overlay([{**first.overlay(), "tables": {
        "invoices": {"computed": first.overlay()["tables"]["invoices"]["computed"]}}}]))  # fmt: skip
    with pytest.raises(PlanError, match="revenue"):
        await stale.run(revenue)
    fresh = reader(shop, tables, overlay=load_overlay([(await drafted(shop, tables)).overlay()]))
    assert (await fresh.run(revenue)).rows == [(Decimal("25.98"),)]


DBT = """
models:
  - {name: invoices, description: What we billed., columns: [{name: status, description: Where it stands.}]}
  - {name: stg_users}
semantic_models:
  - name: bills
    model: ref('invoices')
    measures:
      - {name: billed, agg: sum, expr: amount}
      - {name: bills, agg: sum, expr: 1}
      - {name: typo, agg: sum, expr: amuont}
      - {name: owed, agg: sum, expr: amount, non_additive_dimension: {name: day}}
metrics:
  - {name: billed, label: Billed, type: simple, type_params: {measure: billed}}
  - {name: bills, type: simple, type_params: {measure: {name: bills}}}
  - {name: per_bill, type: ratio, type_params: {numerator: billed, denominator: bills}}
  - {name: twice, type: derived, type_params: {expr: billed * 2, metrics: [{name: billed}]}}
  - {name: typo, type: simple, type_params: {measure: typo}}
  - {name: owed, type: simple, type_params: {measure: owed}}
  - {name: sent, type: simple, type_params: {measure: billed}, filter: "{{ Dimension('bill__status') }} = 'x'"}
  - {name: share, type: ratio, type_params: {numerator: sent, denominator: billed}}
  - {name: lately, type: derived, type_params: {expr: billed, metrics: [{name: billed, offset_window: 1 month}]}}
  - {name: to_date, type: cumulative, type_params: {measure: billed}}
"""


async def test_dbts_plain_metrics_are_taken_and_the_rest_are_listed(shop, tmp_path):
    (tmp_path / "bills.yml").write_text(DBT)
    (tmp_path / "other.yaml").write_text("- [")
    draft = await drafted(shop, dbt=tmp_path)
    data = reader(shop, TABLES, overlay=loaded(draft.as_yaml(accepted=True)))

    measures = [{"name": f"its_{name}", "metric": name} for name in ("per_bill", "twice")]
    [(per_bill, twice)] = (await data.run(plan({"from": "invoices", "measures": measures}))).rows
    assert (per_bill, twice) == (866, 5196)
    assert set(data.catalogue.metrics) == {"revenue", "billed", "bills", "per_bill", "twice"}
    assert data.catalogue.tables["invoices"].columns["status"].note == "Where it stands."
    skipped = " ".join(note for note in draft.notes if note.startswith("Skipped"))
    for name in ("other.yaml", "stg_users", "typo", "owed", "sent", "share", "lately", "to_date"):
        assert f"{name}:" in skipped
    with pytest.raises(StartupError, match="there is no YAML"):
        await drafted(shop, dbt=tmp_path / "nowhere")


async def test_a_model_words_the_labels_and_sees_no_row(shop):
    columns = [{"name": "tax_pct", "label": "Tax rate"}, {"name": "invented", "label": "X"}]
    model = ScriptedModel(
        draft_wording={
            "tables": [{"name": "staff", "label": "Employee", "synonyms": ["worker"], "columns": columns}]
        }
    )
    async with model.serve() as url:
        draft = await drafted(shop, settings={"llm_model": "m", "llm_base_url": url})
    staff = loaded(draft.as_yaml(accepted=True)).tables["staff"]

    assert (staff.label, staff.synonyms, list(staff.columns)) == ("Employee", ["worker"], ["tax_pct"])
    assert staff.columns["tax_pct"].label == "Tax rate"
    assert "salary integer" in model.sent()
    assert "52000" not in model.sent()


def keyed(name, columns, rows):
    return Sample(name, {"id": "integer"} | columns, rows, {"primary_key": ["id"], "record_scope": []})


ORDERS = keyed(
    "orders",
    {"status": "string", "currency": "string"}
    | dict.fromkeys(("is_test", "placed_at", "tax_cents", "total_cents"), "integer"),
    [
        (1, "shipped", "EUR", 0, MARCH_5, 300, 3300),
        (2, "refunded", "USD", 0, MARCH_5, 50, 550),
        (3, "draft", "EUR", 0, MARCH_5, 70, 770),
        (4, "shipped", "EUR", 1, MARCH_5, 90, 990),
    ],
)
ITEMS = keyed(
    "order_items",
    {"order_id": {"type": "integer", "fk": "orders.id"}, "product": "string", "line_total_cents": "integer"},
    [(1, 1, "tea", 1000), (2, 1, "jam", 2000), (3, 2, "tea", 500), (4, 3, "tea", 700), (5, 4, "tea", 900)],
)
PAYMENTS = keyed(
    "pmts",
    {"status": "string", "amt_cents": "integer", "fx_cents": "integer", "csat": "integer"},
    [(1, "failed", 3300, 1, 4), (2, "succeeded", 3300, 1, 5)],
)
JOBS = keyed("jobs", {"status": "string", "stage": "integer"}, [(1, "failed", 1), (2, "done", 2)])


@pytest.mark.parametrize("engine", ENGINES)
async def test_revenue_is_of_real_sales_before_tax_and_by_product_and_currency(engine):
    samples = [ORDERS, ITEMS, PAYMENTS, JOBS]
    tables = [each.describe() for each in samples]
    with closing(ENGINES[engine](samples)) as database:
        draft = await drafted(database, tables)
        data = reader(database, tables, overlay=loaded(draft.as_yaml(accepted=True)))

        async def run(table, *measures, **step):
            return (await data.run(plan({"from": table, "measures": list(measures)} | step))).rows

        sold = await run("order_items", {"name": "sold", "metric": "revenue"}, group=["product"])
        assert {frozenset(row) for row in sold} == {
            frozenset(row) for row in [("tea", "EUR", 10), ("jam", "EUR", 20), ("tea", "USD", 5)]
        }
        assert await run("pmts", fn("paid", "sum", "real_amt")) == [(33,)]
        assert await run("jobs", fn("run", "count")) == [(2,)]
    assert draft.overlay()["metrics"]["revenue"]["date"] == "orders.real_placed_at"
    assert draft.notes == [
        "Totals count refunded orders. Should they?",
        "jobs.stage holds codes. Give their `values` in your catalogue.",
    ]


async def test_a_discount_on_the_whole_order_makes_its_total_the_revenue():
    columns = dict.fromkeys(("subtotal_cents", "discount_cents", "tax_cents", "total_cents"), "integer")
    samples = [keyed("orders", columns, [(1, 3000, 1000, 200, 2200)]), ITEMS]
    with closing(SQLite(samples)) as database:
        draft = await drafted(database, [each.describe() for each in samples])

    assert draft.overlay()["metrics"]["revenue"]["sql"] == "SUM(real_total)"
    assert draft.notes == [
        "Revenue is the sum of orders.real_total. If that includes tax, subtract it.",
        "No amount has a currency. Give each a unit, such as `unit: USD`.",
    ]


async def test_the_models_words_reach_converted_columns_and_the_notes_of_defaults():
    labels = {"amt_cents": "Amount", "fx_cents": "Exchange fee (cents)", "csat": "Satisfaction score"}
    columns = [{"name": name, "label": label} for name, label in labels.items()]
    words = {"name": "pmts", "label": "Payment", "synonyms": [], "columns": columns}
    with closing(SQLite([PAYMENTS])) as database:
        async with ScriptedModel(draft_wording={"tables": [words]}).serve() as url:
            draft = await drafted(database, [PAYMENTS.describe()], {"llm_model": "m", "llm_base_url": url})
    payments = draft.overlay()["tables"]["pmts"]

    assert {name: each["label"] for name, each in payments["computed"].items()} == {
        "real_amt": "Amount",
        "real_fx": "Fx",
    }
    assert payments["semantic_filters"][0]["note"] == "failed payments excluded"
    assert payments["columns"]["csat"] == {"label": "Satisfaction score", "additive": False}
