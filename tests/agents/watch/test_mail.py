"""The mail, through a real SMTP server."""

import io
from dataclasses import replace

import openpyxl
import pytest

from fidara_core import StartupError
from fidara_core.testing import Harness
from tests.support.watch import mailbox, mailed_app, watching


def html_of(mail):
    return mail.get_body(("html",)).get_content()


async def test_it_holds_the_readers_own_answer_and_a_way_to_stop_it(store_url):
    async with (
        mailbox() as box,
        watching(store_url, public_url="https://chat.shop.test", **box.settings) as api,
    ):
        schedule = await api.schedule("west", "revenue by month")
        await api.go(days=1)
        [mail], [answer] = box.mails, await api.inbox("west")
        page = html_of(mail)
        assert (mail.recipients, mail["Subject"]) == (["west@shop.test"], "Revenue by month")
        for text in (answer["text"], *answer["access_notes"], "$8,500.00"):
            assert text in page and text in mail.get_body(("plain",)).get_content()
        assert "7,200" not in page
        [chart] = [part for part in mail.walk() if part.get_content_type() == "image/png"]
        assert f'src="cid:{chart["Content-ID"].strip("<>")}"' in page
        [file] = mail.iter_attachments()
        sheet = openpyxl.load_workbook(io.BytesIO(file.get_content())).active
        assert [sheet["B2"].value, sheet["B3"].value] == [10000, 8500]

        link = mail["List-Unsubscribe"].strip("<>")
        assert link in page
        path = link.removeprefix("https://chat.shop.test")
        assert "<form" in (await api.http.get(path)).text and await api.next_run("west")
        assert (await api.http.post(path)).is_success and await api.next_run("west") is None
        await api.ok("west", f"DELETE /schedules/{schedule}")
        assert (await api.http.post(path)).status_code == 404


async def test_one_mail_that_fails_among_many_holds_up_no_other(store_url):
    async with mailbox() as box, watching(store_url, **box.settings) as api:
        ids = {token: await api.schedule(token, "total revenue") for token in api.app.users}
        box.refusals = {"west@shop.test": "550 No such user", "east@shop.test": "451 Try later"}
        await api.go("2025-05-15T08:00Z")
        assert sorted(mail.recipients[0] for mail in box.mails) == ["admin@shop.test", "outsider@shop.test"]
        box.refusals, queries = {}, len(api.app.queries)
        await api.go(minutes=1)
        await api.go(hours=5)
        assert [mail.recipients for mail in box.mails[2:]] == [["east@shop.test"]]
        assert len(api.app.queries) == queries
        assert await api.history("west", ids["west"]) == ["not_mailed", "delivered"]
        assert [len(await api.inbox(token)) for token in ids] == [1, 1, 1, 1]


async def test_a_waiting_mail_is_dropped_once_access_has_changed_or_it_is_paused(store_url):
    async with mailbox() as box, watching(store_url, **box.settings) as api:
        _, west = [await api.schedule(token, "total revenue") for token in ("admin", "west")]
        box.refusals = dict.fromkeys(("admin@shop.test", "west@shop.test"), "451 Try later")
        await api.go(days=1)
        box.refusals, api.app.users["admin"].tables = {}, api.app.users["west"].tables
        await api.ok("west", f"PATCH /schedules/{west}", {"paused": True})
        await api.go(minutes=10)
        assert box.mails == []


async def test_users_text_stays_text(tmp_path):
    app, odd = mailed_app(), '<b>Zoë</b> "x", y@z.test\r\nCc: c@z.test =?utf-8?q?=0ABcc:_b@z.test?='
    app.users["west"].user = replace(app.users["west"].user, display_name=odd)
    app.database.execute("UPDATE customers SET name = ? WHERE id = 1", [odd])
    async with mailbox() as box, watching(f"sqlite:///{tmp_path}/s", app, **box.settings) as api:
        schedule = await api.schedule("west", "revenue by customer", title=odd)
        await api.run("west", schedule)
        [mail] = box.mails
        assert (mail.recipients, len(mail["To"].addresses), mail["Cc"], mail["Bcc"]) == (
            ["west@shop.test"],
            1,
            None,
            None,
        )
        assert mail["Subject"].startswith('<b>Zoë</b> "x", y@z.test Cc:')
        assert "<b>" not in html_of(mail) and "&lt;b&gt;Zoë" in html_of(mail)
        for address in ("a@shop.test, b@shop.test", "a@shop.test\r\nRCPT TO:<b@shop.test>", "nobody", None):
            app.users["west"].email = address
            assert await api.run("west", schedule)
            assert (len(box.mails), (await api.history("west", schedule))[0]) == (1, "no_address")


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"smtp_url": "http://mail", "mail_from": "a@b.test"}, "SMTP_URL"),
        ({"smtp_url": "smtp://me:hunter/2@mail", "mail_from": "a@b.test"}, "SMTP_URL"),
        ({"smtp_url": "smtp://mail"}, "MAIL_FROM"),
        ({"smtp_url": "smtp://mail", "mail_from": "reports"}, "MAIL_FROM"),
    ],
)
async def test_a_bad_setting_stops_the_start(settings, named):
    with pytest.raises(StartupError, match=f"FIDARA_{named} is not valid") as raised:
        async with Harness.open(**settings):
            pass
    assert "hunter" not in str(raised.value)


async def test_a_server_that_turns_connections_away_is_tried_once_and_then_gets_every_mail(tmp_path):
    async with mailbox() as box, watching(f"sqlite:///{tmp_path}/s", **box.settings) as api:
        for hour in range(6):
            await api.schedule("west", "total revenue", f"0 {hour} 15 * *")
        box.open = False
        await api.go(days=1)
        assert (len(await api.inbox("west")), box.mails, box.connections) == (6, [], 1)
        box.open = True
        await api.go(minutes=1)
        assert len(box.mails) == 6
