"""A typo in the overlay fails the check, is logged once, and is listed for admins."""

import json
import logging
from contextlib import closing
from datetime import date
from importlib.resources import files

import pytest

from fidara_core import Fidara
from fidara_core.registry import Registry
from fidara_core.settings import Settings
from fidara_sandbox import arcwell
from fidara_sandbox.access import load_access
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.run import check
from tests.support import arcwell as sandbox
from tests.support.adapter import SAMPLES, Adapter
from tests.support.databases import SQLite

ARCWELL = files("fidara_semantics") / "arcwell.yaml"


def bills(**keys):
    return {"tables": {"bills": keys}}


def default(column, value=0):
    return bills(semantic_filters=[{"column": column, "op": "neq", "value": value}])


def metric(sql, **keys):
    return {"metrics": {"billed": {"table": "bills", "sql": sql} | keys}}


TYPOS = {
    "semantic_filters[0]: There is no column `totl`. The nearest: total.": default("totl"),
    "metrics.billed: There is no column `totl`. The nearest: total.": metric("SUM(totl)"),
    "metrics.billed: There is no table `bils`. The nearest: bills.": metric("SUM(total)", table="bils"),
    "metrics.billed: There is no table `ledger`. Correct the name": metric("SUM(total)", table="ledger"),
    "metrics.billed: There is no column `sinse`. The nearest: since.": metric(
        "COUNT(*)", date="clients.sinse"
    ),
    "metrics.billed: It is built on itself.": metric("billed + 1"),
    "filters.big: There is no column `totl`. The nearest: total.": bills(
        filters={"big": {"sql": "totl > 9"}}
    ),
    "filters.big: A filter is a condition": bills(filters={"big": {"sql": "total * 2"}}),
    "filters.total: bills already has a column": bills(filters={"total": {"sql": "total > 9"}}),
    "computed.who: There is no column `clients.nam`. The nearest: name.": bills(
        computed={"who": {"sql": "clients.nam"}}
    ),
    "computed.a: It uses tables.bills.computed.b": bills(computed={"a": {"sql": "b"}, "b": {"sql": "a"}}),
    "computed.n: An aggregate here takes a column": bills(computed={"n": {"sql": "SUM(total)"}}),
    "columns.totl: There is no column `totl`. The nearest: total.": bills(columns={"totl": {"label": "Sum"}}),
    "part_of: There is no column `client`. The nearest: client_id.": bills(part_of="client"),
    "tables.bils: There is no table `bils`. The nearest: bills.": {"tables": {"bils": {"label": "Bill"}}},
    "key_metrics.biled: There is no metric `biled`. The nearest: billed.": (
        metric("SUM(total)") | {"key_metrics": ["biled"]}
    ),
}


@pytest.mark.parametrize("fault", TYPOS)
async def test_the_check_names_the_typo(fault, tmp_path):
    (overlay := tmp_path / "overlay.yaml").write_text(json.dumps(TYPOS[fault]))
    with closing(SQLite(SAMPLES)) as database:
        report, printed = await Adapter(database, "sqlite").checked(semantics_file=overlay)
    assert any(fault in line for line in report.faults), printed
    assert all("overlay" in line for line in report.faults), printed


@pytest.fixture
async def company(tmp_path):
    with sandbox.scratch_database("sqlite", tmp_path) as url:
        await arcwell.build(url, date.today(), lines=2000)
        async with sandbox.running_sandbox(url, load_access(arcwell.ACCESS_FILE), tmp_path) as running:
            yield running


async def test_a_part_need_work_for_only_one_token(company, tmp_path):
    async def checked(overlay, *logins):
        report = Report(lambda _: None)
        settings = Settings(app_url=company.address, webhook_secret=sandbox.SECRET, semantics_file=overlay)
        await check(report, settings, Registry(), [company.tokens[login] for login in logins])
        return report

    both = await checked(ARCWELL, "sam", "admin")
    assert both.faults == both.warnings == []
    rep = await checked(ARCWELL, "sam")
    assert rep.faults == [] and any("metrics.margin:" in line for line in rep.warnings)

    (misspelt := tmp_path / "overlay.yaml").write_text(
        ARCWELL.read_text().replace("'confirmed'", "'confirmd'")
    )
    (fault,) = (await checked(misspelt, "sam", "admin")).faults
    assert "tables.orders.filters.open" in fault and "confirmed" in fault


async def test_the_server_warns_once_and_gives_no_figure(company, tmp_path, caplog):
    wrong = {"column": "channel", "op": "neq", "value": "phoen"}
    (overlay := tmp_path / "overlay.yaml").write_text(
        json.dumps({"tables": {"orders": {"semantic_filters": [wrong]}}})
    )
    settings = {"app_url": company.address, "webhook_secret": sandbox.SECRET, "semantics_file": overlay}
    async with Fidara.open(values={}, data_dir=tmp_path, **settings) as fidara:
        with caplog.at_level(logging.WARNING):
            for login in ("sam", "admin", "admin"):
                session = await fidara.visit(company.tokens[login])
                answer = await fidara.chat(session, "how many orders")
                assert answer.rows == [] and "which orders count" in answer.text
        (fault,) = await session.overlay_faults()
    assert fault.message == "`channel` has no value 'phoen'. The nearest: phone."
    assert caplog.text.count(fault.message) == 1
