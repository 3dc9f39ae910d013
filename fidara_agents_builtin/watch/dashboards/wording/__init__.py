"""The fixed wording of dashboards."""

from pathlib import Path

from fidara_core import Messages

say = Messages(Path(__file__).parent)
