"""What is read from a document, in each of its forms, and how corrections change it."""

import json
from datetime import datetime
from pathlib import Path

import pytest
import yaml

from fidara_core.catalogue.reader import read_catalogue
from fidara_core.errors import StartupError
from fidara_tools.openapi.catalogue import catalogue_of
from fidara_tools.openapi.cells import cell_of
from fidara_tools.openapi.corrections import Corrections, read_corrections
from fidara_tools.openapi.inference import infer
from fidara_tools.openapi.model import ApiColumn
from fidara_web.cli import main
from tests.support.rest import array, document, get, record

SHOP = """
openapi: 3.1.0
info: {title: Shop}
x-paged: &paged
  parameters: [{$ref: "#/components/parameters/Page"}]
paths:
  /v1/customers:
    get:
      <<: *paged
      responses:
        200: {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Customer"}}}}}
  /v1/customers/{customerId}/orders:
    get: &orders
      responses:
        200:
          content:
            application/vnd.api+json:
              schema:
                properties: {total: {type: integer}, found: {items: {$ref: "#/components/schemas/OrderRead"}}}
  /v1/orders: {get: *orders}
  /v1/orders/overdue: {get: *orders}
  /v1/me/orders: {get: *orders}
  /v1/regions/{region}/orders: {get: *orders}
  /v1/orders/{id}:
    {get: {responses: {200: {content: {application/json: {schema: {$ref: "#/components/schemas/OrderRead"}}}}}}}
  /v1/search: {parameters: [{name: q, in: query, required: true}], get: *orders}
  /v1/loop: {get: {responses: {200: {$ref: "#/components/responses/Loop"}}}}
components:
  parameters: {Page: {name: page, in: query, schema: {type: integer}}}
  responses: {Loop: {$ref: "#/components/responses/Loop"}}
  schemas:
    Stamped: {properties: {id: {type: integer}, createdAt: {type: string, format: date-time}}}
    Customer:
      allOf:
        - $ref: "#/components/schemas/Stamped"
        - properties:
            name: {type: [string, "null"], description: Größe}
            country: {type: string, enum: [NO, SE]}
            apiToken: {type: string}
            referrer: {$ref: "#/components/schemas/Customer"}
            address: {properties: {city: {type: string}}}
    OrderRead:
      properties:
        id: {type: integer}
        buyer: {anyOf: [{$ref: "#/components/schemas/Customer"}, {type: "null"}]}
        total: {type: number, multipleOf: 0.01}
        lines: {type: array, items: {properties: {quantity: {type: integer}}}}
"""


def inferred(raw=None, **corrections):
    return infer(raw or SHOP.encode(), "/v1/me", Corrections.model_validate(corrections))


def test_lists_become_tables_and_the_rest_is_skipped_with_a_reason():
    api = inferred()
    assert {name: table.path for name, table in api.tables.items()} == {
        "customers": "/v1/customers",
        "orders": "/v1/orders",
        "orders_overdue": "/v1/orders/overdue",
        "my_orders": "/v1/me/orders",
        "customer_orders": "/v1/customers/{customerId}/orders",
        "order_lines": "/v1/orders",
    }
    assert api.skipped == {
        "/v1/orders/{id}": "it gives one record, not a list",
        "/v1/search": "it needs a value for q",
        "/v1/loop": "its references lead round in a circle",
        "/v1/regions/{region}/orders": "no table supplies {region}",
    }


def test_columns_have_types_enums_and_links():
    tables = read_catalogue(json.dumps(catalogue_of(inferred())).encode(), tenant=None).catalogue.tables
    customers, orders = tables["customers"], tables["orders"]
    assert {name: column.type for name, column in customers.columns.items()} == {
        "id": "integer",
        "created_at": "datetime",
        "name": "string",
        "country": "string",
        "referrer_id": "integer",
        "referrer_name": "string",
        "address_city": "string",
    }
    assert [option.value for option in customers.columns["country"].values.options] == ["NO", "SE"]
    assert (orders.columns["total"].type, orders.columns["total"].scale) == ("decimal", 2)
    assert [(key.columns, key.table) for key in orders.foreign_keys] == [(("buyer_id",), "customers")]
    assert tables["customer_orders"].primary_key == ("customer_id", "id")
    assert tables["order_lines"].part_of.table == "orders"


def test_swagger_2_is_read_too():
    listing = {
        "parameters": [{"name": "state", "in": "query", "type": "string", "enum": ["open", "closed", "all"]}],
        "responses": {"200": {"schema": {"type": "array", "items": {"$ref": "#/definitions/Task"}}}},
    }
    task = {"properties": {"id": {"type": "integer"}, "state": {"type": "string"}}}
    swagger = {"swagger": "2.0", "paths": {"/todo": {"get": listing}}, "definitions": {"Task": task}}
    tasks = inferred(json.dumps(swagger).encode()).tables["tasks"]
    assert (tasks.fixed, [default.value for default in tasks.defaults]) == ({"state": "all"}, ["open"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("as_json", [False, True])
def test_a_file_as_people_save_it_gives_the_same(encoding, as_json):
    text = json.dumps(yaml.safe_load(SHOP.replace("[NO,", '["NO",')), indent="\t") if as_json else SHOP
    assert inferred(text.replace("\n", "\r\n").encode(encoding)) == inferred()


@pytest.mark.parametrize(
    "raw", [b" ", b"<html>", b"[1]", b"a: [", b"\xff\x00\x01", b"[" * 5000, b"openapi: 3"]
)
def test_what_is_no_document_gets_one_message(raw):
    with pytest.raises(StartupError, match="OpenAPI document"):
        inferred(raw)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/products", "products"),
        ("/p", "products"),
        ("/favorites", "favorites"),
        ("/sold-products", "sold_products"),
    ],
)
def test_a_part_of_a_kind_does_not_take_its_name(path, name):
    paths = {path: get(array({"$ref": "#/components/schemas/ProductSummary"}))}
    raw = json.dumps(document(paths, schemas={"ProductSummary": record(id="integer")}))
    assert list(inferred(raw.encode()).tables) == [name]


@pytest.mark.parametrize(
    ("parameter", "notes"),
    [
        ({"order": {"enum": ["asc", "desc"], "default": "asc"}}, []),
        ({"format": {"type": "string", "default": "json"}}, []),
        ({"status": {"type": "string", "default": "all"}}, []),
        ({"type": {"enum": ["system", "all"], "default": "system"}}, []),
        (
            {"order_status": {"type": "string", "default": "new"}},
            ["only what the app lists for order status new"],
        ),
    ],
)
def test_only_a_default_that_hides_rows_is_shown_and_children_show_it_too(parameter, notes):
    books = array(record(id="integer", order="integer", format="string", status="string", type="string"))
    paths = {"/books": get(books, **parameter), "/books/{id}/notes": get(array(record(text="string")))}
    tables = inferred(json.dumps(document(paths)).encode()).tables
    assert [[default.note for default in table.defaults] for table in tables.values()] == [notes, notes]


def test_corrections_beat_inference():
    regional = {
        "name": "local_orders",
        "parent": {"path": "/v1/customers", "arguments": {"region": "country"}},
        "filters": {"least": "total >="},
        "columns": {"buyer_name": False},
        "links": {"buyer_id": False},
    }
    paths = {"/v1/regions/{region}/orders": regional, "/v1/search": {"send": {"q": "*"}}}
    api = inferred(paths=paths, skip=["/v1/me/*"], token={"name": "X-Key"})
    table = api.tables["local_orders"]
    assert table.parent.arguments == {"region": "country"}
    assert [(each.parameter, each.op) for each in table.filters] == [("least", "gte")]
    assert "buyer_name" not in table.columns
    assert [link.columns for link in table.links] == [("customer_id",)]
    assert "/v1/me/orders" in api.skipped and "/v1/search" not in api.skipped
    assert (api.credential.name, api.credential.prefix) == ("X-Key", "")


@pytest.mark.parametrize(
    ("path", "correction", "message"),
    [
        ("/orders", {}, "no such path"),
        ("/v1/orders", {"key": "code"}, "no column code"),
        ("/v1/orders", {"items": "total"}, "no list at total"),
        ("/v1/orders", {"links": {"buyer_id": "people"}}, "cannot link to people"),
        ("/v1/orders", {"columns": {"id": False}}, "cannot be dropped"),
    ],
)
def test_a_mistaken_correction_stops_the_start(path, correction, message):
    with pytest.raises(StartupError, match=message):
        inferred(paths={path: correction})


@pytest.mark.parametrize(
    ("value", "utc"),
    [
        ("2025-03-01T00:30:00+02:00", datetime(2025, 2, 28, 22, 30)),
        ("2025-03-01 00:30:00", datetime(2025, 2, 28, 15, 30)),
        (1740789000, datetime(2025, 3, 1, 0, 30)),
        ("0001-01-01T00:00:00Z", None),
    ],
)
def test_times_are_instants(value, utc):
    assert cell_of(value, ApiColumn("datetime", ()), "Asia/Tokyo") == utc


def test_the_command_prints_what_was_inferred_and_skipped(tmp_path, monkeypatch, capsys):
    (tmp_path / "shop.yaml").write_text(SHOP, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIDARA_OPENAPI_URL", "shop.yaml")
    assert (main(["openapi"]), main(["openapi", "customers"]), main(["openapi", "people"])) == (0, 0, 1)
    printed = capsys.readouterr().out
    assert "  child of  customers, {customerId} = id\n" in printed
    assert "Skipped, since it needs a value for q:\n  /v1/search\n" in printed
    assert "    country: string NO|SE\n" in printed


def test_the_documented_corrections_are_valid(tmp_path):
    guide = (Path(__file__).parents[3] / "docs" / "openapi.md").read_text(encoding="utf-8")
    (tmp_path / "corrections.yaml").write_text(guide.split("```yaml")[1].split("```")[0])
    assert read_corrections(tmp_path / "corrections.yaml").paths["/projects/{code}/tasks"].name == "tasks"
