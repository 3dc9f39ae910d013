import io
import subprocess
from decimal import Decimal

import docx
import pytest

from fidara_tools.export.page import write_page, write_pdf
from fidara_tools.export.word import write_word
from tests.support.services import require_program
from tests.tools.export.test_writers import BARS, REGION, REVENUE, exported, word_rows

ROWS = [("الشرق", Decimal(900)), ("West", Decimal(400))]


@pytest.mark.parametrize(("locale", "direction"), [("ar-EG", "rtl"), ("en", "ltr")])
def test_a_page_runs_the_way_of_its_language(locale, direction):
    page = write_page(exported([REGION, REVENUE], ROWS, locale=locale))
    assert f'<html lang="{locale}" dir="{direction}">' in page


def test_a_printed_chart_spells_an_arabic_label_as_its_table_does():
    require_program("pdftotext")
    pdf = write_pdf(exported([REGION, REVENUE], ROWS, BARS))
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert text.count("الشرق") == 2


def test_a_latin_cell_keeps_its_order_in_an_arabic_table():
    export = exported([REGION], [("+1 252 555 0122",), ("الشرق",)], locale="ar-EG")
    assert word_rows(export) == [["\u200e+1 252 555 0122\u200e"], ["الشرق"]]


def test_word_turns_round_all_but_its_charts():
    file = write_word(exported([REGION, REVENUE], ROWS, BARS, locale="ar-EG"))
    body = docx.Document(io.BytesIO(file)).element.body
    (chart,) = body.xpath(".//w:p[.//w:drawing]")
    assert body.xpath(".//w:p[not(w:pPr/w:bidi)]") == [chart]
