"""A stored answer as a mail: text, HTML with its charts, and an Excel file."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr
from typing import TypeVar, cast
from zoneinfo import ZoneInfo

from babel.dates import format_date
from yarl import URL

from fidara_agents_builtin.watch.figures import figures_of
from fidara_agents_builtin.watch.mail.layout import Block, Content, as_html, as_text
from fidara_agents_builtin.watch.mail.picture import as_png
from fidara_agents_builtin.watch.schedule import Schedule
from fidara_agents_builtin.watch.settings import WatchSettings
from fidara_agents_builtin.watch.times import cadence
from fidara_agents_builtin.watch.wording import say
from fidara_core import Context, File, StoredAnswer, TooLarge, babel_locale
from fidara_core.text import capitalised, details_of, title_of
from fidara_tools.export import Exported, Printed, chart_svg, excel_file, printed

Cell = TypeVar("Cell")
MOST_ROWS = 24
MOST_COLUMNS = 7
CHART_WIDTH = 480  # narrow, so that a phone does not shrink its text past reading
LONGEST_SUBJECT = 150
LARGEST_FILE = 7 * 2**20  # which base64 brings near 10 MB, a usual limit
# Seven bits pass every server. A raw header is not folded, which would encode a long link and so break it.
POLICY = SMTP.clone(cte_type="7bit", refold_source="none")


async def write_message(
    context: Context, stored: StoredAnswer, schedule: Schedule, to: Address, stop_url: str | None
) -> EmailMessage:
    user, locale, exported = context.user, context.user.locale, Exported.of(stored, context.user)
    file, remark = None, ""
    if any(result.rows for result in stored.results):
        with suppress(TooLarge):
            file = await excel_file(exported)
        file = file if file and len(file.content) <= LARGEST_FILE else None
        remark = say("mail_attached" if file else "mail_too_large", locale)
    title = _one_line(schedule.subject.title)
    ran_at = stored.results[0].as_of if stored.results else context.now
    day = format_date(ran_at.astimezone(ZoneInfo(schedule.timezone)), "long", babel_locale(locale))
    facts = {
        "product": context.site.name,
        "cadence": cadence(schedule.cron, locale),
        "timezone": schedule.timezone,
    }
    content = Content(
        locale=locale,
        site=context.site,
        kind=f"{say('mail_kind_alert' if schedule.when else 'mail_kind_schedule', locale)} · {day}",
        title=capitalised(title),
        headline=stored.answer.text,
        blocks=await asyncio.to_thread(_blocks, exported),
        remark=remark,
        why=say("mail_why", locale, **facts),
        stop_url=stop_url,
    )
    key = (
        "subject_failed" if stored.answer.status != "success" else "subject_alert" if schedule.when else None
    )
    subject = say(key, locale, title=content.title) if key else content.title
    name, sender = parseaddr(context.settings(WatchSettings).mail_from or "")
    message = await asyncio.to_thread(_body, content, file)
    message["From"] = Address(name or _one_line(context.site.name), addr_spec=sender)
    message["To"] = Address(_one_line(user.display_name), to.username, to.domain)
    message["Subject"] = subject if len(subject) <= LONGEST_SUBJECT else subject[: LONGEST_SUBJECT - 1] + "…"
    message["Date"] = format_datetime(context.now)
    # The same on every try, so that a mailbox can drop a second copy.
    message.set_raw("Message-ID", f"<{stored.answer.message_id}@{sender.rpartition('@')[2]}>")
    message["Auto-Submitted"] = "auto-generated"
    if stop_url:
        message.set_raw("List-Unsubscribe", f"<{URL(stop_url)}>")
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return message


def _one_line(text: str) -> str:
    """Text for a header. The mail library would decode what looks like an encoded word, line breaks and all."""
    plain = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(plain.replace("=?", "= ?").split())


def _blocks(exported: Exported) -> list[Block]:
    blocks = []
    for place, result in enumerate(exported.results):
        whole = printed(exported, place, MOST_ROWS, MOST_COLUMNS)
        part = _narrowed(whole, exported.user.locale)
        picture = as_png(chart_svg(part.chart, CHART_WIDTH, figures=True)) if part.chart else None
        title = exported.titles[place] if exported.titles else ""
        reading = (
            " · ".join(details_of(result.reading)) if title == title_of(result.reading) else result.reading
        )
        figures = figures_of(exported, place, whole)
        # A dashboard's tile looks as it does on the screen. Its rows are in the text and in the file.
        is_chart = exported.components[place].kind == "chart"
        chart_only = bool(title and picture and is_chart and len(result.rows) <= MOST_ROWS)
        blocks.append(Block(title, reading, part, figures, picture, f"chart{place}@fidara", chart_only))
    return blocks


def _narrowed(part: Printed, locale: str) -> Printed:
    """A wide table keeps its first column and its first few figures, and as many of the next columns as fit."""
    count = len(part.headings)
    if count <= MOST_COLUMNS:
        return part
    figures = [place for place in range(count) if part.figures[place]][: MOST_COLUMNS // 2]
    kept = sorted(list(dict.fromkeys([0, *figures, *range(count)]))[:MOST_COLUMNS])

    def cut(cells: list[Cell]) -> list[Cell]:
        return cells and [cells[place] for place in kept]

    return replace(
        part,
        headings=cut(part.headings),
        figures=cut(part.figures),
        rows=[cut(row) for row in part.rows],
        total=cut(part.total),
        notes=[say("mail_some_columns", locale, shown=len(kept), count=count), *part.notes],
    )


def _body(content: Content, file: File | None) -> EmailMessage:
    message = EmailMessage(POLICY)
    message.set_content(as_text(content))
    message.add_alternative(as_html(content), subtype="html")
    page = cast(EmailMessage, message.get_body(("html",)))
    for block in content.blocks:
        if block.picture:
            page.add_related(block.picture, "image", "png", cid=f"<{block.picture_id}>", disposition="inline")
    if file:
        message.add_attachment(file.content, *file.media_type.split("/"), filename=file.name)
    return message
