"""The wording of change analysis."""

from pathlib import Path

from fidara_core import Messages

say = Messages(Path(__file__).parent)


class CannotExplain(Exception):
    """A change cannot be explained. Its argument is the key of the message that says why."""
