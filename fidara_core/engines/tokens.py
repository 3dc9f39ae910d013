"""Splitting an app's own SQL into tokens, as its engine does under default settings."""

import re

LETTER = r"A-Za-z_\x80-\U0010ffff"
SINGLE_QUOTED = r"'(?:[^']|'')*+'"
DOUBLE_QUOTED = r'"(?:[^"]|"")*+"'
BACKTICKED = r"`(?:[^`]|``)*+`"
SINGLE_WITH_ESCAPES = r"'(?:[^'\\]|\\.|'')*+'"
DOUBLE_WITH_ESCAPES = r'"(?:[^"\\]|\\.|"")*+"'


class Tokenizer:
    """One engine's lexical rules. `token` matches the next token, in a group that is named for its kind."""

    def __init__(
        self, *, comment: str, quoted: list[str], unclosed: str, placeholder: str, comments_nest: bool = False
    ) -> None:
        kinds = {
            "executable": r"/\*[Mm]?!",
            "block": r"/\*",
            "blank": rf"[ \t\n\r\f\v]+|{comment}",
            "quoted": "|".join(quoted),
            "unclosed": rf"{unclosed}|\*/(?!\*)",
            "placeholder": rf"{placeholder}|[?$]|:\w|%[sbt]\b|%\(\w+\)[sbt]",
            "other": rf"[{LETTER}][{LETTER}0-9$]*+|::|.",
        }
        self.token = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in kinds.items()), re.DOTALL)
        self.comment_mark = re.compile(r"/\*|\*/" if comments_nest else r"\*/")
