"""What every definition has, and what the admin's routes take and give."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints
from pydantic_core import PydanticCustomError

from fidara_core import PlanError
from fidara_tools.definitions.names import words_of


def _has_a_word(text: str) -> str:
    if not words_of(text):
        raise PydanticCustomError("no_letter", "it needs a letter or a digit")
    return text


Label = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"\w", max_length=80)]


class Named(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Label


class Definition(Named):
    description: Annotated[str, StringConstraints(max_length=500)] = ""


class Saving(BaseModel):
    """The admin's intent. `new` means to replace nothing; `confirm` accepts what a 409 warned of."""

    name: Annotated[Label, AfterValidator(_has_a_word)]
    new: bool = False
    confirm: bool = False


class EarlierDefinition(BaseModel):
    """A definition as it was until `ended_at`. Saving `definition` under `name` restores it."""

    name: str
    definition: dict[str, Any]
    ended_at: datetime
    deleted: bool


class EarlierDefinitions(BaseModel):
    versions: list[EarlierDefinition]


class DefinitionError(PlanError):
    """A fault in a definition, whose whole text is written for the admin."""

    def in_plain_words(self) -> str:
        return str(self)
