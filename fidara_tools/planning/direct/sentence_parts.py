"""The small rules that several kinds of sentence share."""

from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.syntax import (
    Item,
    Mine,
    Throughout,
)
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.verbs import (
    Readings,
    doers,
)


def key_figure(text: Text) -> list[Item]:
    """The figure that is meant where none is named, if the overlay has one."""
    return [Item(text.lexicon.metric(name)) for name in text.lexicon.catalogue.key_metrics[:1]]


def asked_of(text: Text, at: int) -> Readings:
    """Between the question word and its verb: "did Acme", "do we still", "was"."""
    for start in text.maybe("does", at):
        for doer, after in (((), start), *doers(text, start)):
            yield from (
                (doer, end)
                for end in (
                    *text.maybe("now", after),
                    *text.past("been", after),
                    *text.past("habitually", after),
                )
            )


def my_or_the(text: Text, at: int) -> Readings:
    yield from (((Throughout(Mine()),), end) for end in text.past("mine", at))
    yield from (((), end) for end in text.maybe("determiner", at))


def maybe_during(text: Text, at: int) -> Readings:
    yield (), at
    yield from (((when,), end) for start in text.maybe("happened", at) for when, end in during(text, start))


def says_when(text: Text) -> bool:
    places = range(len(text.tokens))
    return any(any(during(text, at)) or text.past("grain", at) or text.past("grainly", at) for at in places)
