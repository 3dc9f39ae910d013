import asyncio
import io
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import docx
import pytest
from pydantic import BaseModel

from fidara_core import Tool
from fidara_core.errors import StartupError
from fidara_core.settings import Settings, read_section
from fidara_core.store import tables
from fidara_core.testing import plugin_of
from fidara_core.testing.sample import NOW
from fidara_tools.export.page import print_page
from tests.support.api import open_api
from tests.support.research import QUESTION, REPORT, SHARES, research, researcher, until
from tests.support.services import require_program

MARKUP = '<img src="x" onerror="alert()"> & Co'


@pytest.fixture
async def api():
    sections = [
        {"heading": "Shares", "paragraphs": ["It made {R4.1.share}."], "exhibits": ["R2", "R3", "R4"]}
    ]
    model = researcher("revenue overall", "revenue by customer", "revenue by month")
    model.says("research_write", REPORT | {"sections": sections})
    model.says(
        "research_review", lambda prompt: {} if "R4:" in "".join(prompt.parts) else {"analyses": [SHARES]}
    )
    async with open_api(model=model, public_shares_enabled=True) as api:
        api.app.database.execute("UPDATE customers SET name = ? WHERE id = 3", [MARKUP])
        yield api


async def publish(api, token="admin", **body):
    links = f"/messages/{(await research(api, token)).message_id}/public-links"
    return links, f"/share/{(await api.ok(token, f'POST {links}', body))['token']}"


async def test_word_and_pdf_hold_the_text_the_charts_and_the_sources(api):
    id = (await research(api)).message_id
    word = docx.Document(io.BytesIO((await api.send("admin", f"GET /export/{id}.docx")).content))
    text = "\n".join(paragraph.text for paragraph in word.paragraphs)
    assert "Pioneer Machine brought $15,000.00.[1]" in text and "Worked out from: [1], [2]" in text
    assert [cell.text for cell in word.tables[0].rows[2].cells] == [MARKUP, "$8,200.50"]
    assert sum("chart" in part.partname for part in word.part.package.iter_parts()) == 3
    pdf = (await api.send("admin", f"GET /export/{id}.pdf")).content
    printed = subprocess.run(
        [require_program("pdftotext"), "-", "-"], input=pdf, capture_output=True
    ).stdout.decode()
    assert all(words in printed for words in ("$15,000.00", "[2] Revenue overall", MARKUP))
    assert (await api.send("admin", f"GET /export/{id}.xlsx")).is_success
    assert (await api.fails("admin", f"GET /messages/{id}/plan?part=2"))[0] == 404


async def test_a_pdf_fetches_nothing(tmp_path):
    calls = []
    (tmp_path / "style.css").write_text("body::after { content: 'swordfish' }")
    async with await asyncio.start_server(lambda _, out: calls.append(out.close()), "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        page = f'<link rel="stylesheet" href="{tmp_path.as_uri()}/style.css">Text<img src="http://127.0.0.1:{port}/">'
        pdf = await asyncio.to_thread(print_page, page)
    printed = subprocess.run([require_program("pdftotext"), "-", "-"], input=pdf, capture_output=True).stdout
    assert calls == [] and printed.split() == [b"Text"]


async def test_without_the_extra_pdf_export_says_what_to_install(api, monkeypatch):
    monkeypatch.setitem(sys.modules, "weasyprint", None)
    id = (await api.ask("admin", "revenue by region"))["message_id"]
    assert "fidara[pdf]" in (await api.fails("admin", f"GET /export/{id}.pdf"))[2]


async def test_a_public_link_needs_no_token_and_only_its_owner_makes_or_revokes_it(api):
    links, path = await publish(api)
    page = await api.http.get(path)
    assert "$15,000.00" in page.text and "<img" not in page.text and "&lt;img" in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; style-src")
    assert path.removeprefix("/share/") not in str(await api.fidara.store.all(tables.public_links.select()))
    assert await api.ok("admin", f"GET {links}") == {"expiries": ["2025-05-21T12:00:00Z"]}
    for method in ("POST", "GET", "DELETE"):
        for stranger in ("west", "outsider"):
            assert (await api.fails(stranger, f"{method} {links}"))[0] == 404
    assert (await api.http.get(path[:-1])).status_code == 404
    await api.ok("admin", f"DELETE {links}")
    gone = await api.http.get(path)
    assert (gone.status_code, gone.headers["Content-Type"]) == (404, "text/html; charset=utf-8")
    assert "<style>" in gone.text and "has been revoked" in gone.text
    for accepted, language in {"en-XA,en;q=0.9": "en-xa", '"><b>': "en", "": "en"}.items():
        gone = await api.http.get(path, headers={"Accept-Language": accepted})
        assert f'<html lang="{language}" dir="ltr">' in gone.text
        assert ("has been revoked" in gone.text) == (language == "en")


async def test_a_link_ends_with_its_owners_access_and_with_its_time(api):
    links, path = await publish(api, "west", days=1)
    west = api.app.users["west"]
    before, west.tables = west.tables, api.app.users["east"].tables
    assert (await api.http.get(path)).status_code == 404
    assert (await api.fails("west", f"POST {links}"))[0] == 409
    assert (await api.fails("west", f"GET /export/{links.split('/')[2]}.pdf"))[0] == 409
    west.tables = before
    assert (await api.http.get(path)).status_code == 200
    await api.fidara.store.change(tables.public_links.update().values(expires_at=NOW - timedelta(seconds=1)))
    assert (await api.http.get(path)).status_code == 404


async def test_a_link_ends_with_its_owners_access_in_the_context_that_it_was_made_in(api):
    verify, catalogue, contexts = api.app.verify, api.app.catalogue, []

    async def verify_with_context(token):
        return replace(await verify(token), context={"company": "swordfish"})

    async def catalogue_in_context(caller):
        contexts.append(caller.context)
        return await catalogue(caller)

    api.app.verify, api.app.catalogue = verify_with_context, catalogue_in_context
    _, path = await publish(api, "west")
    contexts.clear()
    assert (await api.http.get(path)).status_code == 200
    assert contexts == [{"company": "swordfish"}]
    [link] = await api.fidara.store.all(tables.public_links.select())
    assert "swordfish" not in repr(list(link))
    api.app.users["west"].tables = api.app.users["east"].tables
    assert (await api.http.get(path)).status_code == 404


def test_a_source_that_cannot_be_asked_without_the_owner_has_no_public_links():
    with pytest.raises(StartupError, match="FIDARA_PUBLIC_SHARES_ENABLED"):
        read_section(Settings, {"SOURCE": "openapi", "PUBLIC_SHARES_ENABLED": "true"})


async def test_only_a_report_is_made_public_and_only_where_the_setting_is_on(api):
    id = (await api.ask("admin", "revenue by region"))["message_id"]
    assert (await api.fails("admin", f"POST /messages/{id}/public-links"))[0] == 422
    links, path = await publish(api)
    async with open_api(database_url=api.fidara.settings.store_url) as closed:
        assert (await closed.http.get(path)).status_code == 404
        assert (await closed.fails("admin", f"POST {links}"))[0] == 404


class ReportId(BaseModel):
    message_id: str


async def test_a_plug_in_can_write_the_public_page():
    async def title_only(context, report: ReportId):
        return (await context.answer(report.message_id)).answer.report.title

    own = plugin_of(Tool("title", "A report's title.", title_only, frozenset({"read"}), public_page=True))
    model = researcher("revenue overall", "revenue by customer", "revenue by month")
    async with open_api(model=model, plugins={"own": own}, public_shares_enabled=True) as api:
        _, path = await publish(api)
        assert (await api.http.get(path)).text == "What drove revenue"


async def test_a_cancelled_job_is_run_again_as_research(api):
    begun = await api.ask("admin", QUESTION, agent="research")
    await api.ok("admin", f"POST /messages/{begun['job']['id']}/stop")
    again = await api.ok("admin", f"POST /messages/{begun['message_id']}/rerun")
    assert (await until(api, "admin", again["message_id"])).report.title == "What drove revenue"
