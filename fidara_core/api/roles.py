"""The parts that an agent can offer to play. The core, the routes and the screen go by these, never by its name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Role = Literal["default", "changes"]
"""An agent's place in routing. "default" answers what no other is picked for; "changes" edits an answer."""
# Fixed text, or a function that gives it for a locale.
Wording = str | Callable[[str], str]
SwitchIcon = Literal["sparkles", "telescope", "search", "file", "calculator", "languages"]
OTHER_FILES = "*"


@dataclass(frozen=True)
class FileTypes:
    """The kinds of file that an agent takes, and the `label` of the paperclip that attaches them.

    `extensions` are in lower case, such as ".pdf". "*" stands for any file that no agent lists.
    `sheet_panel` opens the files in the screen's sheet panel, whose routes the plug-in must then serve.
    """

    label: Wording
    extensions: Sequence[str]
    sheet_panel: bool = False


@dataclass(frozen=True)
class Switch:
    """A switch beside the message box, which sends the next message straight to its agent.

    `hint` is its tooltip, and `placeholder` stands in the empty box while it is on.
    """

    label: Wording
    hint: Wording = ""
    placeholder: Wording = ""
    icon: SwitchIcon = "sparkles"
    needs_model: bool = False


def worded(wording: Wording, locale: str) -> str:
    return wording(locale) if callable(wording) else wording
