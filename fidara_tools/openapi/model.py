"""What is inferred from a document: each table, and how its rows are fetched."""

from dataclasses import dataclass, field
from typing import Literal

from fidara_core.catalogue import ForeignKey
from fidara_core.ir import Scalar, ValueType

Place = tuple[str, ...]
PagingKind = Literal["page", "offset", "cursor", "after_key", "links", "none", "unknown"]


@dataclass
class ApiColumn:
    """`place` leads to its value in a record. With none, the value comes from the request that gave the record.

    `about` holds the names of the kinds of record that it may be the key of, the likeliest first.
    """

    type: ValueType
    place: Place | None
    note: str = ""
    options: tuple[Scalar, ...] = ()
    scale: int = 6
    about: tuple[str, ...] = ()
    # Text of which the document says nothing more, so its values may turn out to be numbers.
    may_be_amount: bool = False


@dataclass(frozen=True)
class Paging:
    """`links` has no parameter of its own: a reply is whole unless it says that there is more.

    `first` is the first page's number or the first offset, if known. `next` leads to a cursor or link in a reply.
    `usual_size` is the documented default, which the server cannot be capping.
    """

    kind: PagingKind = "links"
    parameter: str | None = None
    first: int | None = None
    size_parameter: str | None = None
    size: int = 100
    least_size: int = 1
    usual_size: int = 0
    next: Place | None = None


@dataclass(frozen=True)
class Filter:
    """A parameter that narrows the list by a column. It takes only `options`, if there are any."""

    parameter: str
    column: str
    op: Literal["eq", "gte", "lte"] = "eq"
    options: tuple[Scalar, ...] = ()
    wants_time: bool = False


@dataclass(frozen=True)
class Selector:
    """A parameter without which rows stay hidden, and that has no value for "all".

    It is sent once for each of `options`. With none, only values that a question names can be read.
    """

    parameter: str
    column: str
    options: tuple[Scalar, ...]


@dataclass(frozen=True)
class ApiDefault:
    column: str
    op: Literal["eq", "neq"]
    value: Scalar
    note: str
    required: bool = False


@dataclass(frozen=True)
class Parent:
    """`arguments` gives the parent's column for each path parameter that it does not itself have.

    `carried` gives the parent's column for each of the child's that is copied from it.
    """

    table: str
    arguments: dict[str, str]
    carried: dict[str, str]


@dataclass
class ApiTable:
    """A list endpoint of an API, seen as a table.

    `items` leads to the list in a reply or, if `embedded`, in each of the parent's records.
    """

    name: str
    path: str
    items: Place
    columns: dict[str, ApiColumn]
    description: str = ""
    synonyms: tuple[str, ...] = ()
    key: str | None = None
    paging: Paging = Paging()
    fixed: dict[str, Scalar] = field(default_factory=dict)
    filters: list[Filter] = field(default_factory=list)
    selectors: list[Selector] = field(default_factory=list)
    defaults: list[ApiDefault] = field(default_factory=list)
    links: list[ForeignKey] = field(default_factory=list)
    parent: Parent | None = None
    embedded: bool = False

    @property
    def primary_key(self) -> tuple[str, ...]:
        """A record may be listed under several parents."""
        if self.key is None or self.embedded or (self.parent and not self.parent.carried):
            return ()
        return (*(self.parent.carried if self.parent else ()), self.key)


@dataclass(frozen=True)
class Credential:
    """Where the user's token goes."""

    place: Literal["header", "query", "cookie"] = "header"
    name: str = "Authorization"
    prefix: str = "Bearer"


@dataclass(frozen=True)
class Api:
    """`skipped` gives the reason for each path that is no table."""

    title: str
    base_path: str
    credential: Credential
    tables: dict[str, ApiTable]
    skipped: dict[str, str]
