"""What the sheet tools say to the user."""

from pathlib import Path

from fidara_core import Messages

say = Messages(Path(__file__).parent)


def counted(key: str, count: int, locale: str, **fields: object) -> str:
    return say(key, locale, count=count, **fields)
