"""Logs, spans and the audit trail."""

import json
import logging

from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from fidara_core.store import chats
from fidara_core.testing import Harness, sample_app
from fidara_core.testing.serving import serving
from fidara_web.logs import LogFormat
from fidara_web.queries import audit_log
from tests.support.research import research, researcher
from tests.support.turns import PLANS, agent, chat_with, look_up


async def quotes_a_row(turn):
    name = (await look_up(turn)).results[0].rows[0][0]
    try:
        return {}[name]
    except KeyError as error:
        raise ValueError(name) from error


async def test_each_line_has_its_turn_and_no_row_even_where_a_plug_in_fails_on_one(caplog, monkeypatch):
    caplog.set_level(logging.INFO, "fidara")
    monkeypatch.setattr(caplog.handler, "formatter", LogFormat())
    async with chat_with(agent(run=quotes_a_row)) as chat:
        answer = await chat.ask("west", "revenue by customer")
    failed, ended = map(json.loads, caplog.text.splitlines())
    assert failed["turn"] == ended["turn"] == answer.message_id
    assert [line for line in failed["error"] if not line.startswith("at ")] == ["ValueError", "KeyError"]
    assert failed["error"][-1].endswith("in quotes_a_row")
    assert (ended["agent"], ended["status"], ended["plans"]) == ("retrieval", "error", 1)
    assert not [secret for secret in ("Pioneer", "desk-7731", "west", "revenue") if secret in caplog.text]
    assert "ValueError: Pioneer Machine" in LogFormat(as_json=False, verbose=True).format(caplog.records[0])


async def test_the_trail_says_who_ran_what_without_its_values_and_outlives_the_chat():
    async with chat_with() as chat:
        answer = await chat.ask("east", "revenue of Harbor Supply")
        await chats.delete(chat.fidara.store, chat.app.users["east"].user, answer.conversation_id)
        await chat.fidara.run_plan(await chat.fidara.visit("outsider"), PLANS["orders"])
        turn, direct = [each async for each in audit_log.entries(chat.fidara.store, None, None, None)]
    assert (turn["user_id"], turn["role"], turn["turn"]) == ("3", "rep", answer.message_id)
    assert turn["plans"][0]["plan"]["steps"][0]["where"] == [
        {"ref": "customers.name", "op": "eq", "args": [{"value": "?"}]}
    ]
    assert (direct["tenant"], direct["via"]) == ("other", "plan")
    assert direct["plans"] == [{"plan": PLANS["orders"].to_json(), "rows": 3}]


async def test_a_job_leaves_its_plans_in_the_trail(store_url):
    async with Harness.open(model=researcher(), database_url=store_url) as harness:
        report = await research(harness)
    async with chat_with(database_url=store_url) as later:
        [entry] = [each async for each in audit_log.entries(later.fidara.store, None, None, None)]
    assert (entry["via"], entry["turn"]) == ("research", report.message_id)
    assert {1, 4} <= {run["rows"] for run in entry["plans"]}


async def test_a_collector_gets_a_span_for_each_step_and_no_row(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    received = []

    async def collect(request):
        received.append(await request.read())
        return web.Response()

    async with (
        serving(web.post("/v1/traces", collect)) as collector,
        researcher().serve() as model,
        Harness.open(
            sample_app(), otel_url=collector, llm_model="m", llm_base_url=model, direct_planner=False
        ) as harness,
    ):
        answer = await harness.ask("west", "revenue by customer")
    batches = ExportTraceServiceRequest.FromString(b"".join(received)).resource_spans
    spans = {span.name: span for batch in batches for scope in batch.scope_spans for span in scope.spans}
    steps = {"catalogue", "model triage", "model builder", "plan", "query", "store"}
    assert spans.keys() >= steps | {"verify", "turn"}
    assert {spans[step].trace_id for step in steps} == {spans["turn"].trace_id}
    assert spans["turn"].attributes[0].value.string_value == answer.message_id
    assert not [secret for secret in (b"Pioneer", b"desk-7731", b"revenue") if secret in b"".join(received)]
