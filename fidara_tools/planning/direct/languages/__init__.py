"""Questions in other languages, put into the English that the grammar reads. A language is one word list."""

from fidara_tools.planning.direct.languages.reader import UnknownWords, translated
from fidara_tools.planning.direct.languages.small_talk import talk_in_english

__all__ = ["UnknownWords", "talk_in_english", "translated"]
