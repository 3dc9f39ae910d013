"""Each provider's quirks, against a stand-in that answers as it does."""

import json
from pathlib import Path

import pytest
from aiohttp import web
from pydantic import BaseModel

from fidara_core import BadReply, ModelError, Prompt, StartupError
from fidara_core.llm import client
from fidara_core.llm.providers import find_endpoint, quirks
from tests.support.endpoint import GOOD, PROMPT, Sum, completion, format_of, refusal

TABLES = "table orders: id integer, customer_id integer, total decimal\n" * 150
PLANNING = Prompt("builder", "Write a plan as JSON. " * 100, [TABLES, "How many orders?"])
AT_ONCE = {"retry-after-ms": "1"}


class Other(BaseModel):
    answer: int


def error(status, message, **fields):
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=AT_ONCE)


def counted(usage, **fields):
    return web.json_response({"choices": [{"message": {"content": GOOD}}], "usage": usage, **fields})


def bound_of(body):
    return body.get("max_tokens") or body.get("max_completion_tokens")


@pytest.mark.parametrize(
    "cut",
    [
        lambda: completion('{"ans', "length"),
        lambda: error(
            400, "Could not finish the message because max_tokens or model output limit was reached."
        ),
        lambda: error(
            400,
            "Failed to generate JSON.",
            code="json_validate_failed",
            failed_generation="max completion tokens reached before generating a valid document",
        ),
    ],
    ids=["gemini", "openai", "groq"],
)
async def test_a_reply_cut_by_hidden_thinking_gets_the_larger_bound(endpoint, cut):
    model, seen = await endpoint(lambda body: completion() if bound_of(body) > 5000 else cut())
    assert [(await model.ask(PROMPT, Sum)).answer for _ in range(2)] == [42, 42]
    assert [(body["max_tokens"], format_of(body)) for body in seen] == [
        (bound, "json_schema") for bound in (4096, 16384, 16384)
    ]


@pytest.mark.parametrize(
    "text", ['{"title": "' + "again " * 3000, '{"answer":' + " " * 9000], ids=["words", "spaces"]
)
async def test_a_reply_that_runs_on_gets_no_more_room_but_is_counted(endpoint, text):
    model, seen = await endpoint(lambda _: completion(text, "length"))
    with pytest.raises(BadReply, match="shorter"):
        await model.ask(PROMPT, Sum)
    assert (len(seen), model.prompt_tokens) == (1, 7)


@pytest.mark.parametrize(
    "words", ["Bad request", "Invalid schema for response_format 'x': 'temperature' is not supported"]
)
async def test_one_refusal_leaves_other_schemas_on(endpoint, words):
    model, seen = await endpoint(lambda _: refusal(words) if len(seen) == 1 else completion())
    for shape in (Sum, Other, Sum):
        await model.ask(PROMPT, shape)
    assert [format_of(body) for body in seen] == ["json_schema", "json_object", "json_schema", "json_object"]
    assert all(body["temperature"] == 0 for body in seen)


@pytest.mark.parametrize("name", ["big", "gpt-6"])
async def test_what_an_unexplained_refusal_turned_off_comes_back(endpoint, monkeypatch, name):
    monkeypatch.setattr(client, "SCHEMA_REST_SECONDS", 0)
    model, seen = await endpoint(lambda _: refusal("No") if len(seen) == 1 else completion(), name)
    for _ in range(2):
        await model.ask(PROMPT, Sum)
    assert seen[2] == seen[0] != seen[1]


@pytest.mark.parametrize(
    "words",
    [
        "This response_format type is unavailable now",
        "'response_format' of type 'json_schema' is not supported with this model.",
        "This model does not support response format `json_schema`.",
    ],
)
async def test_a_format_that_the_endpoint_lacks_is_given_up_for_every_schema(endpoint, words):
    model, seen = await endpoint(lambda b: refusal(words) if format_of(b) == "json_schema" else completion())
    for shape in (Sum, Other):
        await model.ask(PROMPT, shape)
    assert [format_of(body) for body in seen] == ["json_schema", "json_object", "json_object"]


async def test_a_server_without_json_object_keeps_its_other_schemas(endpoint):
    refusals = ["Invalid JSON schema", "'response_format.type' must be 'json_schema' or 'text'"]
    model, seen = await endpoint(lambda _: refusal(refusals.pop(0)) if refusals else completion())
    for shape in (Sum, Other):
        await model.ask(PROMPT, shape)
    assert [format_of(body) for body in seen] == ["json_schema", "json_object", None, "json_schema"]


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"code": 502, "message": "Provider returned error"}},
        {"error": {"code": 429, "message": "Rate limited upstream"}},
        {"choices": [{"message": {"content": '{"answer": 1}'}, "error": {"code": "server_error"}}]},
        {"choices": [{"message": {"content": '{"answer": 1}'}, "finish_reason": "error"}]},
    ],
)
async def test_an_error_inside_a_200_is_tried_again(endpoint, body):
    model, seen = await endpoint(
        lambda _: completion() if seen[1:] else web.json_response(body, headers=AT_ONCE)
    )
    assert (await model.ask(PROMPT, Sum)).answer == 42
    assert [format_of(each) for each in seen] == ["json_schema"] * 2


@pytest.mark.parametrize(
    ("status", "message", "code", "words", "tries"),
    [
        (400, "API key not valid. Please pass a valid API key.", 400, "did not accept the key", 1),
        (402, "Insufficient credits", 402, "out of credit", 1),
        (200, "Insufficient credits", 402, "out of credit", 1),
        (429, "You exceeded your current quota", "insufficient_quota", "out of credit", 1),
        (400, "Your credit balance is too low to access the API.", None, "out of credit", 1),
        (400, "The response was filtered", "content_filter", "content filter", 1),
        (403, "This model requires moderation and your input was flagged", 403, "content filter", 1),
        (403, "Not for your region", 403, "did not allow", 1),
        (400, "x/y is not a valid model ID", 400, "FIDARA_LLM_MODEL", 1),
        (429, "You exceeded your current quota, check your billing", 429, "rate limit", 3),
        (200, "Provider returned error", 502, r"down or overloaded \(HTTP 502", 3),
    ],
)
async def test_each_failure_is_named(endpoint, caplog, status, message, code, words, tries):
    model, seen = await endpoint(lambda _: error(status, f"{message} sk-secret", code=code))
    with pytest.raises(ModelError, match=words) as caught:
        await model.ask(PROMPT, Sum)
    assert len(seen) == tries
    assert "sk-secret" not in f"{caught.value}{caught.value.__context__}{caplog.text}"


@pytest.mark.parametrize(
    ("given", "called", "headers"),
    [
        (
            "/openai/deployments/d/chat/completions?api-version=2025-01-01-preview",
            "/openai/deployments/d/chat/completions?api-version=2025-01-01-preview",
            ("k", None),
        ),
        (
            "/openai/deployments/d",
            "/openai/deployments/d/chat/completions?api-version=2024-10-21",
            ("k", None),
        ),
        ("/", "/openai/v1/chat/completions", (None, "Bearer k")),
        ("/openai/v1/", "/openai/v1/chat/completions", (None, "Bearer k")),
    ],
)
async def test_azures_addresses_are_taken_as_pasted(endpoint, given, called, headers):
    model, seen = await endpoint(lambda _: completion(), path=given, provider="azure", api_key="k")
    await model.ask(PROMPT, Sum)
    assert seen[0]["path"] == called
    assert (seen[0]["headers"].get("api-key"), seen[0]["headers"].get("Authorization")) == headers


async def test_azures_key_follows_no_redirect(endpoint):
    moved = {"status": 307, "headers": {"Location": "/elsewhere"}}
    model, seen = await endpoint(lambda _: web.Response(**moved), path="/openai/deployments/d", api_key="k")
    with pytest.raises(ModelError, match="HTTP 307"):
        await model.ask(PROMPT, Sum)
    assert len(seen) == 1


def groq(prompt_tokens, needs=0):
    def respond(body):
        if (asked := prompt_tokens + bound_of(body)) > 8000:
            words = (
                f"Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested {asked}"
            )
            return error(413, words, code="rate_limit_exceeded")
        return completion() if bound_of(body) >= needs else completion("", "length")

    return respond


@pytest.mark.parametrize(
    ("prompt_tokens", "needs", "bounds"),
    [(5000, 0, [1024]), (7500, 0, [1024, 500]), (5000, 2000, [1024, 4096, 3000])],
)
async def test_the_bound_fits_groqs_allowance(endpoint, prompt_tokens, needs, bounds):
    model, seen = await endpoint(groq(prompt_tokens, needs), provider="groq")
    assert (await model.ask(PROMPT, Sum)).answer == 42
    assert [bound_of(body) for body in seen] == bounds


@pytest.mark.parametrize(
    ("respond", "words"), [(groq(9000), "allows in a minute"), (groq(5000, 4000), "cut off")]
)
async def test_what_cannot_fit_groqs_allowance_ends(endpoint, respond, words):
    model, _ = await endpoint(respond, provider="groq")
    with pytest.raises(ModelError, match=words):
        await model.ask(PROMPT, Sum)


@pytest.mark.parametrize(
    ("name", "temperature"),
    [
        ("gemini-3-flash", None),
        ("google/gemini-3.1-pro", None),
        ("gemini-flash-latest", None),
        ("gemini-2.5-pro", 0),
    ],
)
async def test_gemini_3_keeps_its_own_temperature(endpoint, name, temperature):
    model, seen = await endpoint(lambda _: completion(), name)
    await model.ask(PROMPT, Sum)
    assert seen[0].get("temperature") == temperature


async def test_the_operators_bound_goes_under_the_name_that_the_model_takes(endpoint):
    def respond(body):
        return refusal("Unsupported parameter: 'max_tokens'") if "max_tokens" in body else completion()

    model, seen = await endpoint(respond, extra_body={"max_tokens": 1000})
    await model.ask(PROMPT, Sum)
    assert (seen[-1]["max_completion_tokens"], format_of(seen[-1])) == (1000, "json_schema")


async def test_the_operators_bound_is_kept_and_named_when_thinking_spends_it(endpoint):
    model, seen = await endpoint(lambda _: completion("", "length"), extra_body={"max_tokens": 1000})
    with pytest.raises(ModelError, match=r"its 1000 tokens.*FIDARA_LLM_EXTRA_BODY"):
        await model.ask(PROMPT, Sum)
    assert len(seen) == 1


async def test_a_refused_field_of_the_operators_is_named(endpoint):
    model, _ = await endpoint(lambda _: refusal("Unknown parameter: 'top_k'."), extra_body={"top_k": 1})
    with pytest.raises(ModelError, match="refuses the field top_k"):
        await model.ask(PROMPT, Sum)


def ollama(context, **fields):
    """Keeps the system message, and the latest others that fit."""

    def respond(body):
        system, *rest = (len(message["content"]) // 4 for message in body["messages"])
        while system + sum(rest) > context:
            rest.pop(0)
        return counted({"prompt_tokens": system + sum(rest)}, **fields)

    return respond


async def test_ollama_dropping_the_tables_is_noticed(endpoint):
    model, _ = await endpoint(ollama(2048, system_fingerprint="fp_ollama"))
    with pytest.raises(ModelError, match=r"read only 555 tokens.*OLLAMA_CONTEXT_LENGTH=16096"):
        await model.ask(PLANNING, Sum)
    model, _ = await endpoint(ollama(16_384, system_fingerprint="fp_ollama"))
    assert (await model.ask(PLANNING, Sum)).answer == 42


async def test_another_servers_low_count_is_logged_once(endpoint, caplog):
    model, _ = await endpoint(ollama(2048))
    assert [(await model.ask(PLANNING, Sum)).answer for _ in range(2)] == [42, 42]
    assert caplog.text.count("counted only 555 tokens") == 1


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("gpt-5.6-luna", [0, 1]),
        ("openai/gpt-6", [0, 1]),
        ("gpt-5.5", []),
        ("gpt-4o", []),
        ("gpt-35-turbo", []),
    ],
)
async def test_current_openai_models_cache_the_instructions_and_tables_only(endpoint, name, marked):
    model, seen = await endpoint(lambda _: completion(), name, provider="openai")
    await model.ask(PLANNING, Sum)
    contents = [message["content"] for message in seen[0]["messages"]]
    assert [
        n for n, content in enumerate(contents) if "prompt_cache_breakpoint" in json.dumps(content)
    ] == marked
    assert seen[0].get("prompt_cache_options") == ({"mode": "explicit"} if marked else None)
    if marked:
        assert contents[1] == [
            {"type": "text", "text": TABLES, "prompt_cache_breakpoint": {"mode": "explicit"}}
        ]


async def test_an_older_azure_deployment_loses_only_what_it_refuses(endpoint):
    def respond(body):
        unknown = [name for name in ("prompt_cache_options", "store") if name in body]
        return refusal(f"Unrecognized request argument supplied: {unknown[0]}") if unknown else completion()

    model, seen = await endpoint(respond, provider="azure")
    for shape in (Sum, Other):
        await model.ask(PLANNING, shape)
    assert [format_of(body) for body in seen] == ["json_schema"] * 4


@pytest.mark.parametrize("provider", [None, *quirks()["providers"]])
async def test_store_false_goes_only_where_it_is_understood(endpoint, provider):
    model, seen = await endpoint(lambda _: counted({}), provider=provider)
    await model.ask(PROMPT, Sum)
    assert seen[0].get("store") == (False if provider in ("openai", "azure") else None)


@pytest.mark.parametrize(
    ("usage", "cached", "written"),
    [
        ({"prompt_tokens_details": {"cached_tokens": 60}}, 60, 5),
        ({"prompt_cache_hit_tokens": 64}, 64, 5),
        ({"prompt_tokens_details": None, "total_tokens": 405}, 0, 305),
    ],
    ids=["openai", "deepseek", "gemini's thinking"],
)
async def test_usage_is_read_in_each_form(endpoint, usage, cached, written):
    model, _ = await endpoint(lambda _: counted({"prompt_tokens": 100, "completion_tokens": 5, **usage}))
    await model.ask(PROMPT, Sum)
    assert (model.prompt_tokens, model.cached_tokens, model.completion_tokens) == (100, cached, written)


def test_each_address_is_in_the_docs_and_names_its_provider():
    docs = (Path(__file__).parents[3] / "docs/models.md").read_text()
    for name, known in quirks()["providers"].items():
        address = known.get("address", "https://<resource>.openai.azure.com/openai/v1")
        assert f"| `{name}` | `{address}` |" in docs
        assert find_endpoint(address).provider == (name if "host" in known else None)
    assert find_endpoint("https://api.openai.com.example/v1").provider is None


@pytest.mark.parametrize(
    ("provider", "key", "words"),
    [
        (None, "gsk_secret", "FIDARA_LLM_PROVIDER=groq"),
        ("grok", None, "must be one of"),
        ("azure", None, "BASE_URL"),
    ],
)
def test_what_would_send_a_key_to_the_wrong_provider_stops_the_start(provider, key, words):
    with pytest.raises(StartupError, match=words) as caught:
        find_endpoint(None, provider, key)
    assert "secret" not in str(caught.value)
