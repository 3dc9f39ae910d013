"""The wording of readings and of periods."""

from pathlib import Path

from fidara_core.text.messages import Messages

say = Messages(Path(__file__).parent)
