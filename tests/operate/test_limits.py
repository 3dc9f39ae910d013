import re
from pathlib import Path

from fidara_agents_builtin.guide.tools import MOST_PINS
from fidara_agents_builtin.records.formulas import expression, package
from fidara_agents_builtin.records.sheets.fill import fetching
from fidara_agents_builtin.records.sheets.reading import grids
from fidara_agents_builtin.watch.dashboards import model as dashboards
from fidara_agents_builtin.watch.dashboards.routes import TILE_ROWS
from fidara_agents_builtin.watch.dashboards.running import TILE_SECONDS
from fidara_agents_builtin.write.agent import MOST_RECORDS
from fidara_core.api.files import MOST_FILE_BYTES
from fidara_core.catalogue.document import MOST_OBJECTS
from fidara_core.catalogue.sql.parse import MAX_CHARACTERS
from fidara_core.data import local
from fidara_core.data.names.matcher import MAX_NAMES
from fidara_core.data.webhooks import MAX_REPLY_BYTES, QUICK_CALLS, SPARE_OBJECTS
from fidara_core.ir import checks
from fidara_core.llm.bounded import MOST_REPLY_BYTES
from fidara_core.runtime import LONGEST_MESSAGE
from fidara_core.settings import Settings
from fidara_core.store.chats import THREAD_BYTES
from fidara_core.store.pages import PAGE_BYTES
from fidara_core.turn.jobs.handle import MOST_JOBS_PER_USER
from fidara_core.turn.public_links import MOST_LINKS
from fidara_core.writes import holding
from fidara_tools.definitions.shelf import MAX_PER_TENANT
from fidara_web.problems import MAX_BODY_BYTES
from fidara_web.routes.messages import MAX_ROWS_BYTES
from fidara_web.schemas import MAX_PAGE_ROWS
from fidara_web.server import MAX_HEADER_BYTES
from tests.support.api import open_api

DEFAULT = Settings()
LIMITS = {
    "Characters in a message": LONGEST_MESSAGE,
    "A request's body": MAX_BODY_BYTES,
    "A header or an address": MAX_HEADER_BYTES,
    "Turns and uploads per user and minute": DEFAULT.turns_per_minute,
    "A turn's time": DEFAULT.turn_seconds,
    "Rows in a fetch": DEFAULT.row_cap,
    "Rows in a page": MAX_PAGE_ROWS,
    "The rows that come with an answer": PAGE_BYTES,
    "The rows of a later page": MAX_ROWS_BYTES,
    "The answers in a page of a chat": THREAD_BYTES,
    "One user's stored rows, compressed": DEFAULT.row_quota_mb * 2**20,
    "A local calculation's time": local.SECONDS,
    "Steps in a plan": checks.MOST_STEPS,
    "Joins in a step": checks.MOST_JOINS,
    "Conditions, measures or derived values in a step": checks.MOST_EXPRESSIONS,
    "Values in a plan": checks.MOST_VALUES,
    "Bytes in a plan": checks.MOST_BYTES,
    "Typed names in a plan": MAX_NAMES,
    "Characters in an admin's SQL": MAX_CHARACTERS,
    "Funnels, or predictions, in a tenant": MAX_PER_TENANT,
    "A webhook's time": DEFAULT.webhook_timeout,
    "Queries at once, per process": DEFAULT.query_concurrency,
    "Of those, for one tenant": DEFAULT.queries_per_tenant,
    "Of those, for one user": DEFAULT.queries_per_user,
    "A query's wait for its turn": DEFAULT.query_wait,
    "Calls to verify at once, and likewise to the catalogue": QUICK_CALLS,
    "A transaction in the store": DEFAULT.store_timeout,
    "A reply from verify or write": max(MAX_REPLY_BYTES["verify"], MAX_REPLY_BYTES["write"]),
    "A catalogue": MAX_REPLY_BYTES["catalogue"],
    "Tables, columns and other objects in it": MOST_OBJECTS,
    "A reply from query": MAX_REPLY_BYTES["query"],
    "Rows in that reply, beyond `ROW_CAP`": SPARE_OBJECTS,
    "Requests to read an API's table": DEFAULT.openapi_request_budget,
    "A model call's time": DEFAULT.llm_timeout,
    "A model's reply": MOST_REPLY_BYTES,
    "Tokens in a prompt": DEFAULT.llm_context_tokens,
    "An upload": MOST_FILE_BYTES,
    "A workbook, unpacked": grids.MOST_UNPACKED_BYTES,
    "Its parts that are changed or calculated, unpacked": package.MOST_OPENED_BYTES,
    "Rows in a sheet": grids.MOST_ROWS,
    "Columns in a sheet": grids.MOST_COLUMNS,
    "Cells in a file, from A1 to each sheet's last": grids.MOST_CELLS,
    "One user's files": DEFAULT.file_quota_mb * 2**20,
    "Cells in a fill": fetching.MOST_CELLS,
    "Characters in a formula": expression.LONGEST,
    "Records changed by one message": MOST_RECORDS,
    "Rows in an import": holding.MOST_ROWS,
    "Research jobs at once, per user": MOST_JOBS_PER_USER,
    "Public links to a report": MOST_LINKS,
    "Pins per user": MOST_PINS,
    "A user's own dashboards": dashboards.MOST_DASHBOARDS,
    "Tiles on a dashboard": dashboards.MOST_TILES,
    "Filters on a dashboard": dashboards.MOST_FILTERS,
    "Values in one of those": dashboards.MOST_VALUES,
    "A tile's time": TILE_SECONDS,
    "Rows in a tile": TILE_ROWS,
}


def test_the_manual_states_the_limits_of_the_code():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text().partition("\n## ")[0]
    rows = re.findall(r"^\| (.+?)(?: \(`\w+`\))? \| ([\d,]+) ?(\w*) \|", page, re.MULTILINE)
    units = {"": 1, "s": 1, "KiB": 2**10, "MiB": 2**20}
    assert {what: int(number.replace(",", "")) * units[unit] for what, number, unit in rows} == LIMITS


def plan(steps=1, **step):
    return {"plan": {"steps": [{"name": f"s{n}", "from": "orders", **step} for n in range(steps)]}}


def one_of(values, op="in"):
    return plan(where=[{"ref": "customers.name", "op": op, "args": [{"value": each} for each in values]}])


async def test_a_request_past_a_limit_is_refused_with_that_limit_and_reads_nothing():
    verify, question = "POST /admin/verified", {"question": "all orders"}
    too_much = [
        ("POST /chat", {"message": "x" * (LONGEST_MESSAGE + 1)}, 413, "4000"),
        ("POST /chat", {"message": "x" * MAX_BODY_BYTES}, 413, "1 MiB"),
        ("GET /messages/x/rows?limit=1001", None, 422, "1000"),
        (
            "POST /admin/plans/from-sql",
            {"sql": "SELECT 1" + "+1" * 10_000, "dialect": "sqlite"},
            422,
            "20000",
        ),
        (verify, question | plan(21), 422, "20 steps"),
        (verify, question | plan(join=[{"table": "customers"}] * 13), 422, "12 joins"),
        (verify, question | plan(group=["id"] * 101), 422, "100 of"),
        (verify, question | one_of(["a"] * 5001), 422, "5000 values"),
        (verify, question | one_of(["a" * 256_000]), 422, "256 kB"),
    ]
    files = [("a\n" * 200_200, "200000"), ("a," * 1000 + "a\n" + "1," * 1000 + "1\n", "1000")]
    async with open_api() as api:
        for route, body, status, words in too_much:
            refusal = await api.fails("admin", route, body)
            assert (refusal[0], words in refusal[2].replace(",", "")) == (status, True), refusal
        for content, words in files:
            refusal = await api.fails("admin", "POST /files", files={"file": ("a.csv", content)})
            assert (refusal[0], words in refusal[2].replace(",", "")) == (413, True), refusal
        assert api.app.queries == []


async def test_an_upload_counts_as_a_turn():
    async with open_api(turns_per_minute=1) as api:
        upload = {"file": ("names.csv", "Name\nBirch\n")}
        assert (await api.send("west", "POST /files", files=upload)).is_success
        assert (await api.fails("west", "POST /files", files=upload))[:2] == (429, "rate_limited")
