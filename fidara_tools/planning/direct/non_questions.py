"""Messages that the grammars could read, but that are no whole data question: commands, fragments, definitions."""

from fidara_tools.planning.direct.doubts import builds_up
from fidara_tools.planning.direct.sentence_parts import says_when
from fidara_tools.planning.direct.text import Text


def is_no_question(text: Text) -> bool:
    starts = [start for after in text.maybe("opener", 0) for start in text.maybe("determiner", after)]
    totals = [end for start in starts for end in text.past("total", start)]
    is_bare_total = any(len(text.tokens) in text.maybe("ending", end) for end in totals)
    is_command = any(_commands(text, start) for start in courtesies(text))
    # "And on margin?" continues an earlier question.
    continues = any(text.past("belongs", end) for end in text.past("and", 0)) and not says_when(text)
    return is_bare_total or is_command or continues or _lacks_a_noun(text) or _lacks_a_period(text)


def _lacks_a_period(text: Text) -> bool:
    """ "Current revenue" is that of some recent period, and not that of all time."""
    places, catalogue = range(len(text.tokens)), text.lexicon.catalogue
    if not any(text.past("present", at) for at in places) or says_when(text):
        return False
    terms = [term for at in places for name, _ in text.names(at) for term in name.of_kind("metric")]
    return any(builds_up(catalogue.metrics[str(term.value)], catalogue) for term in terms)


def asks_the_meaning(text: Text) -> bool:
    """ "What is revenue?" has nothing but the word that it asks about."""
    starts = [
        end for kind, after in text.means("opener", 0) if kind == "what" for end in text.maybe("any", after)
    ]
    return any(
        len(text.tokens) in text.maybe("ending", end) for start in starts for _, end in text.names(start)
    )


def _lacks_a_noun(text: Text) -> bool:
    """In "their revenue" nothing says whose."""
    places = range(len(text.tokens))
    owner = next((at for at in places if text.past("possessive", at)), None)
    return owner is not None and not any(text.names(at) for at in range(owner))


def courtesies(text: Text) -> list[int]:
    """Where the question may start, after any number of polite words."""
    starts = [0]
    for start in starts:
        starts += [
            end
            for after in text.past("polite", start)
            for end in text.maybe("pause", after)
            if end not in starts
        ]
    return starts


def _commands(text: Text, at: int) -> bool:
    """A verb may also be a catalogue's word: "email of Acme" asks, but "email customers" does not."""
    if not text.past("command", at) or any(start <= at < end for start, end in text.found):
        return False
    is_noun = text.past("after_a_noun", at + 1) or any(
        end > at + 1 for name, end in text.names(at) if not name.owner
    )
    # In "draft invoices" it is a state.
    is_state = any(
        name.of_kind("value") and any(rows.plural and rows.of_kind("record") for rows, _ in text.names(end))
        for name, end in text.names(at)
    )
    return not (is_noun or is_state)
