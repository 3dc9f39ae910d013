"""A name, reduced to the forms in which two spellings of it can be compared."""

import re
import unicodedata
from dataclasses import dataclass

from fidara_core.text import fold

# O'Brien and S.A. are one word each, but 1.5 is not 15.
_SILENT = re.compile(r"\s?['’`ʼ](?=s\b)|['’`ʼ]|(?<=\b[^\W\d])[./](?=[^\W\d]\b)")
# C, C++ and C# are three names. The ranges are vowel signs and voicing marks, which \w leaves out.
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0dff\u0e31-\u0e4e\u3099\u309a])+[+#]*")
_NUMBER = re.compile(r"\d+")
_FILLERS = frozenset({"the", "and"})
_LEGAL_FORMS = frozenset(
    {
        "ab", "ag", "aps", "as", "bv", "co", "corp", "gmbh", "inc", "kg", "kk", "llc", "llp", "lp", "ltd",
        "ltda", "nv", "oy", "plc", "pte", "pty", "pvt", "sa", "sarl", "sas", "se", "sl", "spa", "srl", "ug",
    }
)  # fmt: skip
_SPELT_OUT = {"company": "co", "corporation": "corp", "incorporated": "inc", "limited": "ltd"}


@dataclass(frozen=True, slots=True)
class Spelling:
    """A name in normal forms. `literal` ignores case and spacing; `words` also lack accents and the `legal` form."""

    literal: str
    words: tuple[str, ...]
    legal: frozenset[str]
    joined: str
    ordered: str

    @property
    def numbers(self) -> list[str]:
        return _NUMBER.findall(" ".join(self.words))


def without_accents(text: str) -> str:
    """Korean syllables are taken apart, so that one wrong letter is a small difference."""
    return unicodedata.normalize("NFD", fold(text)).replace("&", " and ")


def literal_form(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def spell(name: str) -> Spelling:
    every = _WORD.findall(_SILENT.sub("", without_accents(name)))
    words = [word for word in every if word not in _FILLERS] or every
    legal = set()
    while len(words) > 1 and (form := _SPELT_OUT.get(words[-1], words[-1])) in _LEGAL_FORMS:
        legal.add(form)
        words.pop()
    return Spelling(
        literal_form(name), tuple(words), frozenset(legal), "".join(words), " ".join(sorted(words))
    )


def searchable_words(name: str) -> list[str]:
    """The name's own words as they were typed, accents included, cut at every punctuation mark."""
    kept = spell(name).joined
    words = _WORD.findall(unicodedata.normalize("NFC", name))
    return [word for word in words if without_accents(word) in kept and word.lower() not in _FILLERS] or words
