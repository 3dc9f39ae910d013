"""The admin's fixed wording."""

from pathlib import Path

from fidara_core.text.messages import Messages

say = Messages(Path(__file__).with_name("wording"))
