"""Words, numbers and dates as people write them: reading them, and writing them back."""

from fidara_core.text.dates import DateOrder, TypedDate, full_year, numeric_date, typed_date
from fidara_core.text.phrases import capitalised, details_of, listed, lowered, many, one, title_of
from fidara_core.text.surrogates import without_half_pairs
from fidara_core.text.words import fold, plural, singular
from fidara_core.text.yaml_text import YamlError, parse_yaml, read_yaml

__all__ = [
    "DateOrder",
    "TypedDate",
    "YamlError",
    "capitalised",
    "details_of",
    "fold",
    "full_year",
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
]
