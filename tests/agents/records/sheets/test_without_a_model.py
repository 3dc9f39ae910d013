"""A file's jobs with no model: code reads the headers, and the user picks the rest."""

import pytest

from fidara_core.testing import sample_app
from tests.agents.records.sheets.test_hidden_rows import ROWS, filtered
from tests.agents.records.sheets.test_import import apply
from tests.support.api import open_api
from tests.support.sheets import Desk, workbook

NAMES = "Customer\nHarbor Supply\nPioneer Machine\n"
REVENUE = "Total (sum over orders)"


@pytest.fixture
async def desk():
    async with open_api(sample_app(writable=True)) as api:
        yield Desk(api, None)


async def send(desk, content, message="plan.csv", *picks):
    """Attaches a file, says something, and clicks these options in turn."""
    await desk.upload(content, "plan.csv" if isinstance(content, str) else "plan.xlsx")
    answer = await desk.api.ask(desk.token, message, file_ids=[desk.file_id])
    for pick in picks:
        answer = await desk.choose(answer, pick)
    return answer


def labels(answer):
    return [option["label"] for option in answer["ask"]["options"]]


async def test_a_file_is_offered_the_jobs_that_fit_it(desk):
    assert labels(await send(desk, NAMES)) == ["Import its rows", "Fill it from the app"]
    answer = await send(desk, "Item,Cost\na,1.25\nb,2\n", "plan.csv", "Add a total row")
    assert answer["model_calls"] == 0 and (await desk.cells())[3] == ["Total", 3.25]


async def test_a_files_name_is_no_request(desk):
    name = "budget vs actual.csv"
    answer = await desk.api.ask("admin", name, file_ids=[await desk.upload("Region,Budget\nWest,1\n", name)])
    assert answer["text"].endswith("What shall I do with it?")


async def test_a_request_with_words_that_code_cannot_read_does_nothing(desk):
    for message in ("import only the first", "add a total of the large ones", "sort it"):
        answer = await send(desk, "Customer,Cost\na,1.25\nb,2\n", message)
        assert "I can do these" in answer["text"] and not answer["proposal"] and not answer["file"]
    answer = await send(desk, NAMES, "fill in revenue from the moon")
    assert "cannot read “revenue from the moon”" in answer["text"] and not answer["file"]


async def test_headers_are_matched_to_fields_and_shown(desk):
    sheet = "Client name,Amount,State,Ordered on,Remark\nHarbor Supply,12.5,open,2025-05-01,rush\n"
    asked = await send(desk, sheet, "import these", "New orders")
    assert asked["text"] == "Which column holds “Total”?" and labels(asked) == ["Amount", "Remark"]
    answer = await desk.choose(asked, "Amount")
    assert "“State” → Status" in answer["text"] and "Not imported: “Remark”" in answer["text"]
    assert len((await desk.ok("GET", "/view"))["imports"]["plan"]["fields"]) == 4
    await apply(desk, answer["proposal"])
    [write] = desk.api.app.writes
    assert (write["set"]["status"], float(write["set"]["total"])) == ("open", 12.5)


async def test_an_update_names_its_records_and_hidden_rows_are_asked_about(desk):
    answer = await send(desk, "Customer,Region\nHarbor Supply,North\n", "import", "existing customers")
    await apply(desk, answer["proposal"])
    assert [(each["op"], each["set"]) for each in desk.api.app.writes] == [("update", {"region": "North"})]
    answer = await send(desk, workbook(ROWS, filtered), "import", "New customers", "Only the 2 rows")
    assert answer["proposal"]["counts"] == {"ready": 2} and "“Company” → Name" in answer["text"]


async def test_the_figure_and_the_period_are_asked_for_where_no_header_gives_them(desk):
    asked = await send(desk, "Region,Budget,Actual\nWest,1,\nEast,2,\n", "plan.csv", "Fill")
    assert asked["text"] == "What goes in “Actual”?"
    asked = await desk.choose(asked, REVENUE)
    assert asked["text"] == "For which period?"
    await desk.choose(asked, "Last quarter")
    assert [row[2] for row in await desk.cells()] == ["Actual", 18500, 7200.5]


async def test_headers_give_figures_periods_and_a_records_own_values(desk):
    sheet = "Customer,Region,Revenue Q1,Revenue Q2,Number of orders this year\nHarbor Supply,,,,\n"
    asked = await send(desk, sheet, "fill it")
    assert "Which year" in asked["text"]
    await desk.choose(asked, "2025")
    assert (await desk.cells())[1] == ["Harbor Supply", "East", 7200.5, 1000, 2]


async def test_a_typed_request_adds_a_column_for_each_quarter_and_later_messages_go_on(desk):
    desk.api.app.database.execute("UPDATE orders SET ordered_on = date(ordered_on, '-1 year')")
    answer = await send(desk, NAMES, "fill in last year's revenue by quarter")
    assert await desk.cells() == [
        ["Customer", "Q1 2024", "Q2 2024", "Q3 2024", "Q4 2024"],
        ["Harbor Supply", 7200.5, 1000, 0, 0],
        ["Pioneer Machine", 15000, 0, 0, 0],
    ]
    chat = {"conversation_id": answer["conversation_id"]}
    await desk.api.ask("admin", "add a total", **chat)
    assert (await desk.cells())[3] == ["Total", 22200.5, 1000, 0, 0]
    assert (await desk.api.ask("admin", "how many customers", **chat))["rows"] == [[4]]


async def test_a_figure_never_goes_into_a_column_that_may_be_for_something_else(desk):
    asked = await send(desk, "Customer,Remark\nHarbor Supply,\n", "fill in revenue in 2025")
    assert labels(asked) == ["“Remark”", "A new column"]
    await desk.choose(asked, "A new column")
    assert (await desk.cells())[1] == ["Harbor Supply", None, 8200.5]


async def test_a_column_that_may_narrow_the_figures_is_asked_about(desk):
    asked = await send(desk, "Who,Region,Revenue 2025\nPioneer Machine,West,\nHarbor Supply,East,\n", "fill")
    assert asked["text"] == "What does “Who” hold?"
    await desk.choose(asked, "Name (2 of 2 found)")
    assert [row[2] for row in await desk.cells()][1:] == [15000, 8200.5]
    sheet = "Customer,Status,Revenue 2025\nPioneer Machine,open,\nHarbor Supply,open,\n"
    await send(desk, sheet, "fill", "Ignore this column")
    assert [row[2] for row in await desk.cells()][1:] == [15000, 8200.5]


@pytest.mark.parametrize("message", ["fill in this year's revenue", "fill the months with revenue this year"])
async def test_a_typed_period_gives_bare_months_their_year(desk, message):
    await send(desk, "Customer,Jan,Feb\nPioneer Machine,,\n", message)
    assert (await desk.cells())[1] == ["Pioneer Machine", 10000, 5000]


async def test_a_new_column_is_named_by_its_conditions_and_its_period(desk):
    await send(desk, NAMES, "fill in number of open orders", "This year")
    assert (await desk.cells())[:2] == [["Customer", "Number of open orders 2025"], ["Harbor Supply", 1]]
    await send(desk, NAMES, "fill in revenue since April 2025")
    assert (await desk.cells())[:2] == [["Customer", "Revenue since April 2025"], ["Harbor Supply", 1000]]


async def test_a_budget_is_compared(desk):
    sheet = "Region,Budget\nWest,20000\nEast,8000\n"
    answer = await send(desk, sheet, "my budget against actual revenue by region", "This year")
    assert "$26,700.50 against $28,000.00" in answer["text"]


async def test_a_period_that_has_no_whole_quarter_is_not_split(desk):
    answer = await send(desk, NAMES, "fill in last month's revenue by quarter")
    assert answer["text"].startswith("That period cannot be split by quarter.")
