import sqlite3
from datetime import date, datetime

import pytest

from fidara_core.catalogue.overlay import load_overlay
from tests.adapters.odoo.addon import company_rules, id_sets, settings, standard, wire
from tests.support.live_app import SEMANTICS

TABLES = {each.name: each for each in standard.STANDARD}


def test_everything_is_off_until_it_is_set():
    unset = settings.read_settings(lambda _: False)
    assert unset == settings.Settings("", "", False, False, (), token_minutes=15, query_seconds=20)


@pytest.mark.parametrize(
    ("text", "on"), [("True", True), (" 1 ", True), ("False", False), ("0", False), ("no", False)]
)
def test_a_switch_is_on_only_if_it_says_so(text, on):
    assert settings.read_settings({"fidara.writes": text}.get).writes is on


@pytest.mark.parametrize(("text", "seconds"), [("5", 5), ("0", 20), ("-1", 20), ("soon", 20)])
def test_the_time_limit_cannot_be_lost(text, seconds):
    assert settings.read_settings({"fidara.query_seconds": text}.get).query_seconds == seconds


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("SELECT n FROM one UNION ALL SELECT n FROM two ORDER BY n DESC", [(2,), (1,)]),
        ("WITH own AS (SELECT n + 5 FROM one) SELECT * FROM own", [(6,)]),
        ("with recursive up AS (SELECT n FROM two UNION SELECT 3 FROM up) SELECT * FROM up", [(2,), (3,)]),
    ],
)
def test_views_join_the_querys_own_named_selects(query, rows):
    statement = wire.with_views(query, {"one": "SELECT 1 AS n", "two": "SELECT 2 AS n"})
    assert sqlite3.connect(":memory:").execute(statement).fetchall() == rows


@pytest.mark.parametrize(
    ("kind", "given", "value"),
    [
        ("monetary", "7500.10", 7500.1),
        ("many2one", "12", 12),
        ("many2one", None, False),
        ("boolean", 1, True),
        ("char", 7, "7"),
        ("date", "2031-02-03", date(2031, 2, 3)),
        ("datetime", "2031-02-03T10:00:00+01:00", datetime(2031, 2, 3, 9)),
    ],
)
def test_a_value_is_given_its_fields_type(kind, given, value):
    assert repr(wire.for_field(kind, given)) == repr(value)


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ("integer", "1.5"),
        ("integer", 2**31),
        ("float", "NaN"),
        ("float", "1e999"),
        ("float", "ten"),
        ("boolean", "false"),
        ("many2one", [(0, 0, {})]),
        ("char", "a\0b"),
        ("date", "03/02/2031"),
    ],
)
def test_a_value_that_the_orm_would_bend_is_refused(kind, given):
    with pytest.raises(ValueError):
        wire.for_field(kind, given)


@pytest.mark.parametrize("given", [True, None, "0", "-2", "2 ", [2], "٢", 2**31])
def test_only_a_plain_number_names_a_record(given):
    assert (wire.record_id(given), wire.record_id("2")) == (None, 2)


def test_sets_of_ids_hold_the_sign_bit_too():
    one, other = {"0": 0b110, "2": -(2**63)}, {"0": 0b011, "5": 1}
    assert id_sets.members(one) == [1, 2, 191]
    assert id_sets.members(id_sets.union(one, other)) == [0, 1, 2, 191, 320]
    assert id_sets.members(id_sets.difference(one, other)) == [2, 191]
    assert id_sets.difference(one, one) == {}


@pytest.mark.parametrize("table", standard.STANDARD, ids=TABLES)
def test_a_table_names_only_its_own_columns(table):
    names = [column.name for column in table.columns]
    assert len(set(names)) == len(names)
    units = {column.unit for column in table.columns if column.unit and column.unit.isidentifier()}
    assert units <= {name.removesuffix("_id") for name in names}
    used = {table.date, table.part_of, *(column.base for column in table.columns)}
    used |= {rule["column"] for rule in table.defaults} | {
        name for each in table.actions for name in each.fields
    }
    used |= {name for each in table.actions for name in each.link_rules}
    assert used <= {None, *names}
    assert all(column.unit for column in table.columns if column.type == "monetary")


def test_the_overlay_speaks_of_the_adapters_tables():
    overlay = load_overlay([SEMANTICS / "odoo.yaml"])
    assert {*overlay.tables, *(metric.table for metric in overlay.metrics.values())} <= TABLES.keys()
    assert {"net_revenue", "margin", "receivables", "stock"} <= overlay.metrics.keys()


@pytest.mark.parametrize(
    ("domain", "whole"),
    [
        ([], True),
        ([("company_id", "in", [1, 2])], True),
        (["|", ("company_id", "=", False), ("company_id", "parent_of", [1])], True),
        (["&", ("company_id", "in", [1]), "|", ("user_id", "=", 7), (1, "=", 1)], True),
        ([("product_tmpl_id", "any", [("company_id", "in", [1])])], True),
        (["&", ("company_id", "in", [1]), "|", ("user_id", "=", 7), ("user_id", "=", False)], False),
        ([("company_id", "in", [1]), ("user_id", "=", 7)], False),
        (["!", ("company_id", "in", [1])], False),
        ([(0, "=", 1)], False),
    ],
)
def test_only_rules_about_the_company_leave_a_table_whole(domain, whole):
    assert company_rules.admits_whole_company("sale.order", domain) is whole
