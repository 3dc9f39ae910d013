"""The one reader of periods in words, for the direct planner, the coverage check and a sheet's headers."""

from fidara_tools.periods.grammar import PeriodReader, period_unit
from fidara_tools.periods.vocabulary import SHEET_LANGUAGES, month_numbers, period_words, vocabulary_of
from fidara_tools.phrases import Vocabulary, Words

__all__ = [
    "SHEET_LANGUAGES",
    "PeriodReader",
    "Vocabulary",
    "Words",
    "month_numbers",
    "period_unit",
    "period_words",
    "vocabulary_of",
]
