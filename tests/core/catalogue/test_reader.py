import json

import pytest

from fidara_core.catalogue import reader
from fidara_core.catalogue.model import ForeignKey, Option, Rule
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.data.unseen.limits import limits_of
from fidara_core.errors import BadCatalogue
from tests.support.catalogues import access, table

CUSTOMERS = table("customers", {"id": "integer", "name": "string"}, primary_key=["id"])
TO_CUSTOMER = ForeignKey(("customer_id",), "customers", ("id",))


def orders(**more):
    link = {"type": "integer", "fk": "customers.id"}
    return table("orders", {"id": "integer", "customer_id": link, "total": "decimal"}, **more)


def scope(op, column="id", **more):
    return {"record_scope": [{"column": column, "op": op} | more]}


def test_a_scope_takes_the_type_of_its_column_or_its_own():
    conditions = [
        {"column": "total", "op": "lt", "value": "10.50"},
        {"column": "since", "op": "gte", "value": "2024-01-01", "type": "date"},
        {"column": "company", "op": "in", "value": []},
        {"column": "deleted", "op": "is_null"},
    ]
    assert access(orders(record_scope=conditions, denied_columns=["total"])).tables["orders"].rules == (
        Rule("total", "lt", ("10.50",), "decimal"),
        Rule("since", "gte", ("2024-01-01",), "date"),
        Rule("company", "in"),
        Rule("deleted", "is_null"),
    )


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"record_scope": [], "row_filter": "a = 1"}, "both"),
        ({"row_filter": " "}, "blank"),
        ({"row_filter": ""}, "blank"),
        ({"row_filter": "a = ?"}, "placeholder"),
        ({"row_filter": False}, "row_filter"),
        ({"record_scope": {}}, "record_scope"),
        ({"record_scope": [None]}, "record_scope"),
        ({"record_scopes": []}, "orders.record_scopes; did you mean record_scope"),
        ({"Record_Scope": []}, "unknown key"),
        ({"denied_column": ["total"]}, "did you mean denied_columns"),
        ({"denied_columns": "total"}, "list"),
        ({"scope_via": "customer_id"}, "listed table"),
        ({"scope_via": "total"}, "scope_via"),
        ({"scope_via": ""}, "scope_via"),
        (scope("like", value="a"), "op"),
        (scope("eq"), "needs a value"),
        (scope("neq", value=None), "needs a value"),
        (scope("eq", value=[1]), "one value"),
        (scope("eq", value={"a": 1}), "value"),
        (scope("eq", value=float("nan")), "value"),
        (scope("in", value="ab"), "a list"),
        (scope("not_in", value=[1, None]), "value"),
        (scope("is_null", value=False), "no value"),
        (scope("eq", value=1, negate=True), "unknown key"),
        (scope("gt", "level", value=1), "needs a type"),
        ({"columns": [{"name": "a", "type": "money"}]}, "orders.columns.a.type"),
        ({"columns": [{"name": "a", "type": "date", "lable": "A"}]}, "did you mean label"),
        ({"columns": [{"name": "a", "type": "date"}] * 2}, "more than once"),
    ],
)
def test_a_doubtful_table_refuses_the_whole_catalogue(given, said):
    with pytest.raises(BadCatalogue, match=said):
        access(orders() | given)


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"<html>",
        b"[]",
        b"null",
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"tables": []}',
        b'{"tables": [1], "db_type": "sqlite"}',
        b'{"tables": [], "db_type": "oracle"}',
        b'{"tables": [], "db_type": "sqlite", "record_scope": []}',
        b'{"tables": [], "db_type": "sqlite", "timezone": "Mars/Base"}',
        b'{"tables": [], "db_type": "sqlite", "max_rows": 0}',
        b'{"tables": [{"name": "t", "columns": [], "row_filter": "a", "row_filter": "1"}],'
        b'"db_type": "sqlite"}',
    ],
    ids=lambda raw: repr(raw[-40:]),
)
def test_a_malformed_document_is_refused_in_one_line(raw):
    with pytest.raises(BadCatalogue) as refusal:
        read_catalogue(raw, tenant=None)
    assert "\n" not in str(refusal.value)


def test_a_table_listed_twice_cannot_shed_its_scope():
    with pytest.raises(BadCatalogue, match="more than once"):
        access(orders(row_filter="a = 1"), orders())


def test_null_keys_own_keys_and_a_byte_order_mark_change_nothing():
    plain = access(orders(row_filter="a = 1"))
    document = {
        "tables": [orders(row_filter="a = 1", record_scope=None, x_model={"a": 1})],
        "db_type": "sqlite",
    }
    read = read_catalogue(json.dumps(document | {"x_version": 2}).encode("utf-8-sig"), tenant=None)
    assert (read.catalogue, read.fingerprint) == (plain.catalogue, plain.fingerprint)


def test_under_a_tenant_every_table_states_its_scope():
    access(CUSTOMERS)
    for unstated in (CUSTOMERS, CUSTOMERS | {"record_scope": None}):
        with pytest.raises(BadCatalogue, match="states no scope"):
            access(unstated, tenant="acme")
    read = access(CUSTOMERS | {"record_scope": []}, orders(scope_via="customer_id"), tenant="acme")
    assert read.tables["orders"].via == TO_CUSTOMER


def test_scope_via_may_use_a_composite_key_of_unlisted_columns():
    key = {"columns": ["company", "number"], "table": "customers", "references": ["company", "id"]}
    read = access(CUSTOMERS, orders(foreign_keys=[key], scope_via="number"))
    assert read.tables["orders"].via == ForeignKey(("company", "number"), "customers", ("company", "id"))
    assert read.catalogue.tables["orders"].foreign_keys == (TO_CUSTOMER,)


@pytest.mark.parametrize("links", [{"a": "a"}, {"a": "b", "b": "a"}, {"a": "b", "b": "c", "c": "b"}])
def test_scope_via_cannot_lead_in_a_circle(links):
    tables = [
        table(name, {"id": "integer", "up": {"type": "integer", "fk": f"{parent}.id"}}, scope_via="up")
        for name, parent in links.items()
    ]
    with pytest.raises(BadCatalogue, match="circle"):
        access(*tables)


def test_a_key_to_a_table_that_the_user_lacks_is_dropped():
    read = access(orders(part_of="customer_id")).catalogue.tables["orders"]
    assert (read.foreign_keys, read.part_of, "customer_id" in read.columns) == ((), None, True)


def test_names_may_hold_dots():
    child = table("line", {"order": {"type": "integer", "fk": "sale.order.no."}})
    read = access(table("sale.order", {"no.": "integer"}), child)
    assert read.catalogue.tables["line"].foreign_keys == (ForeignKey(("order",), "sale.order", ("no.",)),)


def test_the_facts_of_a_column_and_of_the_database_are_carried():
    values = {"kind": "enum", "options": ["open", {"value": 2, "label": "Closed"}]}
    total = {"type": "decimal", "scale": 2, "unit": {"column": "state"}, "base": "usd", "balance": "current"}
    columns = {"state": {"type": "string", "values": values}, "total": total, "usd": "decimal"}
    read = access(table("t", columns, schema="erp"), db_type="postgresql", timezone="Asia/Tokyo", max_rows=9)
    state, total, _ = read.catalogue.tables["t"].columns.values()
    assert state.values.options == (Option("open", "open"), Option(2, "Closed"))
    assert (total.scale, total.unit_column, total.base, total.balance) == (2, "state", "usd", "current")
    assert (read.param_style, read.timezone, read.max_rows) == ("dollar", "Asia/Tokyo", 9)
    assert access(db_type="mysql").param_style == "qmark"


def test_users_who_differ_only_in_scope_share_one_catalogue_and_never_a_scope():
    for _ in range(2):
        west, east = (access(orders(**scope("eq", "region", value=side))) for side in ("west", "east"))
        assert west.catalogue is east.catalogue
        assert [read.tables["orders"].rules[0].values for read in (west, east)] == [("west",), ("east",)]
        assert "west" not in repr(west)


def test_the_access_fingerprint_follows_what_may_be_read_and_not_its_wording_or_order():
    def of(*tables, **more):
        return access(*tables, **more).fingerprint

    mine = scope("in", value=[1, 2])
    assert of(CUSTOMERS, orders(**mine)) == of(orders(label="Sale", **scope("in", value=[2, 1])), CUSTOMERS)
    differing = [
        of(orders(**mine)),
        of(orders(**mine), tenant="acme"),
        of(orders(**mine), CUSTOMERS),
        of(orders(**mine, denied_columns=["total"])),
        of(orders(**scope("in", value=[1]))),
        of(orders(row_filter="id = 1")),
        of(orders()),
    ]
    assert len(set(differing)) == len(differing)


def test_the_catalogue_fingerprint_covers_the_overlay():
    reworded = access(orders(), overlay={"tables": {"orders": {"label": "Sale"}}})
    assert reworded.catalogue.fingerprint != access(orders()).catalogue.fingerprint


def test_the_cache_is_bounded():
    def large(number):
        return access(orders(), app_prompt=f"{number}" * (reader.CACHE_BYTES // 4)).catalogue

    first = large(0)
    assert large(0) is first
    for number in range(1, 5):
        large(number)
    assert large(0) is not first


@pytest.mark.parametrize("tenant", [None, "acme"])
def test_a_table_with_no_scope_goes_with_the_scoped_parent_that_the_app_makes_it_part_of(tenant):
    link = {"type": "integer", "fk": "orders.id"}
    lines = table("lines", {"order_id": link}, part_of="order_id")
    read = access(lines, orders(part_of="customer_id"), CUSTOMERS | scope("eq", value=1), tenant=tenant)
    assert (read.tables["lines"].via.table, read.tables["orders"].via) == ("orders", TO_CUSTOMER)


def test_an_overlay_neither_sets_nor_lifts_a_scope_with_part_of(tmp_path):
    overlay, scoped = tmp_path / "overlay.yaml", CUSTOMERS | scope("eq", value=1)
    overlay.write_text("tables: {orders: {part_of: customer_id}}")
    assert access(orders(), scoped, overlay=overlay).tables["orders"].via is None
    overlay.write_text("tables: {orders: {part_of: total}}")
    assert access(orders(part_of="customer_id"), scoped, overlay=overlay).tables["orders"].via == TO_CUSTOMER
    assert access(orders(part_of="customer_id", record_scope=[]), scoped).tables["orders"].via is None


def test_a_note_is_no_scope_and_changes_no_fingerprint():
    with pytest.raises(BadCatalogue, match="states no scope"):
        access(CUSTOMERS | {"scope_whole": True}, tenant="acme")
    scoped = CUSTOMERS | scope("eq", value=1)
    assert access(scoped | {"scope_note": "yours"}).fingerprint == access(scoped).fingerprint


def test_equality_with_the_tenant_narrows_nothing_unless_the_app_says_so():
    def limits(entry):
        return len(list(limits_of(access(entry, tenant="1"), "customers", ())))

    assert limits(CUSTOMERS | scope("eq", "company", value=1)) == 0
    assert limits(CUSTOMERS | scope("eq", "company", value=2)) == 1
    assert limits(CUSTOMERS | scope("eq", "owner", value=1) | {"scope_note": "your customers"}) == 1
