"""A Fidara whose clock a test moves, and a real SMTP server on loopback."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from email import message_from_bytes, policy

import httpx
from aiosmtpd.smtp import SMTP

from fidara_core import Fidara
from fidara_core.testing import sample_app
from fidara_core.testing.sample import NOW
from fidara_web.screen import BUILT_SCREEN
from fidara_web.server import serving
from tests.support.api import Api


@dataclass
class Mailbox:
    """`refusals` are SMTP replies, by address. While `confirming` is clear, a mail is taken but not acknowledged."""

    url: str = ""
    open: bool = True
    connections: int = 0
    mails: list = field(default_factory=list)
    refusals: dict = field(default_factory=dict)
    confirming: asyncio.Event = field(default_factory=asyncio.Event)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        mail.recipients = envelope.rcpt_tos
        self.mails.append(mail)
        await self.confirming.wait()
        return "250 OK"

    @property
    def settings(self):
        return {"smtp_url": self.url, "mail_from": "Reports <reports@shop.test>"}


class Busy(asyncio.Protocol):
    def connection_made(self, transport):
        transport.write(b"421 Too busy\r\n")
        transport.close()


@asynccontextmanager
async def mailbox():
    box = Mailbox()
    box.confirming.set()
    loop = asyncio.get_running_loop()

    def connection():
        box.connections += 1
        return SMTP(box, hostname="localhost", loop=loop) if box.open else Busy()

    server = await loop.create_server(connection, "127.0.0.1", 0)
    box.url = f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    try:
        yield box
    finally:
        server.close()


def mailed_app():
    """The sample shop, in which each user's address is their token at shop.test."""
    app = sample_app()
    for token, member in app.users.items():
        member.email = f"{token}@shop.test"
    return app


@dataclass
class Watching(Api):
    now: datetime = NOW

    async def schedule(self, token, question, cron="0 8 * * *", **more):
        answer = await self.ask(token, question)
        assert answer["status"] == "success", answer["text"]
        request = {"message_id": answer["message_id"], "cron": cron, "timezone": "UTC", **more}
        return (await self.ok(token, "POST /schedules", request))["id"]

    async def go(self, to=None, **delta):
        """Move the clock, and run what is due."""
        self.now = datetime.fromisoformat(to) if to else self.now + timedelta(**delta)
        await self.fidara.run_timers()

    async def run(self, token, schedule):
        return (await self.ok(token, f"POST /schedules/{schedule}/run"))["delivered"]

    async def inbox(self, token):
        """The answers, the newest first."""
        items = (await self.ok(token, "GET /inbox"))["items"]
        return [(await self.ok(token, f"GET /messages/{item['message_id']}"))["answer"] for item in items]

    async def next_run(self, token):
        return (await self.ok(token, "GET /schedules"))["schedules"][0]["next_run"]

    async def history(self, token, schedule):
        return [run["outcome"] for run in (await self.ok(token, f"GET /schedules/{schedule}/runs"))["runs"]]


@asynccontextmanager
async def watching(store_url, app=None, now=NOW, model=None, **settings):
    """The app is behind real webhooks."""
    app = app or mailed_app()
    api = Watching(None, app, "", None, now)
    async with app.serve() as app_url:
        values = {"database_url": store_url, "app_url": app_url, "webhook_secret": app.secret, "port": 0}
        values |= {"admin_roles": "admin", "turns_per_minute": 0, "timers_per_second": 1000}
        async with (
            Fidara.open(values={}, clock=lambda: api.now, models=model, **values | settings) as api.fidara,
            serving(api.fidara, BUILT_SCREEN) as api.url,
            httpx.AsyncClient(base_url=api.url, trust_env=False, timeout=60, verify=False) as api.http,
        ):
            yield api
