"""Keys, links, names and secrets, in the shapes that different frameworks give them."""

import json

from fidara_tools.openapi.corrections import Corrections
from fidara_tools.openapi.inference import infer
from tests.support.rest import RestApi, array, document, get, record


def tables(paths, **schemas):
    return infer(json.dumps(document(paths, schemas=schemas)).encode(), "/me", Corrections()).tables


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def links(table):
    return {link.columns[0]: link.table for link in table.links}


def test_a_key_is_found_by_the_path_to_one_record_and_linked_by_its_own_name():
    found = tables(
        {
            "/pools": get(array(record(name="string", slots="integer"))),
            "/pools/{pool_name}": get(record(name="string")),
            "/jobs": get(array(record(gid="string", pool_name="string", pool_id="string"))),
        }
    )
    assert (found["pools"].key, found["jobs"].key) == ("name", "gid")
    assert links(found["jobs"]) == {"pool_name": "pools"}


def test_a_table_is_named_by_its_path_and_a_brief_record_links_to_it():
    ports = record(id="integer", host=ref("BriefDevice"), device_id="integer", device_type="string")
    found = tables(
        {"/devices": get(array(ref("DeviceWithContext"))), "/ports": get(array(ports))},
        DeviceWithContext=record(id="integer", name="string"),
        BriefDevice=record(id="integer", name="string"),
    )
    assert links(found["ports"]) == {"host_id": "devices"}


def test_a_variety_of_a_kind_does_not_link_to_that_kind():
    plain, numbered = get(array(record(id="integer"))), get(array(record(id="integer", group_id="integer")))
    found = tables({"/groups": plain, "/users": plain, "/routing-groups": numbered, "/user-groups": numbered})
    assert (links(found["routing_groups"]), links(found["user_groups"])) == ({}, {"group_id": "groups"})


def test_secrets_are_left_out():
    hidden = dict.fromkeys(["key", "auth_psk", "secretData", "apiKey", "preshared_key"], "string")
    token = record(id="integer", input_tokens="integer", recovery_codes=array("string"), **hidden)
    found = tables(
        {"/tokens": get(array(token)), "/projects": get(array(record(id="integer", key="string")))}
    )
    assert {name: list(table.columns) for name, table in found.items()} == {
        "tokens": ["id", "input_tokens"],
        "projects": ["id", "key"],
    }


async def test_a_list_inside_attributes_is_a_table():
    reply = array(record(id="string", attributes=record(splits=array(record(amount="string")))))
    rows = [{"id": "1", "attributes": {"splits": [{"amount": "9.50"}, {"amount": "450.00"}]}}]
    async with RestApi(
        document({"/payments": get(reply)}), {"/payments": lambda _: rows}
    ).connect() as connection:
        result = await connection.run({"from": "payment_splits"})
    assert sum(row[0] for row in result.rows) == 459.5
