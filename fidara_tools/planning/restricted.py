"""Telling, by code alone, that a question asks for something that the app keeps from this user."""

from fidara_core import Reply, Turn
from fidara_core.catalogue import Catalogue
from fidara_tools.planning.wording import say
from fidara_tools.planning.words import holds, words


def names_restricted(question: str, catalogue: Catalogue) -> bool:
    """Whether a question names something that the app says is restricted for this user.

    It goes by the app's own labels alone, so a denied column still looks like one that does not exist.
    """
    said = words(question)
    return any(holds(said, words(label)) for label in catalogue.restricted)


def missing_data(turn: Turn) -> Reply:
    """The reply where a model finds no data for a question. It blames access only if `names_restricted` does."""
    if names_restricted(turn.question, turn.data.catalogue):
        return Reply(status="unavailable")
    return Reply(say("missing_data", turn.user.locale), status="unsure")
