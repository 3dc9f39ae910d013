"""A report in Word: its text, with citations that link to the sources at the end."""

from collections.abc import Sequence

from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph

from fidara_core import Report, Span
from fidara_tools.export.cells import Exported, printable, say
from fidara_tools.export.report_parts import EXHIBIT_ROWS, printed, source_facts
from fidara_tools.export.word import add_facts, add_table, new_document, saved
from fidara_tools.export.word_chart import add_chart


def write_word_report(exported: Exported, report: Report) -> bytes:
    document, width = new_document(report.title, columns=1)
    for name, size in (("Heading 2", 13), ("Heading 3", 10.5), ("Caption", 10)):
        font = document.styles[name].font
        font.size, font.color.rgb = Pt(size), RGBColor(0x11, 0x18, 0x27)
    document.styles["Caption"].paragraph_format.keep_with_next = True
    locale = exported.user.locale
    if report.title != exported.question:
        document.add_paragraph(
            printable(exported.question), style="Source"
        ).paragraph_format.space_after = Pt(10)
    for spans in report.summary:
        _write(document.add_paragraph(), spans)
    for section in report.sections:
        document.add_heading(printable(section.heading), level=2)
        for spans in section.paragraphs:
            _write(document.add_paragraph(), spans)
        for number in section.exhibits:
            part, label = printed(exported, number - 1, EXHIBIT_ROWS), report.sources[number - 1].label
            _write(document.add_paragraph(style="Caption"), [Span(text=label, cites=[number])])
            if part.chart:
                add_chart(document, part.chart, width)
            add_table(document, part, width)
    if report.unanswered:
        document.add_heading(say("not_answered", locale), level=2)
        for each in report.unanswered:
            document.add_paragraph(printable(f"{each.topic}: {each.reason}"), style="List Bullet")
    _add_sources(document, exported, report, width)
    return saved(document, locale)


def _add_sources(document: Document, exported: Exported, report: Report, width: int) -> None:
    document.add_heading(say("sources", exported.user.locale), level=2)
    exhibited = {number for section in report.sections for number in section.exhibits}
    for number, (source, result) in enumerate(zip(report.sources, exported.results, strict=True), 1):
        heading = document.add_heading(printable(f"[{number}] {source.label}"), level=3)._p
        heading.append(
            parse_xml(f'<w:bookmarkStart {nsdecls("w")} w:id="{number}" w:name="source{number}"/>')
        )
        heading.append(parse_xml(f'<w:bookmarkEnd {nsdecls("w")} w:id="{number}"/>'))
        add_facts(document, source_facts(exported, source, result))
        if source.code:
            font = document.add_paragraph(style="Source").add_run(printable(source.code)).font
            font.name, font.size = "Courier New", Pt(8)
        if number not in exhibited:
            document.add_paragraph(style="Cell")
            add_table(document, printed(exported, number - 1, EXHIBIT_ROWS), width)


def _write(paragraph: Paragraph, spans: Sequence[Span]) -> None:
    for span in spans:
        paragraph.add_run(printable(span.text))
        for number in span.cites:
            look = '<w:rPr><w:color w:val="4338CA"/><w:vertAlign w:val="superscript"/></w:rPr>'
            run = f"<w:r>{look}<w:t>[{number}]</w:t></w:r>"
            paragraph._p.append(
                parse_xml(f'<w:hyperlink {nsdecls("w")} w:anchor="source{number}">{run}</w:hyperlink>')
            )
