"""`fidara check` finds the filters and the paging that lose rows."""

import pytest

from fidara_core.catalogue.overlay import Overlay
from fidara_web.commands.check.api import check_api
from fidara_web.commands.check.report import Report
from tests.support.rest import RestApi, array, document, get, record

ROWS = [{"id": n, "owner": "ab"[n % 2], "total": n * 10} for n in range(8)]


def listing(fault):
    def handler(request):
        asked, rows = request.query, ROWS
        if "owner" in asked:
            rows = [row for row in rows if row["owner"] == asked["owner"]][fault == "owner" :]
        if "min_total" in asked:
            field = "id" if fault == "min_total" else "total"
            rows = [row for row in rows if row[field] >= int(asked["min_total"])]
        start, size = int(asked["offset"]), int(asked["limit"])
        return rows[start * size if fault == "pages" else start :][:size]

    return handler


@pytest.mark.parametrize("fault", [None, "owner", "min_total", "pages"])
async def test_what_loses_rows_is_a_fault(fault):
    reply = array(record(id="integer", owner="string", total="integer"))
    operation = get(reply, owner="string", min_total="integer", offset="integer", limit="integer")
    report = Report(show=lambda _: None)
    async with RestApi(document({"/things": operation}), {"/things": listing(fault)}).connect() as connection:
        await check_api(report, connection.source, Overlay(), ["ann"])
    assert [fault in line for line in report.faults] == ([True] if fault else [])
