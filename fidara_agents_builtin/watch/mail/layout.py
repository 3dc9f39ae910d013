"""A mail's text and HTML. Mail programs drop style sheets, so it is tables with inline styles. All text is escaped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from fidara_agents_builtin.watch.figures import Figure
from fidara_agents_builtin.watch.wording import say
from fidara_core import Site
from fidara_core.text import direction_of
from fidara_tools.export import Printed

FONT = "font-family:Inter,-apple-system,'Segoe UI',Helvetica,Arial,sans-serif"
MUTED = "color:#5c6474;font-size:13px"
LINE = "1px solid #e6e8ee"


@dataclass(frozen=True)
class Block:
    """One result, with its chart as a PNG. A dashboard's have a `title`."""

    title: str
    reading: str
    part: Printed
    figures: Sequence[Figure]
    picture: bytes | None
    picture_id: str
    chart_only: bool

    @property
    def notes(self) -> list[str]:
        return [*filter(None, [self.part.warning]), *self.part.notes]


@dataclass(frozen=True)
class Content:
    locale: str
    site: Site
    kind: str
    title: str
    headline: str
    blocks: Sequence[Block]
    remark: str
    why: str
    stop_url: str | None


def as_text(content: Content) -> str:
    paragraphs = [content.title, content.headline]
    for block in content.blocks:
        rows = [block.part.headings, *block.part.rows, block.part.total] if block.part.rows else []
        paragraphs += [
            block.title,
            block.reading,
            "\n".join(" | ".join(row) for row in rows if row),
            *block.notes,
        ]
    stop = content.stop_url and f"{say('mail_stop', content.locale)}: {content.stop_url}"
    paragraphs += [content.remark, content.why, stop or say("mail_stop_in_chat", content.locale)]
    return "\n\n".join(filter(None, paragraphs))


def as_html(content: Content) -> str:
    locale, site, direction = content.locale, content.site, direction_of(content.locale)
    card = [
        _paragraph(content.kind, f"color:{site.accent};font-size:13px;font-weight:600;margin:0"),
        f'<h1 dir="auto" style="margin:4px 0 12px;font-size:21px;line-height:1.3">{escape(content.title)}</h1>',
        _paragraph(content.headline, "font-size:16px;margin:0"),
        *(html for block in content.blocks for html in _block(block, locale)),
        _paragraph(content.remark, f"{MUTED};margin:16px 0 0"),
    ]
    if site.app_url:
        look = f"background:{site.accent};color:#ffffff;padding:9px 16px;border-radius:8px;font-weight:600"
        link = _link(
            site.app_url, say("mail_open", locale), f"display:inline-block;text-decoration:none;{look}"
        )
        card.append(f'<p style="margin:20px 0 0">{link}</p>')
    stop = content.stop_url and _link(content.stop_url, say("mail_stop", locale), "color:#5c6474")
    footer = f"{escape(content.why)}<br>{stop or escape(say('mail_stop_in_chat', locale))}"
    return (
        f'<!doctype html><html lang="{escape(locale)}" dir="{direction}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta name="color-scheme" content="light"><title>{escape(content.title)}</title></head>'
        '<body style="margin:0;padding:16px 8px;background:#f3f4f7">'
        f'<table role="presentation" dir="{direction}" align="center" width="100%" cellspacing="0" cellpadding="0" '
        f'style="max-width:680px;{FONT};font-size:14px;line-height:1.5;color:#171a21">'
        f'<tr><td style="background:#ffffff;border:{LINE};border-radius:12px;padding:24px 20px;'
        f'overflow-wrap:break-word">{"".join(card)}</td></tr>'
        f'<tr><td style="padding:14px 20px;{MUTED}">{footer}</td></tr></table></body></html>'
    )


def _block(block: Block, locale: str) -> Iterator[str]:
    part = block.part
    yield f'<div style="margin:18px 0 16px;border-top:{LINE}"></div>'
    if block.title:
        yield f'<h2 dir="auto" style="margin:0 0 2px;font-size:15px">{escape(block.title)}</h2>'
    yield _paragraph(block.reading, f"{MUTED};margin:0 0 8px")
    if block.picture and part.chart:
        series = part.chart.series
        keys = (f'<span style="color:#{each.colour}">■</span>&nbsp;{escape(each.name)}' for each in series)
        if len(series) > 1:
            yield f'<p style="margin:0;{MUTED}">{" &nbsp; ".join(keys)}</p>'
        alt = escape(say("mail_chart", locale, reading=block.title or block.reading))
        look = "display:block;width:100%;max-width:560px;height:auto;margin:0 auto 12px"
        yield f'<img src="cid:{block.picture_id}" alt="{alt}" width="560" style="{look}">'
    for figure in block.figures:
        yield _paragraph("" if figure.label == block.title else figure.label, f"{MUTED};margin:8px 0 0")
        yield _paragraph(figure.text, "font-size:28px;font-weight:600;line-height:1.2;margin:0")
        yield _paragraph(figure.beside, "margin:2px 0 0")
    if part.rows and not (block.figures or block.chart_only):
        # One that is too wide widens the mail. Cut off, a figure would read as another.
        yield _table(part, locale)
    for note in block.notes:
        yield _paragraph(note, f"{MUTED};margin:8px 0 0")


def _table(part: Printed, locale: str) -> str:
    start = "right" if direction_of(locale) == "rtl" else "left"

    def row(texts: Sequence[str], tag: str = "td", look: str = "") -> str:
        cells = (
            f'<{tag} align="{"right" if figure else start}" style="padding:7px 8px;border-bottom:{LINE};{look}'
            f'{";white-space:nowrap" if figure and tag == "td" else ""}">{escape(text)}</{tag}>'
            for text, figure in zip(texts, part.figures, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    head = row(part.headings, "th", "color:#5c6474;font-weight:600;background:#f8f9fb")
    total = row(part.total, look="font-weight:600") if part.total else ""
    rows = "".join(map(row, part.rows))
    size = 12 if len(part.headings) > 4 else 14
    return f'<table width="100%" cellspacing="0" style="font-size:{size}px">{head}{rows}{total}</table>'


def _paragraph(text: str, look: str) -> str:
    return f'<p dir="auto" style="{look}">{escape(text)}</p>' if text else ""


def _link(url: str, text: str, look: str) -> str:
    return f'<a href="{escape(url)}" style="{look}">{escape(text)}</a>'
