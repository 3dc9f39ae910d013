"""The OpenAPI document says what the API does. The screen's types are generated from it."""

import pytest


@pytest.fixture
async def document(api):
    return await api.ok("west", "GET /openapi.json")


def schema_of(document, holder):
    [content] = holder["content"].values()
    return document["components"]["schemas"][content["schema"]["$ref"].rpartition("/")[2]]


async def test_a_reply_has_exactly_the_fields_that_are_required(api, document):
    answer = await api.ask("west", "revenue by region")
    schema = schema_of(document, document["paths"]["/chat"]["post"]["responses"]["200"])
    assert set(schema["required"]) == answer.keys()
    assert schema["properties"]["message_id"]["type"] == "string"
    assert set(document["components"]["schemas"]["ResultColumn"]["required"]) == answer["columns"][0].keys()


async def test_a_body_is_required_only_where_one_of_its_fields_is(document):
    paths = document["paths"]
    favorite = paths["/favorites"]["post"]["requestBody"]
    assert (favorite["required"], schema_of(document, favorite)["required"]) == (True, ["message_id"])
    assert paths["/messages/{id}/rerun"]["post"]["requestBody"]["required"] is False


async def test_the_streams_events_are_described(document):
    stream = document["paths"]["/chat/stream"]["post"]["responses"]["200"]["content"]["text/event-stream"]
    events = [each["properties"]["event"]["const"] for each in stream["schema"]["oneOf"]]
    assert events == ["step", "page", "answer"]
