"""A follow-up as tokens, looked up among its own words as well as the direct planner's."""

from functools import cache
from importlib.resources import files

from fidara_core.catalogue import Catalogue
from fidara_core.text import parse_yaml
from fidara_tools.phrases import Vocabulary, Words
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.text import Text


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(parse_yaml(files(__package__).joinpath("english.yaml").read_bytes(), as_text=True))


def meaning(part: str, words: str) -> str | None:
    return vocabulary().parts[part].get(tuple(words.lower().split()))


class Message(Words):
    """`text` is the same tokens as the direct planner reads them."""

    def __init__(self, typed: str, catalogue: Catalogue, locale: str) -> None:
        self.text = Text(typed, lexicon_of(catalogue), locale)
        self.length = len(self.text.tokens)
        super().__init__([self.text.word(at) for at in range(self.length)], vocabulary())

    def typed(self, start: int, end: int) -> str:
        tokens = self.text.tokens[start:end]
        return " ".join(f'"{each.typed}"' if each.quoted else each.typed for each in tokens)

    def skipping(self, part: str, at: int) -> list[int]:
        """Each position that any number of these phrases leads to."""
        return [at, *(last for end in self.past(part, at) for last in self.skipping(part, end))]
