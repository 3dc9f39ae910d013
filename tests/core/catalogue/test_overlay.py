import json
from pathlib import Path

import pytest

from fidara_core.catalogue.model import Calendar
from fidara_core.catalogue.overlay import Overlay, load_overlay
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.errors import StartupError
from tests.support.catalogues import access, table

SEMANTICS = Path(__file__).parents[3] / "semantics"
ORDERS = table(
    "orders",
    {"id": "integer", "placed": "date", "sent": "date", "type": "string", "currency": "string"},
    label="Sale",
    synonyms=["deal"],
)
LINES = table(
    "lines", {"order_id": {"type": "integer", "fk": "orders.id"}, "amount": "decimal", "cost": "decimal"}
)
METRICS = {
    "margin_rate": {"table": "lines", "sql": "margin / revenue", "percent": True},
    "margin": {"table": "lines", "sql": "SUM(amount - cost)"},
    "revenue": {"table": "lines", "sql": "SUM(amount)", "date": "orders.placed"},
    "costed": {"table": "lines", "sql": "COUNT(*)", "where": "cost > 0"},
    "order_count": {"table": "orders", "sql": "COUNT(*)", "date": "placed"},
}


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "words.yaml"
        path.write_bytes(text.encode(encoding))
        return path

    return write


def test_an_overlay_adds_meaning_and_skips_what_the_user_lacks():
    overlay = {
        "app_prompt": "Ours.",
        "calendar": {"week_start": "sunday", "fiscal_year_start": "April"},
        "tables": {
            "orders": {
                "label": "Order",
                "synonyms": ["booking"],
                "primary_date": "sent",
                "columns": {"type": {"label": "Kind"}, "absent": {"label": "No"}},
                "semantic_filters": [
                    {"column": "type", "op": "neq", "value": "test"},
                    {"column": "absent", "op": "is_null"},
                ],
            },
            "lines": {"part_of": "order_id", "columns": {"amount": {"unit": {"column": "orders.currency"}}}},
            "absent": {"label": "No"},
        },
    }
    read = access(ORDERS, LINES, app_prompt="Theirs.", overlay=overlay)
    orders, lines = read.catalogue.tables.values()
    assert (read.catalogue.app_prompt, read.catalogue.calendar) == ("Theirs.\nOurs.", Calendar(6, 4))
    assert (orders.label, orders.synonyms, orders.primary_date) == ("Order", ("deal", "booking"), "sent")
    assert (orders.columns["type"].label, [d.rule.column for d in orders.defaults]) == ("Kind", ["type"])
    assert (lines.part_of.table, lines.columns["amount"].unit_column) == ("orders", "orders.currency")
    assert read.tables["orders"].unnamed_defaults == ()


def test_an_overlay_cannot_make_a_required_default_optional():
    default = {"column": "type", "op": "neq", "value": "test"}
    orders = ORDERS | {"semantic_filters": [default | {"kind": "required"}]}
    read = access(orders, overlay={"tables": {"orders": {"semantic_filters": [default]}}})
    assert [default.required for default in read.catalogue.tables["orders"].defaults] == [True]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("record_scope: []", "record_scope"),
        ("tables: {orders: {row_filter: null}}", "tables.orders.row_filter"),
        ("tables: {orders: {denied_columns: []}}", "tables.orders.denied_columns"),
        (
            "tables: {orders: {semantic_filters: [{scope_via: a}]}}",
            "tables.orders.semantic_filters.0.scope_via",
        ),
        ("x_mine: {deep: [{Record_Scope: 1}]}", "x_mine.deep.0.Record_Scope"),
        ("tables: {orders: {primary_key: [id]}}", "tables.orders.primary_key"),
        ("tables: {orders: {columns: {id: {fk: a.b}}}}", "tables.orders.columns.id.fk"),
        ("tables: {orders: {columns: {id: {values: {}}}}}", "tables.orders.columns.id.values"),
        ("actions: []", "actions"),
    ],
)
def test_a_security_key_at_any_depth_stops_the_start(file, text, key):
    with pytest.raises(StartupError, match=f"words.yaml: {key} is a security key"):
        load_overlay([file(text)])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("metric: {}", "unknown key metric; did you mean metrics"),
        ("tables: {t: {columns: {c: {synonym: [a]}}}}", "tables.t.columns.c.synonym; did you mean synonyms"),
        ("calendar: {week_start: someday}", "calendar.week_start.*'monday'"),
        ("metrics: {m: {table: t}}", "metrics.m lacks the key sql"),
        ("metrics: {m: {table: t, sql: 'SUM(a'}}", "metrics.m.sql"),
        ("metrics: {m: {table: t, sql: 'SUM(a)', where: 'a >'}}", "metrics.m.where"),
        ("metrics: {net sales: {table: t, sql: 'SUM(a)'}}", "metrics.net sales"),
        ("tables:\n  t: {}\n  t: {}", "line 3: t is given twice"),
        ("tables:\n\tt: {}", "line 2"),
        ("- a", "top level"),
        ("tables: &loop {t: *loop}", "recursive|deeply"),
    ],
)
def test_a_faulty_overlay_stops_the_start_in_one_line(file, text, said):
    with pytest.raises(StartupError, match=f"words.yaml.*({said})") as refusal:
        load_overlay([file(text)])
    assert "\n" not in str(refusal.value)


def test_a_missing_file_stops_the_start(tmp_path):
    with pytest.raises(StartupError, match="cannot be read"):
        load_overlay([tmp_path / "none.yaml"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_are_read_as_their_author_meant_them(file, encoding):
    text = "tables:\r\n  2024:\r\n    label: Größe\r\n    semantic_filters:\r\n"
    text += "    - {column: c, op: in, value: [NO, on, 0100, 2024-01-31, 7, true]}\r\n"
    read = load_overlay([file(text, encoding)]).tables["2024"]
    assert (read.label, read.semantic_filters[0].value) == (
        "Größe",
        ["NO", "on", "0100", "2024-01-31", 7, True],
    )


def test_later_documents_win_but_lists_are_joined(file):
    first = {"tables": {"t": {"label": "A", "synonyms": ["a"]}}, "metrics": {"m": METRICS["costed"]}}
    second = {"tables": {"t": {"label": "B", "synonyms": ["b"]}}, "metrics": {"m": METRICS["margin"]}}
    merged = load_overlay([first, file(""), second])
    assert (merged.tables["t"].label, merged.tables["t"].synonyms) == ("B", ["a", "b"])
    assert merged.metrics["m"].where is None


@pytest.mark.parametrize(
    ("tables", "expected"),
    [
        ([ORDERS, LINES], set(METRICS)),
        ([ORDERS, LINES | {"denied_columns": ["COST"]}], {"revenue", "order_count"}),
        ([ORDERS | {"denied_columns": ["placed"]}, LINES], {"margin", "costed"}),
        ([ORDERS], {"order_count"}),
    ],
)
def test_a_metric_exists_only_for_users_who_have_all_that_it_rests_on(tables, expected):
    assert set(access(*tables, overlay={"metrics": METRICS}).catalogue.metrics) == expected


def test_metrics_defined_in_a_circle_do_not_exist():
    circle = {"a": {"table": "lines", "sql": "b + 1"}, "b": {"table": "lines", "sql": "a - 1"}}
    assert access(LINES, overlay={"metrics": circle}).catalogue.metrics == {}


def test_metrics_added_for_one_tenant_leave_the_overlay_as_it_was():
    raw = json.dumps({"tables": [ORDERS], "db_type": "sqlite"}).encode()
    shared = load_overlay([])
    assert read_catalogue(raw, tenant=None, overlay=shared).catalogue.metrics == {}
    own = shared.merged_with(load_overlay([{"metrics": {"order_count": METRICS["order_count"]}}]))
    metric = read_catalogue(raw, tenant=None, overlay=own).catalogue.metrics["order_count"]
    assert (metric.label, metric.date, shared.metrics) == ("Order count", "orders.placed", {})


def test_the_schema_for_editors_is_current():
    written = json.loads((SEMANTICS / "overlay.schema.json").read_text())
    assert written == Overlay.model_json_schema(), "CONTRIBUTING.md says how to write it again"


@pytest.mark.parametrize("path", sorted(SEMANTICS.glob("*.yaml")), ids=lambda path: path.name)
def test_the_shipped_overlays_load(path):
    assert load_overlay([path]).tables
