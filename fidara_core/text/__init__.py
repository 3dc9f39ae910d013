"""Words, numbers and dates as people write them: reading them, and writing them back."""

from fidara_core.text.bidi import RTL_LETTER, without_marks
from fidara_core.text.dates import DateOrder, TypedDate, full_year, numeric_date, typed_date
from fidara_core.text.figures import in_latin_digits
from fidara_core.text.phrases import capitalised, details_of, listed, lowered, many, one, title_of
from fidara_core.text.surrogates import without_half_pairs
from fidara_core.text.translations import direction_of, fallbacks, is_english, language_of, language_request
from fidara_core.text.values import NUMERIC
from fidara_core.text.words import fold, plural, singular
from fidara_core.text.yaml_text import YamlError, parse_yaml, read_yaml

__all__ = [
    "NUMERIC",
    "RTL_LETTER",
    "DateOrder",
    "TypedDate",
    "YamlError",
    "capitalised",
    "details_of",
    "direction_of",
    "fallbacks",
    "fold",
    "full_year",
    "in_latin_digits",
    "is_english",
    "language_of",
    "language_request",
    "listed",
    "lowered",
    "many",
    "numeric_date",
    "one",
    "parse_yaml",
    "plural",
    "read_yaml",
    "singular",
    "title_of",
    "typed_date",
    "without_half_pairs",
    "without_marks",
]
