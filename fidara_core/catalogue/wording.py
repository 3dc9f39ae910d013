"""Wording that an app or an overlay gives per language: `label: {en: Invoice, de: Rechnung}`."""

import re
from typing import Annotated, Any

from pydantic import WithJsonSchema

from fidara_core.text.translations import fallbacks

_TAG = r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$"
_TEXTS = ("label", "description", "note", "scope_note", "app_prompt")
_LISTS = ("synonyms", "restricted")
_KEYS = frozenset((*_TEXTS, *_LISTS))


def _or_per_language(schema: dict[str, Any]) -> WithJsonSchema:
    mapping = {"type": "object", "propertyNames": {"pattern": _TAG}, "additionalProperties": schema}
    return WithJsonSchema({"anyOf": [schema, mapping]})


# A document is put into one language before it is validated, so only its schema knows of the others.
Wording = Annotated[str, _or_per_language({"type": "string"})]
Words = Annotated[list[str], _or_per_language({"type": "array", "items": {"type": "string"}})]


class Translator:
    """Puts entries into one locale's language, and notes the `languages` that they offer.

    A text is taken in the locale, else its language, else English, and is otherwise left out. English labels
    and synonyms stay on as synonyms, so that a question in English is still understood.
    """

    def __init__(self, locale: str) -> None:
        self._tags = (*fallbacks(locale), "en")
        self.languages: set[str] = set()

    def __call__(self, entry: dict[str, Any]) -> dict[str, Any]:
        """Changes the entry. What is malformed stays, for validation to refuse in every language."""
        given = {key: found for key in _KEYS & entry.keys() if (found := _variants(key, entry[key]))}
        for key, variants in given.items():
            self.languages.update(variants)
            texts = [variants[tag] for tag in dict.fromkeys(self._tags) if tag in variants]
            if not texts:
                del entry[key]
            else:
                entry[key] = [word for words in texts for word in words] if key == "synonyms" else texts[0]
        if "label" in given and "label" in entry and "value" not in entry:  # an option has no synonyms
            _keep_meaning(entry, given["label"])
        return entry


def _keep_meaning(entry: dict[str, Any], labels: dict[str, str]) -> None:
    synonyms = entry.get("synonyms", [])
    if labels.get("en", entry["label"]) != entry["label"] and isinstance(synonyms, list):
        entry["synonyms"] = [*synonyms, labels["en"]]
    # A "%" marks a column that is never added up, which must not depend on the language.
    if "%" not in entry["label"] and any("%" in label for label in labels.values()):
        entry["label"] += " (%)"


def _variants(key: str, value: Any) -> dict[str, Any] | None:
    """A well-formed mapping of languages, with its tags in one spelling."""
    if not isinstance(value, dict) or not all(re.match(_TAG, str(tag)) for tag in value):
        return None
    for each in value.values():
        texts = each if key in _LISTS else [each]
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            return None
    return {fallbacks(tag)[0]: each for tag, each in value.items()}
