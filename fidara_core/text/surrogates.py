"""Half a surrogate pair, as when an app cuts text in the middle of an emoji. JSON can carry it, but UTF-8 cannot."""

import json
import re
from typing import Any

_ANY_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
# Escaped backslashes and whole pairs are matched too, so that neither is taken for a half.
_HALF = re.compile(
    rb"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", flags=re.IGNORECASE
)
_UNESCAPED_HALF = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")


def without_half_pairs(raw: bytes) -> bytes:
    """JSON without unpaired surrogates, which UTF-8 cannot hold.

    The same JSON, with U+FFFD in place of each half.
    """
    if _ANY_SURROGATE.search(raw):
        raw = _HALF.sub(lambda found: rb"\ufffd" if found[1] else found[0], raw)
    return _UNESCAPED_HALF.sub("\ufffd".encode(), raw)


def text_without_half_pairs(text: str) -> str:
    return _UNESCAPED_HALF.sub("\ufffd".encode(), text.encode(errors="surrogatepass")).decode()


def load_json(stored: str | float) -> Any:
    """SQLite hands back a JSON number as a number."""
    return json.loads(without_half_pairs(str(stored).encode()))
