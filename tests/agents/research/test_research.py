import asyncio

import pytest

from fidara_core import ModelError
from fidara_core.store import tables
from fidara_core.testing import Harness
from tests.support.drafts import TOTAL, revenue
from tests.support.research import (
    DRAFTS,
    LARGEST_FIRST,
    REPORT,
    SHARES,
    asked,
    begin,
    research,
    researcher,
    topics,
    until,
)
from tests.support.sheets import open_desk

SUMMARY = "Pioneer Machine brought $15,000.00. [1] Revenue was $26,950.75 in all. [2]"


def writing(*summary):
    return REPORT | {"summary": list(summary), "sections": []}


async def test_keys_become_numbers_in_report_order_and_code_fills_the_figures():
    async with Harness.open(model=(model := researcher())) as harness:
        answer = await research(harness)
        assert await harness.fidara.store.all(tables.plan_cache.select()) == []
    assert (answer.text, answer.component.kind, answer.job.state) == (SUMMARY, "report", "done")
    assert [source.label for source in answer.report.sources] == ["Revenue by customer", "Revenue overall"]
    assert answer.report.sections[0].exhibits == [1]
    assert answer.parts[1].rows == [["26950.75"]]
    assert answer.model_calls == len(model.prompts) and model.steps.count("research_write") == 1
    assert not answer.replayable and not answer.parts[0].component.drillable


async def test_an_invented_figure_is_sent_back_once_and_then_removed():
    invented = writing("Revenue was {R1.1.revenue}. It grew 18% [R1]. Pioneer Machine led [R2].")
    async with Harness.open(model=(model := researcher(research_write=invented))) as harness:
        assert (await research(harness)).text == "Revenue was $26,950.75. [1] Pioneer Machine led. [2]"
        assert model.steps.count("research_write") == 2 and "it types 18%" in model.prompts[-1].parts[-1]
        model.says("research_write", invented, REPORT)
        assert (await research(harness)).text == SUMMARY


async def test_no_title_or_heading_carries_an_invented_figure():
    report = REPORT | {"title": "Up 18%", "sections": [{"heading": "A gain of 918", "exhibits": ["R2"]}]}
    outline = topics("revenue overall", "revenue by customer") | {"missing": ["The 918 lost deals"]}
    outline["topics"][0]["title"] = "Revenue up 18%"
    async with Harness.open(model=researcher(research_write=report, research_outline=outline)) as harness:
        assert "18" not in (await research(harness)).report.model_dump_json()


async def test_an_invented_citation_goes():
    report = writing("Pioneer Machine led [R2][R7] [3].") | {"sections": [{"exhibits": ["R7"]}]}
    async with Harness.open(model=researcher(research_write=report)) as harness:
        answer = await research(harness)
    assert (answer.text, len(answer.parts), answer.report.sections) == ("Pioneer Machine led. [1]", 1, [])


async def test_an_id_becomes_the_name_of_a_record_that_the_user_can_read():
    report = writing("Customer 1 led [R1]. Then came customer #3, by orders.total [R1].")
    async with Harness.open(model=(model := researcher("revenue by id", research_write=report))) as harness:
        answer = await research(harness)
        assert answer.text == "Pioneer Machine led. [1] Then came Harbor Supply, by total. [1]"
        shown = [
            cell
            for cell, column in zip(answer.parts[0].rows[0], answer.parts[0].columns, strict=True)
            if column.role != "key"
        ]
        assert shown == ["Pioneer Machine", "15000.00"]
        assert '1: "Pioneer Machine" | 15000.00\n' in model.sent("research_write")
        assert "Harbor" not in (await research(harness, "west")).model_dump_json()


async def test_a_rep_gets_no_cost_and_is_told_what_was_not_answered():
    model = researcher("revenue overall", "revenue by customer", "purchase costs", "the weather")
    async with Harness.open(model=model) as harness:
        answer = await research(harness, "west")
        assert not any("purchase_cost" in sql for sql, _ in harness.app.queries)
    assert "$18,500.00 in all" in answer.text and "Harbor" not in model.sent()
    assert [(each.topic, each.reason) for each in answer.report.unanswered] == [
        ("Purchase costs", "No data was found for it."),
        ("The weather", "No query was found that answers it."),
    ]


async def test_a_part_is_called_closed_only_if_the_app_restricts_it():
    missing = {"missing": ["What goods are bought for", "The weather"]}
    model = researcher(research_outline=topics("revenue overall", "revenue by customer") | missing)
    async with Harness.open(model=model) as harness:
        answer = await research(harness, "west")
    assert [each.reason for each in answer.report.unanswered] == [
        "The data for it is not available to you.",
        "No data was found for it.",
    ]


async def test_it_follows_up_and_a_mended_analysis_cites_what_it_was_made_from():
    broken = {"analyses": [SHARES | {"code": "SELECT nonsense FROM R2"}]} | topics("revenue by month")
    model = researcher(research_write=writing("{R3.1.name} made {R3.1.share}. January had {R4.1.revenue}."))
    model.says("research_review", broken, {"analyses": [SHARES]}, {})
    async with Harness.open(model=model) as harness:
        answer = await research(harness)
    assert answer.text == "Pioneer Machine made 55.7%. [1] January had $10,000.00. [2]"
    shares = answer.report.sources[0]
    assert (shares.made_from, len(answer.parts)) == ([3, 4], 4)
    assert "source_4.revenue / source_3.revenue" in shares.code


async def test_a_restart_in_mid_job_repeats_no_finished_sub_topic(tmp_path):
    async def stalling(prompt):
        return DRAFTS[asked(prompt)] if asked(prompt) == "revenue overall" else await asyncio.Future()

    store = f"sqlite:///{tmp_path}/store.sqlite"
    async with Harness.open(model=researcher(builder=stalling), database_url=store) as harness:
        id = (await begin(harness)).message_id
        await until(
            harness, "admin", id, lambda job: [s.state for s in job.steps] == ["done", "done", "running"]
        )
    async with Harness.open(model=(model := researcher()), database_url=store) as harness:
        assert (await until(harness, "admin", id)).text == SUMMARY
        assert len(harness.app.queries) == 1
    assert "research_outline" not in model.steps
    assert [asked(prompt) for prompt in model.prompts if prompt.step == "builder"] == ["revenue by customer"]


async def test_rows_read_before_a_change_of_access_are_not_in_the_report():
    def demote(prompt):
        harness.app.users["west"].tables = harness.app.users["east"].tables
        return {}

    report = writing("{R2.1.name} led. Revenue was {R1.1.revenue}.")
    async with Harness.open(model=researcher(research_review=demote, research_write=report)) as harness:
        answer = await research(harness, "west")
    assert answer.text.startswith("Harbor Supply led. [1] Revenue was $8,450.75. [2] This goes by the orders")
    assert "Pioneer" not in answer.model_dump_json()


async def test_it_keeps_to_its_calls_and_its_time():
    model = researcher(
        *["revenue overall"] * 3, "revenue by month", research_write=writing("It was {R1.1.revenue}.")
    )
    async with Harness.open(model=model, research_model_calls=5) as harness:
        answer = await research(harness)
    assert answer.model_calls <= 5 and answer.report.unanswered[0].topic == "Revenue by month"

    async def stalling(prompt):
        return await asyncio.Future()

    async with Harness.open(model=researcher(builder=stalling), research_seconds=1) as harness:
        assert "ran out of its time" in (await research(harness)).text


async def test_the_findings_outlast_a_writer_that_fails():
    async with Harness.open(model=researcher(research_write=ModelError("Down."))) as harness:
        answer = await research(harness)
    assert "could not be written" in answer.text
    assert [section.exhibits for section in answer.report.sections] == [[1], [2]]


@pytest.mark.parametrize(
    ("model", "says"), [(None, "needs a language model"), (researcher(sees_data=False), "switched off")]
)
async def test_it_says_why_it_cannot_start(model, says):
    async with Harness.open(model=model) as harness:
        answer = await begin(harness)
    assert says in answer.text and answer.job is None


async def test_research_is_refused_for_a_message_with_a_file_that_it_would_ignore():
    async with open_desk() as desk:
        body = {
            "message": "why?",
            "agent": "research",
            "file_ids": [await desk.upload("a,b\n1,2\n", "a.csv")],
        }
        status, _, message = await desk.api.fails("admin", "POST /chat", body)
    assert (status, message.startswith("Research cannot read a file.")) == (422, True)


@pytest.mark.parametrize(("limit", "said"), [(2, True), (50, False)])
async def test_a_ranking_that_is_cut_says_so_and_so_does_what_is_made_from_it(limit, said):
    ranking = revenue(group=["customers.name"], order=LARGEST_FIRST, limit=limit)
    review = {"analyses": [{"title": "Again", "code": "SELECT name, revenue FROM R1"}]}
    report = writing("Pioneer Machine led [R1][R2].")
    model = researcher("the best", builder=ranking, research_write=report)
    model.says("research_review", review, {})
    async with Harness.open(model=model) as harness:
        answer = await research(harness)
    note = "This covers only the first 2 of a ranking, so any total leaves out the rest."
    assert [part.notes for part in answer.parts] == [[note] * said] * 2


@pytest.mark.parametrize("quoted", ["placed", "revenue"])
async def test_an_exhibit_charts_the_figure_that_its_section_quotes(quoted):
    measures = [TOTAL, {"name": "placed", "fn": "count"}]
    both = revenue(group=["customers.name"], measures=measures, order=[{"ref": "customers.name"}])
    section = {"heading": "Customers", "paragraphs": [f"One had {{R1.1.{quoted}}}."], "exhibits": ["R1"]}
    report = writing("In all, {R1.sum.revenue}.") | {"sections": [section]}
    async with Harness.open(model=researcher("both", builder=both, research_write=report)) as harness:
        [part] = (await research(harness)).parts
    assert part.component.y == [quoted]
    assert part.component.totals["revenue"] == "26950.75"
