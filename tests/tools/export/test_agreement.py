"""Seeded results read the same on the screen, whose own TypeScript runs here, and in every export."""

import csv
import io
import json
import re
import subprocess
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from html import unescape
from pathlib import Path
from random import Random

import docx
import pytest

from fidara_core import Result, User
from fidara_core.api.wire import to_wire
from fidara_core.ir import Plan, ResultColumn
from fidara_core.turn.components import pick_component
from fidara_tools.export.cells import Exported, say
from fidara_tools.export.charts import chart_of
from fidara_tools.export.comma_separated import write_csv
from fidara_tools.export.excel import write_excel
from fidara_tools.export.page import write_page
from fidara_tools.export.word import write_word
from tests.support.services import require_program

RENDER = Path(__file__).parents[3] / "fidara_web/frontend/test/render.mjs"
PLAN = Plan.model_validate({"steps": [{"name": "result", "from": "orders"}]})
LOCALES = ("en-US", "en-US", "en-US", "de-DE", "fr-FR", "en-IN", "es-ES", "nl-NL", "sv-SE", "pt-BR")
MONTHS = {"month": 1, "quarter": 3, "year": 12, "fiscal_quarter": 3, "fiscal_year": 12}
FIGURES = (
    {"type": "decimal", "scale": 2, "unit": "USD", "additive": True},
    {"type": "decimal", "scale": 2, "unit": "CHF", "additive": True, "compares": "change"},
    {"type": "decimal", "scale": 3, "unit": 'kg "net"; 0%', "additive": True},
    {"type": "decimal", "unit": "EUR"},
    {"type": "integer", "additive": True},
    {"type": "number"},
    {"type": "decimal", "percent": True},
    {"type": "decimal", "percent": True, "compares": "growth"},
    {"type": "decimal", "percent": True, "compares": "change"},
    {"type": "decimal", "unit": "%"},
    {"type": "decimal", "unit": "%", "compares": "change"},
)


def column(name, type, role, **more):
    return ResultColumn(name=name, label=name.capitalize(), type=type, role=role, **more)


def periods(dice):
    grain = dice.choice(["day", "week", *MONTHS])
    steps = sorted(dice.sample(range(8), dice.randint(2, 5)))
    first = 3 if "fiscal" in grain else 0
    months = [divmod(first + step * MONTHS.get(grain, 0), 12) for step in steps]
    days = [date(2025 + years, month + 1, 1) for years, month in months]
    if grain not in MONTHS:
        days = [date(2025, 12, 22) + timedelta(step * (7 if grain == "week" else 1)) for step in steps]
    partial = (days[-1].isoformat(),) * dice.randint(0, 1)
    return [column("period", "date", "time", grain=grain, partial=partial)], [(day,) for day in days]


def methods(dice):
    labels = {"bank_transfer": "Bank transfer", "card": "Card"}
    values = dice.sample(["bank_transfer", "card", "other", None, "007"], 3)
    return [column("method", "string", "dimension", labels=labels)], [(value,) for value in values]


def flags(_):
    return [column("paid", "boolean", "dimension")], [(True,), (False,)]


def people(dice):
    columns = [
        column("first", "string", "dimension", source="staff.first", surname="last"),
        column("last", "string", "dimension", source="staff.last"),
        column("id", "integer", "key", source="staff.id"),
    ]
    return columns, dice.sample(
        [("Ann", "Lee", 1001), ("Ann", "Lee", 1002), (None, "Ode", 3), ("Bo", "", 4)], 3
    )


def figure(dice, of):
    if dice.random() < 0.1:
        return None
    digits = dice.choice([0, dice.randint(-99, 99), dice.randint(-(10**7), 10**9), dice.randint(0, 10**5)])
    value = Decimal(digits).scaleb(-(of.scale or dice.randint(2, 8)))
    return digits if of.type == "integer" else float(value) if of.type == "number" else value


def grouped(dice):
    columns, groups = [], [()]
    for make in dice.sample([periods, methods, flags, people], dice.randint(1, 2)):
        keys, values = make(dice)
        columns, groups = columns + keys, [group + value for group in groups for value in values]
    groups = [group for place, group in enumerate(groups) if place < 2 or dice.random() < 0.85]
    figures = [column(f"f{n}", role="measure", **dice.choice(FIGURES)) for n in range(dice.choice([1, 1, 3]))]
    return columns + figures, [(*group, *(figure(dice, each) for each in figures)) for group in groups]


def listed(dice):
    amount = column("amount", "decimal", "detail", scale=2, unit_column="currency")
    columns = [
        column("order_no", "integer", "detail"),
        column("placed", "datetime", "detail"),
        column("due", "date", "detail"),
        column("currency", "string", "detail"),
        amount,
    ]
    times = [datetime(2026, 1, 1) + timedelta(minutes=dice.randrange(500_000)) for _ in range(3)]
    currencies = ["USD", "EUR", "GBP", None]
    return columns, [(10_042, at, at.date(), dice.choice(currencies), figure(dice, amount)) for at in times]


@pytest.fixture(scope="module")
def cases():
    """Each export, with what the screen shows of it."""
    dice, exports = Random(14), []
    for number in range(120):
        columns, rows = (grouped if number % 6 else listed)(dice)
        result = Result(PLAN, tuple(columns), rows, True, "Figures", datetime(2026, 3, 1, tzinfo=UTC))
        user = User("7", locale=dice.choice(LOCALES))
        exports.append(Exported("figures", "", [result], [pick_component(result)], user))
    wire = [
        {
            "columns": [column.model_dump() for column in each.results[0].columns],
            "rows": [list(map(to_wire, row)) for row in each.results[0].rows],
            "component": each.components[0].model_dump(),
            "locale": each.user.locale,
        }
        for each in exports
    ]
    command = [require_program("node"), RENDER]
    done = subprocess.run(command, input=json.dumps(wire), capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return list(zip(exports, plain(json.loads(done.stdout)), strict=True))


def plain(texts):
    """Versions of Unicode's data differ in which kind of space they use, and in the case of "am"."""
    if isinstance(texts, dict):
        return {key: plain(each) for key, each in texts.items()}
    if isinstance(texts, list):
        return [plain(each) for each in texts]
    if not isinstance(texts, str):
        return texts
    return re.sub(" [ap]m$", lambda found: found[0].upper(), re.sub(r"\s", " ", texts))


def assert_as_on_screen(rows, screen, locale="en"):
    if not screen["pivot"]:
        total = [[say("total", locale), *screen["total"][1:]]] if any(screen["total"]) else []
        assert plain(rows) == screen["table"] + total
        return
    down, across = len(screen["pivot"]), len(screen["pivot"][0])
    assert plain([row[:across] for row in rows[:down]]) == screen["pivot"]
    assert plain([row[-1] for row in rows[down:]]) == [text for text in screen["total"] if text]


def test_word_and_the_page_agree_with_the_screen(cases):
    assert sum(bool(screen["pivot"]) for _, screen in cases) >= 5
    for export, screen in cases:
        (table,) = docx.Document(io.BytesIO(write_word(export))).tables
        assert_as_on_screen(
            [[cell.text for cell in row.cells] for row in table.rows], screen, export.user.locale
        )
        lines = re.findall("<tr>(.*?)</tr>", write_page(export))
        cells = [list(map(unescape, re.findall("<t[dh][^>]*>(.*?)</t[dh]>", line))) for line in lines]
        assert_as_on_screen(cells, screen, export.user.locale)


def test_charts_agree_with_the_screen(cases):
    charted = [(export, screen["chart"]) for export, screen in cases if screen["chart"]]
    assert len(charted) >= 30
    for export, on_screen in charted:
        chart = chart_of(export.results[0], export.components[0], export.user.locale)
        series = [
            [each.name, [chart.table.text(row, place) for row in chart.table.rows]]
            for place, each in enumerate(chart.series, 1)
        ]
        assert plain({"labels": chart.labels, "stacked": chart.stacked, "series": series}) == on_screen


def test_csv_has_the_screens_words_and_its_figures_in_full(cases):
    for export, screen in (case for case in cases if case[0].user.locale == "en-US"):
        header, *rows = csv.reader(io.StringIO(write_csv(export.results[0], "en-US").decode("utf-8-sig")))
        headings, *shown = screen["table"]
        assert [each.partition(" (")[0] for each in header if each != "Notes"] == headings
        for row, texts in zip(plain(rows), shown, strict=True):
            for heading, field, text in zip(header, row, texts, strict=False):
                if text.endswith(" (part period)"):
                    assert row[-1] == f"{text}."
                assert_same_value(heading, field, text.removesuffix(" (part period)"))


def assert_same_value(heading, field, text):
    if field and re.match(r"F\d|Amount", heading):
        digits = re.search(r"[\d,.]+", text)[0]
        shown = Decimal(digits.replace(",", "")) * (-1 if text.startswith("-") else 1)
        assert Decimal(field).quantize(shown, ROUND_HALF_UP) == shown
        assert (heading.endswith("(%)"), heading.endswith("(points)")) == (
            text.endswith(f"{digits}%"),
            text.endswith("points"),
        )
    elif re.match(r"\d{4}-\d\d-\d\d", field):
        assert datetime.fromisoformat(field) == datetime.strptime(
            text, "%b %d, %Y" + ", %I:%M %p" * (":" in text)
        )
    else:
        assert (field or "–") == text


def test_excel_as_libreoffice_renders_it_agrees_with_the_screen(cases, tmp_path):
    """Office writes separators and months in its own language, which here is American English."""
    english = [case for case in cases if case[0].user.locale == "en-US"]
    results, components = zip(*((each.results[0], each.components[0]) for each, _ in english), strict=True)
    (tmp_path / "all.xlsx").write_bytes(
        write_excel(Exported("", "", results, components, english[0][0].user))
    )
    every_sheet_as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,-1"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [require_program("soffice", "libreoffice"), profile, "--headless", "--convert-to"]
    subprocess.run(
        [*command, every_sheet_as_shown, "all.xlsx"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
        timeout=180,
    )
    for number, (_, screen) in enumerate(english, 1):
        with (tmp_path / f"all-Answer {number}.csv").open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.reader(file) if any(row)]
        # A missing figure is an empty cell, where the screen has a dash.
        rows = [
            row if row[0] == "Total" and not screen["pivot"] else [each or "–" for each in row]
            for row in rows
        ]
        assert_as_on_screen(rows, screen)
