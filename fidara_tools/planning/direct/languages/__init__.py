"""Questions in other languages, put into the English that the grammar reads. A language is one word list."""

from fidara_tools.planning.direct.languages.reader import UnknownWords, translated

__all__ = ["UnknownWords", "translated"]
