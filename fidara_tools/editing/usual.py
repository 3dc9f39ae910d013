"""The periods that a user can pick from."""

from datetime import date

from fidara_core.catalogue import Catalogue
from fidara_core.ir import Period
from fidara_tools.planning.direct import read_period

# Each means what it would in a question, so quarters and years are fiscal where the overlay says so.
USUAL = (
    "this month",
    "last month",
    "this quarter",
    "last quarter",
    "this year",
    "last year",
    "last 30 days",
    "last 12 months",
)


def usual_periods(catalogue: Catalogue, today: date) -> dict[str, Period]:
    """The periods that a picker offers, under their English words."""
    named = {words: read_period(words, catalogue, "en") for words in (*USUAL, f"in {today.year - 2}")}
    return {words: period for words, period in named.items() if period}
