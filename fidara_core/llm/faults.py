"""What an endpoint's error means, and our words for it. The endpoint's own never reach a user."""

import json
import re
from pathlib import Path

from fidara_core.errors import ModelError
from fidara_core.llm.providers import quirks
from fidara_core.text.messages import Messages

say = Messages(Path(__file__).with_name("wording"))
LONGEST_COMPLAINT = 8_000


class ModelFault(ModelError):
    """A failed call, in words that name the setting to look at. Its own text is English, for the log."""

    def __init__(self, key: str, **fields: object) -> None:
        super().__init__(say(key, "en", **fields))
        self.key, self.fields = key, fields

    def worded(self, locale: str) -> str:
        return say(self.key, locale, **self.fields)


def complaint_in(body: bytes) -> str:
    return body[:LONGEST_COMPLAINT].decode(errors="replace").lower()


def kind_of(status: int, complaint: str) -> str:
    for entry in quirks()["errors"]:
        if status in entry.get("statuses", ()) or ("words" in entry and re.search(entry["words"], complaint)):
            return str(entry["kind"])
    return "down" if status >= 500 or status in (408, 409) else "other"


def hidden_error(body: bytes) -> tuple[int, bytes] | None:
    """The status and the body of an error that came with a 200: in place of the choices, or in the first."""
    try:
        reply = json.loads(body) if b'"error"' in body else None
    except (ValueError, RecursionError):
        return None
    match reply:
        case {"choices": [{"error": error}, *_]} if error:
            pass
        case {"error": error} if error:
            pass
        case {"choices": [{"finish_reason": "error"}, *_]}:
            error = {}
        case _:
            return None
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if re.fullmatch(r"[45]\d\d", code) else 502, json.dumps({"error": error}).encode()
