"""The optional file that corrects what is inferred."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from fidara_core import StartupError
from fidara_core.ir import Scalar, ValueType
from fidara_core.sources import describe_fault
from fidara_core.text import read_yaml
from fidara_tools.openapi.model import PagingKind

Name = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]


class Entry(BaseModel):
    """A part of the corrections file. A misspelt key or a value of the wrong type is an error."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True)


class TokenCorrection(Entry):
    place: Literal["header", "query", "cookie"] = Field("header", alias="in")
    name: str = Field("Authorization", pattern=r"^[\w.-]+$")
    prefix: str = Field("", pattern=r"^[ -~]*$")


class MeCorrection(Entry):
    """Each is a dotted path into the reply."""

    id: Name | None = None
    name: Name | None = None
    role: Name | None = None
    tenant: Name | None = None


class PagingCorrection(Entry):
    kind: PagingKind
    parameter: Name | None = None
    first: int | None = None
    size_parameter: Name | None = None
    size: int = Field(100, ge=1)
    next: Name | None = None

    @model_validator(mode="after")
    def _names_its_parameter(self) -> Self:
        if self.kind in ("page", "offset", "cursor", "after_key") and not self.parameter:
            raise ValueError(f"paging by {self.kind} needs a parameter")
        return self


class ParentCorrection(Entry):
    path: Name
    arguments: dict[str, Name]


class PathCorrection(BaseModel):
    model_config = Entry.model_config

    name: Name | None = None
    items: Name | None = None
    key: Name | Literal[False] | None = None
    paging: PagingCorrection | None = None
    parent: ParentCorrection | None = None
    send: dict[str, Scalar] = {}
    filters: dict[str, Name | Literal[False]] = {}
    columns: dict[str, ValueType | Literal[False]] = {}
    links: dict[str, Name | Literal[False]] = {}


class Corrections(BaseModel):
    model_config = Entry.model_config

    token: TokenCorrection | None = None
    me: MeCorrection = MeCorrection()
    only: list[Name] = []
    skip: list[Name] = []
    paths: dict[str, PathCorrection] = {}

    def of(self, path: str) -> PathCorrection:
        return self.paths.get(path) or PathCorrection()


def read_corrections(path: Path | None) -> Corrections:
    """Raises `StartupError`."""
    data = read_yaml(path) if path else {}
    try:
        return Corrections.model_validate(data)
    except ValidationError as error:
        raise StartupError(f"{path}: {describe_fault(error, data, Corrections)}") from None


def mistaken(path: str, what: str) -> StartupError:
    return StartupError(f"In the OpenAPI corrections for {path}: {what}.")
