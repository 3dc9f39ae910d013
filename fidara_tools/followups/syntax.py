"""What the grammar makes of a follow-up, before it is tried on a plan."""

from dataclasses import dataclass

from fidara_core.ir import Period, PeriodUnit
from fidara_tools.planning.direct.syntax import Filter, Group, Item, Mover, Name


@dataclass(frozen=True)
class Cue:
    """A word such as "only" or "instead". One that comes `after` is about the change before it."""

    kind: str
    after: bool = False


@dataclass(frozen=True)
class When:
    """Another period, or with none all time. `date` is the date that was named with it."""

    period: Period | None
    op: str = "in_period"
    date: Name | None = None


@dataclass(frozen=True)
class Earlier:
    """The answer's own period, moved back: "the month before". `like` is "the same period last year"."""

    unit: PeriodUnit | None = None
    like: bool = False


@dataclass(frozen=True)
class Where:
    """Conditions, on the records called `noun` if one was said."""

    filters: tuple[Filter, ...]
    noun: Name | None = None


@dataclass(frozen=True)
class Named:
    """Names that are not the catalogue's, and so must be looked for in rows. `kind` is "region" in "region West"."""

    texts: tuple[str, ...]
    kind: Name | None = None
    is_team: bool = False


@dataclass(frozen=True)
class Unfilter:
    """ "All regions", or with no name "remove the filters"."""

    name: Name | None = None
    said_filter: bool = False


@dataclass(frozen=True)
class Regroup:
    """With no groups, it asks for the total."""

    groups: tuple[Group, ...]


@dataclass(frozen=True)
class Show:
    """A figure, a column or a kind of record."""

    item: Item


@dataclass(frozen=True)
class Count:
    """ "How many?"."""


@dataclass(frozen=True)
class Worth:
    """ "How much is that?"."""


@dataclass(frozen=True)
class Rows:
    """ "Show them"."""


@dataclass(frozen=True)
class Trend:
    """A `growth`, `share`, `rate` or `running` total, or a `percent` that may be a share or a rate.

    `step` is the unit of "month over month".
    """

    kind: str
    step: PeriodUnit | None = None


@dataclass(frozen=True)
class Top:
    """With no `count`, all that tie for first. `end` is a meaning of the word list's `extreme`, or empty."""

    count: int | None
    end: str
    of: Group | None = None


@dataclass(frozen=True)
class Moved:
    """Ranks a comparison by its change: "the five that fell most", "which customers went down"."""

    mover: Mover
    count: int | None = None
    of: Group | None = None


@dataclass(frozen=True)
class Sort:
    """`key` is `name`, `date`, `amount` or `growth`, where no `item` of the catalogue was said."""

    item: Item | None = None
    key: str = ""
    direction: str = ""


@dataclass(frozen=True)
class View:
    kind: str


Change = (
    When
    | Earlier
    | Where
    | Named
    | Unfilter
    | Regroup
    | Show
    | Count
    | Worth
    | Rows
    | Trend
    | Top
    | Moved
    | Sort
    | View
)


@dataclass(frozen=True)
class Wish:
    """A change with the cue that says how it is meant: only, instead, also, split, without, former or versus."""

    change: Change
    mode: str = ""


@dataclass(frozen=True)
class Reading:
    """One way to read a whole message. `cues` are all that it has, wherever they stand."""

    wishes: tuple[Wish, ...]
    cues: frozenset[str]
