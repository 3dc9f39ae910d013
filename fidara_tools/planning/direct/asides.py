"""The question in a message that first says why it is asked: "I have a call with Acme. What do they owe?" """

import re

from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import value
from fidara_tools.planning.direct.text import Span, Text
from fidara_tools.planning.direct.words import is_a

_SENTENCE_END = re.compile(r"(?<=[a-z0-9][.?!])\s+(?=[A-Z])|,\s+(?=(?:what|how|which|who)\b)")


def without_asides(text: Text) -> str | None:
    """The one sentence that asks, if the others cannot narrow it. A pronoun gives way to the name that they hold."""
    sentences = [Text(each, text.lexicon, text.tag) for each in _SENTENCE_END.split(text.question)]
    asides = [each for each in sentences if each.past("aside", 0) and not each.question.endswith("?")]
    asked = [each for each in sentences if each not in asides]
    if not asides or len(asked) != 1 or any(map(_may_narrow, asides)):
        return None
    question = asked[0]
    names = [each.typed(*span) for each in asides for span in _marked_names(each)]
    if not names:
        return question.question
    pronouns = list(question.scan(lambda at: iter(question.means("stands_for", at))))
    if len(names) != 1 or len(pronouns) != 1:
        return None
    wording, start, end = pronouns[0]
    before, after = question.tokens[start].start, question.tokens[end - 1].end
    return question.question[:before] + wording.replace("@", names[0]) + question.question[after:]


def _may_narrow(aside: Text) -> bool:
    """A value, a figure, a number or a period may be what the question is about. A day to come is not."""
    places = range(len(aside.tokens))
    kinds = {term.kind for at in places for name, _ in aside.names(at) for term in name.terms}
    periods = [when.period for at in places for when, _ in during(aside, at)]
    has_number = any(aside.word(at)[:1].isdigit() for at in places)
    return has_number or bool(kinds & {"value", "metric"}) or any(each.offset <= 0 for each in periods)


def _marked_names(aside: Text) -> list[Span]:
    def name(at: int) -> list[tuple[None, int]]:
        owns = aside.word(at).endswith("'s") and aside.tokens[at].typed[0].isupper()
        ends = [at + 1] if owns else [end for _, end in value(aside, at, plain=False)]
        return [(None, end) for end in ends if at and not is_a("not_a_name", aside.word(at))]

    return [(start, end) for _, start, end in aside.scan(lambda at: iter(name(at)))]
