"""Words, numbers and dates as people write them: reading them, and writing them back."""

from fidara_core.text.surrogates import without_half_pairs
from fidara_core.text.words import fold, plural, singular
from fidara_core.text.yaml_text import YamlError, parse_yaml, read_yaml

__all__ = ["YamlError", "fold", "parse_yaml", "plural", "read_yaml", "singular", "without_half_pairs"]
