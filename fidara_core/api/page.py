"""What is known of the host page, and the handle that plug-ins reach it by."""

from collections.abc import Sequence
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Label = Annotated[str, StringConstraints(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]*$")]
# A second slash, of either kind, would begin another host's name.
WITHIN_THE_APP = r"^/([!-.0-\[\]-~][!-~]*)?$"


class Place(BaseModel):
    """An element of the host page, known by its accessible name. `trail` names the menus that hold it, outermost first.

    Only a navigation item that the page's script is willing to press is `pressable`. `address` is then where
    it leads within the app. All of it is untrusted text.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["menu", "button", "heading", "field"]
    label: Label
    trail: tuple[Label, ...] = Field((), max_length=4)
    address: str | None = Field(None, max_length=500, pattern=WITHIN_THE_APP)
    pressable: bool = False
    current: bool = False


class Pointer(BaseModel):
    """The places that an answer shows. The chat highlights the first, or with `press` goes to it."""

    places: list[Place]
    press: bool = False


class Page(Protocol):
    """The page that frames the user's chat."""

    @property
    def enabled(self) -> bool:
        """Whether the operator lets pages be read."""

    @property
    def was_left(self) -> bool:
        """Whether `read` gave nothing because the user reloaded or closed the page meanwhile."""

    async def read(self) -> Sequence[Place] | None:
        """None where no script answers, or the message did not come from the chat screen."""

    def point(self, places: Sequence[Place], *, press: bool = False) -> None:
        """Show places, from those that `read` gave, with this turn's reply."""

    async def deliver(self, probe: str, places: Sequence[Place] | None) -> None:
        """Hand the chat's reading to the turn that waits for it, on any process. Raises `NotFound`."""
