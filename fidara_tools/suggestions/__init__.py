"""Questions to offer a user. They are made of the catalogue's words, and each is answered with no model."""

from fidara_tools.suggestions.decline import declined
from fidara_tools.suggestions.nearest import nearest_questions
from fidara_tools.suggestions.offers import follow_ups, starter_questions
from fidara_tools.suggestions.topics import Breakdown, Topic, breakdowns

__all__ = [
    "Breakdown",
    "Topic",
    "breakdowns",
    "declined",
    "follow_ups",
    "nearest_questions",
    "starter_questions",
]
