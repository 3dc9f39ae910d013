"""The model's endpoint: whether it takes a plan's schema, how fast it is, and whether it reads a long prompt."""

import json
import secrets
from time import monotonic

from pydantic import BaseModel

from fidara_core.api.turn import Prompt
from fidara_core.errors import BadReply, ModelError
from fidara_core.ir.plan import Plan
from fidara_core.llm import ModelClient
from fidara_core.llm.tokens import BYTES_PER_TOKEN, prompt_size
from fidara_web.commands.check.report import Report

SLOW_SECONDS = 10
PLAN = {"steps": [{"name": "result", "from": "orders", "measures": [{"name": "orders", "fn": "count"}]}]}
FILLER = "table customer_orders: id integer, status string, total decimal, created_at datetime\n"
ENDPOINT = "Correct the FIDARA_LLM_ settings, or unset FIDARA_LLM_MODEL to run without a model."


class Codes(BaseModel):
    codes: list[str]


async def check_model(report: Report, client: ModelClient) -> None:
    for name in dict.fromkeys((client.model, client.fast_model)):
        try:
            await _check_schema(report, client, name)
            await _check_long_prompt(report, client, name)
        except BadReply as error:
            report.fault(name, f"it cannot give JSON in a set shape: {error}", "Choose an abler model.")
        except ModelError as error:
            report.fault(name, str(error), ENDPOINT)


async def _check_schema(report: Report, client: ModelClient, name: str) -> None:
    prompt = Prompt("check_schema", "Reply with the JSON that you are given, unchanged.", [json.dumps(PLAN)])
    # The first call also pays for loading the model and for finding out what it takes.
    for _ in range(2):
        started = monotonic()
        await client.metered().ask(prompt, Plan, fast=name != client.model)
    seconds, form = monotonic() - started, client.dialect(name, Plan).format
    if form == "json_schema":
        report.passed(name, "it takes a plan's JSON schema")
    else:
        what = f"it refuses a plan's JSON schema, so replies are asked for as {form}"
        report.warn(name, what, "That works, with more retries; turn on structured output if you can.")
    if seconds > SLOW_SECONDS:
        mend = "Choose a faster model, or turn thinking off with FIDARA_LLM_EXTRA_BODY."
        report.warn(name, f"a short reply took {seconds:.1f} s, and a question needs several", mend)
    else:
        report.passed(name, f"a short reply took {seconds:.1f} s")


async def _check_long_prompt(report: Report, client: ModelClient, name: str) -> None:
    """Servers cut a prompt at its start, its middle or its end, so a code stands at each."""
    codes = [secrets.token_hex(4) for _ in range(3)]
    first, middle, last = (f"CODE {code}\n" for code in codes)
    filler = FILLER * ((client.context_tokens - 200) * BYTES_PER_TOKEN // len(FILLER) // 2)
    task = 'List the value on each line that starts with CODE, as JSON: {"codes": ["..."]}.'
    prompt = Prompt("check_length", task, [first + filler + middle + filler + last + task])
    started, size = monotonic(), f"a prompt of about {prompt_size(prompt):,} tokens"
    found = " ".join((await client.metered().ask(prompt, Codes, fast=name != client.model)).codes)
    places = zip(("start", "middle", "end"), codes, strict=True)
    if lost := [place for place, code in places if code not in found]:
        mend = "Raise the server's context length, or lower FIDARA_LLM_CONTEXT_TOKENS."
        report.fault(name, f"{size} seems to be silently cut: its {' and '.join(lost)} went unread", mend)
    else:
        report.passed(name, f"{size} was read whole in {monotonic() - started:.1f} s")
