"""Word: the question, the answer, and each result as a table with its sources."""

import io
import re
from collections.abc import Sequence
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt, RGBColor

from fidara_core.text import capitalised, direction_of
from fidara_tools.export.cells import Exported, labelled, printable, provenance
from fidara_tools.export.report_parts import Printed, printed
from fidara_tools.export.word_chart import add_chart
from fidara_tools.export.word_direction import turn_round

LANDSCAPE_PIVOT_COLUMNS = 14
PORTRAIT_COLUMNS = 6
WORD_COLUMNS = 63
_TABLE_LOOK = (
    '<w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders>'
    '<w:bottom w:val="single" w:sz="4" w:color="D1D5DB"/>'
    '<w:insideH w:val="single" w:sz="4" w:color="E5E7EB"/>'
    '</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>'
    '<w:top w:w="50" w:type="dxa"/><w:left w:w="90" w:type="dxa"/>'
    '<w:bottom w:w="50" w:type="dxa"/><w:right w:w="90" w:type="dxa"/></w:tblCellMar></w:tblPr>'
)


def write_word(exported: Exported) -> bytes:
    parts = [
        printed(exported, place, len(result.rows), LANDSCAPE_PIVOT_COLUMNS)
        for place, result in enumerate(exported.results)
    ]
    document, width = new_document(exported.question, max(len(part.headings) for part in parts))
    document.add_paragraph(printable(exported.text))
    for result, part in zip(exported.results, parts, strict=True):
        if len(parts) > 1:
            document.add_heading(printable(result.reading), level=2)
        if part.chart:
            add_chart(document, part.chart, width)
        add_table(document, part, width)
        add_facts(document, labelled(provenance(result, exported.user), exported.user.locale))
    return saved(document, exported.user.locale)


def new_document(title: str, columns: int) -> tuple[Document, int]:
    """A document that suits tables of so many columns, and the width of its text in twips."""
    document = docx.Document()
    width = _set_up(document, columns)
    document.core_properties.title = printable(title)[:255]
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading(printable(capitalised(title)), level=1)
    return document, width


def add_table(document: Document, part: Printed, width: int) -> None:
    if part.warning:
        warning = document.add_paragraph().add_run(part.warning)
        warning.bold, warning.font.color.rgb = True, RGBColor(0xB9, 0x1C, 0x1C)
    for first in range(0, len(part.headings), WORD_COLUMNS):
        table = parse_xml(_table(part, slice(first, first + WORD_COLUMNS), width))
        # lxml takes quadratic time to move one large element between documents.
        place = document.add_table(0, 0)._tbl
        place[:] = list(table)
        document.add_paragraph(style="Cell")
    for note in part.notes:
        document.add_paragraph(note, style="Cell").paragraph_format.space_after = Pt(8)


def add_facts(document: Document, facts: Sequence[tuple[str, str]]) -> None:
    for label, value in facts:
        line = document.add_paragraph(style="Source")
        line.add_run(f"{label}: ").bold = True
        line.add_run(value)


def saved(document: Document, locale: str) -> bytes:
    if direction_of(locale) == "rtl":
        turn_round(document, locale.replace("_", "-"))
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _set_up(document: Document, columns: int) -> int:
    """Set the page and the styles, and give the width of the text in twips."""
    section = document.sections[0]
    across, down, margin = Cm(21), Cm(29.7), Cm(2)
    if columns > PORTRAIT_COLUMNS:
        across, down, section.orientation = down, across, WD_ORIENT.LANDSCAPE
    section.page_width, section.page_height = across, down
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = margin
    styles = document.styles
    styles["Normal"].font.name = "Calibri"
    styles["Heading 1"].font.size, styles["Heading 1"].font.color.rgb = Pt(18), RGBColor(0x11, 0x18, 0x27)
    styles["Heading 1"].paragraph_format.space_after = Pt(6)
    for name, size in (("Cell", 9.5 if columns <= 10 else 7), ("Source", 9)):
        style = styles.add_style(name, styles["Normal"].type)
        style.base_style, style.font.size = styles["Normal"], Pt(size)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(0), 1
    styles["Source"].font.color.rgb = RGBColor(0x4B, 0x55, 0x63)
    return int(across.twips - 2 * margin.twips)


def _table(part: Printed, columns: slice, width: int) -> str:
    """Written as XML, because python-docx takes minutes to add tens of thousands of rows."""
    header, total, figures = part.headings[columns], part.total[columns], part.figures[columns]
    rows = [row[columns] for row in part.rows]
    # A heading may wrap between its words.
    needs = [
        min(max(map(len, [*head.split(), *cells, ""])), 40) + 4
        for head, *cells in zip(header, *rows, *filter(None, [total]), strict=True)
    ]
    grid = "".join(f'<w:gridCol w:w="{width * need // sum(needs)}"/>' for need in needs)
    body = "".join(_row(row, figures) for row in rows) + (_row(total, figures, bold=True) if total else "")
    return (
        f"<w:tbl {nsdecls('w')}>{_TABLE_LOOK}<w:tblGrid>{grid}</w:tblGrid>"
        f"{_row(header, figures, header=True)}{body}</w:tbl>"
    )


def _row(texts: Sequence[str], figures: Sequence[bool], *, header: bool = False, bold: bool = False) -> str:
    shade = '<w:tcPr><w:shd w:val="clear" w:fill="1F2937"/></w:tcPr>' if header else ""
    font = '<w:rPr><w:b/><w:color w:val="FFFFFF"/></w:rPr>' if header else "<w:rPr><w:b/></w:rPr>" * bold
    cells = []
    for text, figure in zip(texts, figures, strict=True):
        align = '<w:jc w:val="right"/>' if figure else ""
        lines = "<w:br/>".join(
            f'<w:t xml:space="preserve">{escape(line)}</w:t>' for line in re.split("\r\n?|\n", text)
        )
        paragraph = f'<w:p><w:pPr><w:pStyle w:val="Cell"/>{align}</w:pPr><w:r>{font}{lines}</w:r></w:p>'
        cells.append(f"<w:tc>{shade}{paragraph}</w:tc>")
    return f"<w:tr>{'<w:trPr><w:tblHeader/></w:trPr>' if header else ''}{''.join(cells)}</w:tr>"
