import asyncio
import subprocess
import sys

import pytest
from aiohttp import web

from fidara_core.api.turn import Prompt
from fidara_core.errors import BadReply, ModelError
from tests.support.endpoint import GOOD, PROMPT, Sum, completion, format_of, refusal


async def test_a_call_is_metered_and_carries_the_settings(endpoint):
    model, seen = await endpoint(
        lambda _: completion(), api_key="k", extra_body={"top_k": 1, "max_tokens": 99}
    )
    assert (await model.ask(PROMPT, Sum)).answer == 42
    await model.ask(PROMPT, Sum, fast=True)
    assert (model.calls, model.prompt_tokens, model.completion_tokens) == (2, 14, 6)
    assert [body["model"] for body in seen] == ["big", "small"]
    assert (seen[0]["top_k"], seen[0]["max_tokens"], seen[0]["temperature"]) == (1, 99, 0)
    assert seen[0]["headers"]["Authorization"] == "Bearer k"
    properties = seen[0]["response_format"]["json_schema"]["schema"]["properties"]
    assert properties == {"answer": {"type": "integer"}, "title": {"type": "string"}}


@pytest.mark.parametrize(
    ("accepted", "tried"),
    [
        ("json_object", ["json_schema", "json_object", "json_object"]),
        (None, ["json_schema", "json_object", None, None]),
    ],
)
async def test_a_refused_format_is_stepped_down_once(endpoint, accepted, tried):
    model, seen = await endpoint(
        lambda b: completion() if format_of(b) == accepted else refusal("Unavailable")
    )
    assert [(await model.ask(PROMPT, Sum)).answer for _ in range(2)] == [42, 42]
    assert [format_of(body) for body in seen] == tried
    assert model.calls == 2


async def test_a_request_refused_for_another_reason_teaches_nothing(endpoint):
    model, seen = await endpoint(lambda _: refusal("No.") if len(seen) <= 3 else completion())
    with pytest.raises(ModelError, match="HTTP 400"):
        await model.ask(PROMPT, Sum)
    await model.ask(PROMPT, Sum)
    assert format_of(seen[-1]) == "json_schema"


async def test_a_refused_temperature_and_length_field_are_given_up(endpoint):
    def respond(body):
        if "max_tokens" in body:
            return refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return refusal("Unsupported value: 'temperature'") if "temperature" in body else completion()

    model, seen = await endpoint(respond)
    await model.ask(PROMPT, Sum)
    await model.ask(PROMPT, Sum)
    assert len(seen) == 4
    assert (seen[-1]["max_completion_tokens"], format_of(seen[-1])) == (4096, "json_schema")


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{GOOD}\n```",
        f'<think>Perhaps {{"answer": 1}}, or {{"ans</think>\n{GOOD}',
        f'Perhaps {{"answer": 1}}</think>```\n{GOOD}\n```',
        f"Here it is {{as asked}}: {GOOD} Anything else?",
        '{"answer": 42, "title": "</think>"}',
        [{"type": "thinking", "thinking": []}, {"type": "text", "text": GOOD}],
    ],
)
async def test_a_wrapped_reply_is_read(endpoint, content):
    model, _ = await endpoint(lambda _: completion(content))
    assert (await model.ask(PROMPT, Sum)).answer == 42


@pytest.mark.parametrize(
    ("content", "finish", "words"),
    [
        ("I like turtles", "stop", "no JSON"),
        (None, "stop", "no JSON"),
        (f"<think>{GOOD}", "stop", "no JSON"),
        (f'{{"draft": {GOOD}, oops', "stop", "not valid JSON"),
        ('{"answer": "many"}', "stop", "answer: Input should be a valid integer"),
        (GOOD, "length", "cut off"),
    ],
)
async def test_rubbish_is_a_bad_reply_that_says_why(endpoint, content, finish, words):
    model, _ = await endpoint(lambda _: completion(content, finish))
    with pytest.raises(BadReply, match=words):
        await model.ask(PROMPT, Sum)


async def test_a_model_cut_off_while_thinking_gets_more_room(endpoint):
    model, seen = await endpoint(
        lambda b: completion() if b["max_tokens"] > 5000 else completion("", "length")
    )
    assert (await model.ask(PROMPT, Sum)).answer == 42
    assert [body["max_tokens"] for body in seen] == [4096, 16384]


@pytest.mark.parametrize(
    ("respond", "words"),
    [
        (lambda _: completion(None, refusal="I cannot help."), "declined"),
        (lambda _: completion("", "content_filter"), "content filter"),
        (lambda _: refusal("Incorrect key sk-secret", 401), "FIDARA_LLM_API_KEY"),
        (lambda _: refusal("No such model", 404), "FIDARA_LLM_MODEL"),
        (lambda _: refusal("The request exceeds the available context size"), "FIDARA_LLM_CONTEXT_TOKENS"),
        (lambda _: web.Response(text="<html>"), "no chat completion"),
        (lambda _: web.json_response({"choices": []}), "no chat completion"),
    ],
)
async def test_a_failure_that_no_retry_mends_is_one_clear_error(endpoint, caplog, respond, words):
    model, seen = await endpoint(respond)
    with pytest.raises(ModelError, match=words) as caught:
        await model.ask(PROMPT, Sum)
    assert not isinstance(caught.value, BadReply)
    assert len(seen) == 1
    assert "sk-secret" not in f"{caught.value}{caplog.text}"


async def test_a_rate_limit_is_waited_out(endpoint):
    times = []

    def respond(_):
        times.append(asyncio.get_running_loop().time())
        return completion() if len(times) > 1 else refusal("Slow down", 429, {"Retry-After": "1"})

    model, _ = await endpoint(respond)
    assert (await model.ask(PROMPT, Sum)).answer == 42
    assert times[1] - times[0] >= 0.95


async def test_a_model_that_never_answers_times_out(endpoint):
    model, _ = await endpoint(lambda _: asyncio.Event().wait(), timeout=0.3)
    with pytest.raises(ModelError, match=r"within 0\.3 seconds"):
        await model.ask(PROMPT, Sum)


async def test_calls_at_once_are_limited(endpoint):
    running, most = 0, 0

    async def respond(_):
        nonlocal running, most
        running += 1
        most = max(most, running)
        await asyncio.sleep(0.02)
        running -= 1
        return completion()

    model, seen = await endpoint(respond, concurrency=1)
    await asyncio.gather(*(model.ask(PROMPT, Sum) for _ in range(4)))
    assert (most, len(seen)) == (1, 4)


async def test_a_prompt_over_the_limit_is_never_sent(endpoint):
    model, seen = await endpoint(lambda _: completion(), context_tokens=100)
    with pytest.raises(ModelError, match="FIDARA_LLM_CONTEXT_TOKENS is 100"):
        await model.ask(Prompt("test", "JSON", ["word " * 200]), Sum)
    assert (seen, model.calls) == ([], 0)


async def test_long_parts_stand_alone_and_roles_alternate(endpoint):
    model, seen = await endpoint(lambda _: completion())
    await model.ask(Prompt("test", "Be brief.", ["x" * 700, "today", "", "question"]), Sum)
    system, *rest = seen[0]["messages"]
    assert "JSON" in system["content"]
    assert [message["role"] for message in rest] == ["user", "assistant", "user"]
    assert (rest[0]["content"], rest[2]["content"]) == ("x" * 700, "today\n\nquestion")


@pytest.mark.parametrize(("key", "sent"), [(None, None), ("ours", "Bearer ours")])
async def test_nothing_is_taken_from_another_programs_variables(endpoint, monkeypatch, key, sent):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nauthorization: Bearer ambient")
    model, seen = await endpoint(lambda _: completion(), api_key=key)
    await model.ask(PROMPT, Sum)
    assert seen[0]["headers"].get("Authorization") == sent
    assert not [value for value in seen[0]["headers"].values() if "ambient" in value]


def test_the_library_loads_only_when_called():
    code = "import sys, fidara_core.llm as m; m.ModelClient('m'); sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("half", ["\ud83d", "\\ud83d"], ids=["in the completion", "in its content"])
async def test_half_a_surrogate_pair_is_replaced(endpoint, half):
    model, _ = await endpoint(lambda _: completion(f'{{"answer": 42, "title": "cut {half}"}}'))
    assert (await model.ask(PROMPT, Sum)).title == "cut \ufffd"
