"""What planning says to the user."""

from pathlib import Path

from fidara_core import Messages

say = Messages(Path(__file__).parent)
"""The fixed wording of planning, by key and locale."""
