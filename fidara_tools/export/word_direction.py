"""A Word document laid out from right to left. Word does not work that out from the text."""

from copy import deepcopy

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from fidara_core.text import RTL_LETTER

# What follows `bidi` in a paragraph's properties, whose order the schema fixes.
_AFTER_BIDI = ("w:spacing", "w:ind", "w:contextualSpacing", "w:jc", "w:outlineLvl", "w:rPr", "w:sectPr")


def turn_round(document: Document, language: str) -> None:
    body, styles = document.element.body, document.styles.element
    # In a right-to-left paragraph, LibreOffice spells a chart's Latin labels and figures backwards.
    for paragraph in body.xpath(".//w:p[not(.//w:drawing)]"):
        properties = paragraph.get_or_add_pPr()
        properties.jc_val = None  # Figures line up on the right, which is now where lines start.
        properties.insert_element_before(OxmlElement("w:bidi"), *_AFTER_BIDI)
    for table in body.xpath(".//w:tblPr"):
        table.insert(0, OxmlElement("w:bidiVisual"))
    for run in body.xpath(".//w:r"):
        if RTL_LETTER.search(run.text):
            run.get_or_add_rPr().get_or_add_rtl()
    # Such scripts have a weight and a size of their own.
    for root in (body, styles):
        for name in ("b", "sz"):
            for given in root.xpath(f".//w:rPr/w:{name}"):
                for earlier in given.getparent().findall(qn(f"w:{name}Cs")):
                    given.getparent().remove(earlier)
                twin = deepcopy(given)
                twin.tag = qn(f"w:{name}Cs")
                given.addnext(twin)
    for given in styles.xpath(".//w:lang"):
        given.set(qn("w:bidi"), language)
