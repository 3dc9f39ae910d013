import pytest

from fidara_core import User
from fidara_core.testing import AppUser, Harness, MemoryApp, ScriptedModel
from tests.support.drafts import short
from tests.tools.planning.test_likely_keys import table


async def ask(question, reply):
    tables = [
        table("sailors", first_name="string", last_name="string", exam="string", age="integer"),
        table("bills", vendor_name="string", amount="integer"),
    ]
    rows = {
        "sailors": [
            (1, "Ann", "Smith", "success", 20),
            (2, "Bo", "SMITH", "failure", 40),
            (3, "Smith", "Lee", "success", 80),
        ],
        "bills": [(1, "Chandlery", 1), (2, "Chandlery", 2), (3, "Yard", 4)],
    }
    app = MemoryApp(tables, rows, {"skipper": AppUser(User("1"))})
    async with Harness.open(app, model=ScriptedModel(builder=reply), direct_planner=False) as harness:
        return await harness.ask("skipper", question)


SMITH = short("sum(sailors.age)", ("sailors.last_name", "=", "Smith"))
SETTLED = {
    "Total age of the sailors whose last name is Smith": (SMITH, 60),
    "How many sailors' exams were successful?": (
        short("count(sailors.*)", ("sailors.exam", "=", "successful")),
        2,
    ),
    "Total amount of Chandlery's bills": (
        short("sum(bills.amount)", ("bills.vendor_name", "=", "chandlery")),
        3,
    ),
}


@pytest.mark.parametrize("question", SETTLED)
async def test_the_user_is_not_asked_what_the_question_has_said(question):
    reply, figure = SETTLED[question]
    assert (await ask(question, reply)).rows == [[figure]]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What is the total age of the sailor Smith?", SMITH),
        (
            "How many exams were unsuccessful?",
            short("count(sailors.*)", ("sailors.exam", "=", "unsuccessful")),
        ),
    ],
)
async def test_a_real_doubt_is_still_put_to_the_user(question, reply):
    assert (await ask(question, reply)).status == "ambiguous"
