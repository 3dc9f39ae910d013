"""Telling, with no model, that a question asks for something that the app keeps from this user."""

from fidara_core.catalogue import Catalogue
from fidara_tools.planning.words import holds, words


def names_restricted(question: str, catalogue: Catalogue) -> bool:
    """Whether a question names something that the app says is restricted for this user.

    It goes by the app's own labels alone, so a denied column still looks like one that does not exist.
    """
    said = words(question)
    return any(holds(said, words(label)) for label in catalogue.restricted)
