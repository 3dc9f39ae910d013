"""A turn cannot lose what it has learnt from rows, whatever its steps and their order."""

from itertools import permutations

from fidara_core.turn.privacy.question import Question
from fidara_core.turn.privacy.sharing import may_cache
from fidara_core.turn.privacy.taint import Taint
from fidara_core.turn.state import TurnState
from tests.support.turns import PLANS, chat_with, revenue_where

TYPED, REWRITE = "and the top one?", "revenue of Harbor Supply"
SEEN = Taint.of_cells(["Harbor Supply"], TYPED)


def test_taints_give_the_same_marks_in_any_order():
    others = (
        Taint(clean=frozenset({"harbor", "supply"})),
        Taint.of_label("Revenue", TYPED, frozenset({"revenue"})),
    )
    for first, second, third in permutations([SEEN, *others]):
        marked = (first | second | third).mark(revenue_where("customers.name", "eq", "Harbor Supply"))
        assert marked.holds_row_values


async def test_a_new_question_keeps_the_turns_taint():
    async with chat_with() as chat:
        state = TurnState(await chat.fidara.visit("admin"), Question.of(TYPED, cacheable=True))
    assert may_cache(state.question, PLANS["revenue"])
    state.question = state.question.tainted(SEEN)
    state.question = Question.of(TYPED, cacheable=True).rewritten(REWRITE, Taint())
    assert (state.question.text, state.question.public) == (REWRITE, TYPED)
    assert not may_cache(state.question, PLANS["revenue"])
