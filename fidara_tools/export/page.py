"""A report as one page of HTML that loads nothing. A public link shows it, and the PDF is printed from it."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from fidara_core import Invalid, Span
from fidara_core.text import direction_of
from fidara_tools.export.cells import Exported, printable, say
from fidara_tools.export.chart_labels import lay_labels_over
from fidara_tools.export.report_parts import EXHIBIT_ROWS, Printed, printed, report_of, source_facts
from fidara_tools.export.svg import draw

# An answer that is no report is all table, so it gets more of its rows.
ANSWER_ROWS = 500
STYLE = Path(__file__).with_name("report.css")
WIDE_COLUMNS = 7


def write_page(exported: Exported) -> str:
    title, language = _text(report_of(exported).title), _text(exported.user.locale.replace("_", "-"))
    return (
        f'<!doctype html><html lang="{language}" dir="{direction_of(exported.user.locale)}"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>'
        f"<style>{STYLE.read_text(encoding='utf-8')}</style><body><main>{''.join(_body(exported))}</main></html>"
    )


def write_pdf(exported: Exported) -> bytes:
    return print_page(write_page(exported), exported.user.locale)


def print_page(page: str, locale: str = "en") -> bytes:
    """HTML as PDF. It loads nothing, and raises `Invalid` where PDF export is not installed."""
    try:
        from weasyprint import HTML, URLFetcher
    except (ImportError, OSError):  # The second is what a missing Pango raises.
        raise Invalid(say("no_pdf", locale)) from None
    return bytes(HTML(string=lay_labels_over(page), url_fetcher=URLFetcher(allowed_protocols=())).write_pdf())


def _body(exported: Exported) -> Iterator[str]:
    report, locale = report_of(exported), exported.user.locale
    most = EXHIBIT_ROWS if exported.report else ANSWER_ROWS
    yield f'<h1 dir="auto">{_text(report.title)}</h1>'
    if exported.report and report.title != exported.question:
        yield f'<p class="asked" dir="auto">{_text(exported.question)}</p>'
    yield f'<div class="summary">{"".join(map(_paragraph, report.summary))}</div>'
    for section in report.sections:
        yield f'<h2 dir="auto">{_text(section.heading)}</h2>{"".join(map(_paragraph, section.paragraphs))}'
        for number in section.exhibits:
            part = printed(exported, number - 1, most)
            caption = f'<p class="caption">{_text(report.sources[number - 1].label)}{_cites([number])}</p>'
            if part.chart:
                caption = f'<div class="drawing">{caption}{draw(part.chart)}</div>'
            yield f"<figure>{caption}{_table(part)}</figure>"
    if report.unanswered:
        items = (f"<li><b>{_text(each.topic)}</b>: {_text(each.reason)}</li>" for each in report.unanswered)
        yield f"<h2>{say('not_answered', locale)}</h2><ul>{''.join(items)}</ul>"
    yield f"<h2>{say('sources', locale)}</h2>"
    exhibited = {number for section in report.sections for number in section.exhibits}
    for number, (source, result) in enumerate(zip(report.sources, exported.results, strict=True), 1):
        yield f'<section id="source-{number}"><h3>[{number}] {_text(source.label)}</h3>'
        for label, value in source_facts(exported, source, result):
            yield f'<p class="facts"><b>{label}:</b> {_text(value)}</p>'
        yield f"<pre>{_text(source.code)}</pre>" if source.code else ""
        yield ("" if number in exhibited else _table(printed(exported, number - 1, most))) + "</section>"


def _paragraph(spans: Sequence[Span]) -> str:
    return f'<p dir="auto">{"".join(_text(span.text) + _cites(span.cites) for span in spans)}</p>'


def _cites(numbers: Sequence[int]) -> str:
    return "".join(f'<sup><a href="#source-{number}">[{number}]</a></sup>' for number in numbers)


def _table(part: Printed) -> str:
    looks = [' class="number"' if figure else "" for figure in part.figures]

    def line(texts: Sequence[str], tag: str = "td") -> str:
        cells = (f"<{tag}{look}>{_text(text)}</{tag}>" for text, look in zip(texts, looks, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    # A <tfoot> would be printed on every page, where it would pass for that page's total.
    total = f'<tbody class="total">{line(part.total)}</tbody>' if part.total else ""
    table = f"<thead>{line(part.headings, 'th')}</thead><tbody>{''.join(map(line, part.rows))}</tbody>{total}"
    look = ' class="wide"' if len(looks) > WIDE_COLUMNS else ""
    notes = "".join(f'<p class="note" dir="auto">{_text(note)}</p>' for note in part.notes)
    warning = f'<p class="warning">{part.warning}</p>' if part.warning else ""
    return f'<div class="rows"><table{look}>{table}</table></div>{notes}{warning}'


def _text(text: str) -> str:
    return escape(printable(text))
