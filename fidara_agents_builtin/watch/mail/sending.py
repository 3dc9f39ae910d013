"""A letter is a timer of its own, so that a mail server's bad hour repeats no query and holds up no inbox."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

import aiosmtplib
from pydantic import BaseModel

from fidara_agents_builtin.watch.mail.message import write_message
from fidara_agents_builtin.watch.schedule import AGENT, KEY, Note, Outcome, Schedule
from fidara_agents_builtin.watch.settings import WatchSettings, one_address
from fidara_core import AppUnavailable, Context, Done, Due, Rejected, Timer

LETTER_KEY = "letter/"
RETRY_MINUTES = (1, 5, 15, 60, 240)
CONNECT_SECONDS, SMTP_SECONDS = 15, 120
REST = timedelta(seconds=45)
log = logging.getLogger(__name__)


class Letter(BaseModel):
    """A stored answer that is yet to be mailed. Pausing its schedule stops it, unless it was made `while_paused`."""

    schedule_id: str
    message_id: str
    while_paused: bool = False
    retries: int = 0

    def timer(self, at: datetime) -> Timer:
        return Timer(LETTER_KEY + self.message_id, AGENT, at, self.model_dump())


@dataclass
class MailServer:
    """One that cannot be reached is left alone for a while. Otherwise letters that wait for it would hold up runs."""

    down_at: datetime | None = None

    def is_resting(self, moment: datetime) -> bool:
        return self.down_at is not None and moment - self.down_at < REST


async def post(context: Context, due: Due, letter: Letter, server: MailServer) -> Done:
    settings, timer = context.settings(WatchSettings), await context.timers.get(KEY + letter.schedule_id)
    if not (settings.smtp_url and timer and (timer.at or letter.while_paused)) or due.fault == "refused":
        return Done()
    if due.fault or server.is_resting(context.now):
        return _later(context, letter)
    if (address := one_address(due.email)) is None:
        return _noted(letter, "no_address")
    try:
        stored = await context.answer(letter.message_id)
        message = await write_message(
            context, stored, Schedule.model_validate(timer.value), address, timer.stop_url
        )
        await _send(message, address.addr_spec, settings.smtp_url)
    except Rejected:  # The answer is deleted, or the user's access has changed since it was read.
        return _noted(letter, "not_mailed")
    except (aiosmtplib.SMTPException, OSError, AppUnavailable) as error:
        if isinstance(error, aiosmtplib.SMTPConnectError):
            server.down_at = context.now
        # A server's own words may quote the address.
        refusal = error.recipients[0] if isinstance(error, aiosmtplib.SMTPRecipientsRefused) else error
        code = getattr(refusal, "code", 0)
        log.warning("A mail was not sent: %s %s", type(refusal).__name__, code or "")
        for_good = code >= 500 and isinstance(
            error, aiosmtplib.SMTPRecipientsRefused | aiosmtplib.SMTPDataError
        )
        return _noted(letter, "not_mailed") if for_good else _later(context, letter)
    return _noted(letter, "mailed")


async def _send(message: EmailMessage, recipient: str, url: str) -> None:
    server, content = urlsplit(url), await asyncio.to_thread(message.as_bytes)
    tls, on_this_host = server.scheme == "smtps", server.hostname in ("localhost", "127.0.0.1", "::1")
    client = aiosmtplib.SMTP(
        hostname=server.hostname,
        port=server.port,
        username=server.username and unquote(server.username),
        password=server.password and unquote(server.password),
        use_tls=tls,
        # A password leaves this host only under TLS. Without one, TLS is used where the server offers it.
        start_tls=False if tls or on_this_host else bool(server.username) or None,
    )
    try:
        await client.connect(timeout=CONNECT_SECONDS)
        await client.sendmail(
            message["From"].addresses[0].addr_spec, [recipient], content, timeout=SMTP_SECONDS
        )
    finally:
        client.close()  # No QUIT: once the mail is accepted, nothing may fail or wait before that is recorded.


def _later(context: Context, letter: Letter) -> Done:
    if letter.retries >= len(RETRY_MINUTES):
        return _noted(letter, "not_mailed")
    at = context.now + timedelta(minutes=RETRY_MINUTES[letter.retries])
    return Done([letter.model_copy(update={"retries": letter.retries + 1}).timer(at)])


def _noted(letter: Letter, outcome: Outcome) -> Done:
    return Done(note=Note(outcome=outcome).model_dump(), about=KEY + letter.schedule_id)
