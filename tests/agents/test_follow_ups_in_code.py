import pytest

from fidara_core.testing import Harness, ScriptedModel

FIRST = "revenue by region last quarter"
EAST, WEST = ["East", "7200.50"], ["West", "18500.00"]


async def thread(chat, user, *messages):
    answer = None
    for message in messages:
        answer = await chat.ask(user, message, after=answer)
    return answer


async def test_follow_ups_and_new_questions_call_no_model():
    threads = {
        ("only the west",): [WEST],
        ("without West",): [EAST],
        ("only the west", "what about the east?"): [EAST],
        ("only the west", "all regions"): [WEST, EAST],
        ("top 1", "total for those"): [["18500.00"]],
        ("just february",): [["West", "8500.00"]],
        ("february", "and the month before"): [["West", "10000.00"]],
        ("include cancelled orders",): [["West", "19400.00"], EAST],
        ("only Harbor Supply", "by month instead", "which month was highest"): [["2025-03-01", "7200.50"]],
        ("only the west", "how many orders this quarter"): [[2]],
    }
    model = ScriptedModel()
    async with Harness.open(model=model) as chat:
        for messages, rows in threads.items():
            answer = await thread(chat, "admin", FIRST, *messages)
            assert (answer.rows, answer.model_calls) == (rows, 0), messages


@pytest.mark.parametrize("message", ["only the east", "what is their revenue in yen", "only the good ones"])
async def test_a_hidden_name_or_an_unknown_word_gives_no_figure(message):
    async with Harness.open() as chat:
        answer = await thread(chat, "west", FIRST, message)
    assert answer.status != "success" and not answer.rows


async def test_two_meanings_are_asked_about_and_a_view_is_kept_to():
    async with Harness.open() as chat:
        asked = await thread(chat, "admin", FIRST, "split by status")
        pie = await thread(chat, "admin", FIRST, "as a pie chart")
    assert len(asked.ask.options) == 2
    assert pie.component.charts[0] == "pie"


async def test_a_follow_up_says_when_it_passes_over_a_message_that_got_no_answer():
    async with Harness.open() as chat:
        direct = await thread(chat, "admin", FIRST, "only the west")
        later = await thread(chat, "admin", FIRST, "only the good ones", "only the west")
    assert later.rows == direct.rows == [WEST]
    assert "could not answer" in later.text and "could not answer" not in direct.text
