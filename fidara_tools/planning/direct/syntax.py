"""What the grammar makes of a question, before any name is tied to one table or column."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from fidara_core.catalogue import ForeignKey
from fidara_core.ir import Period, Scalar

# What "orders over 100" can be about.
THE_AMOUNT = ("total", "amount")
THE_PRICE = ("price",)


class Unreadable(Exception):
    """This reading makes no sense in this catalogue."""


class Ambiguous(Exception):
    """The words can mean two things, so the question is not answered, whatever other reading it has."""


@dataclass(frozen=True)
class Term:
    """One thing that a phrase of the catalogue can mean.

    A `record` is a row of `table`, or with `key` the row that this key of `table` points to. A `value` is
    one that `columns` may hold. An `event` is a date, named by its verb. A `loose` term is only part of its
    column's name, and counts where nothing fits better. `covers` lists the stored values that a value's word
    stands for, where the overlay has defined it. A value that `is_filter` is the named filter in `columns`.
    One that `is_typed` is a name from the question, which was found in `columns`. One that `is_part` stands for
    all the names that hold it.
    """

    kind: Literal["record", "column", "metric", "value", "event"]
    table: str
    columns: tuple[str, ...] = ()
    key: ForeignKey | None = None
    value: Scalar = ""
    loose: bool = False
    covers: tuple[Scalar, ...] = ()
    is_filter: bool = False
    is_typed: bool = False
    is_part: bool = False


@dataclass(frozen=True)
class Name:
    """`owner` is the record named just before, as in "customer country"."""

    terms: tuple[Term, ...]
    plural: bool = False
    owner: "Name | None" = None

    def of_kind(self, kind: str) -> list[Term]:
        return [term for term in self.terms if term.kind == kind]

    @property
    def is_typed(self) -> bool:
        return self.terms[0].is_typed


def shared_terms(names: tuple[Name, ...]) -> tuple[Term, ...]:
    """The first name's meanings as a value of those columns in which the others are values too."""
    homes = set.intersection(*({(t.table, t.columns) for t in name.of_kind("value")} for name in names))
    if not homes:
        raise Unreadable
    return tuple(term for term in names[0].of_kind("value") if (term.table, term.columns) in homes)


def record_name(table: str, *, plural: bool = False) -> Name:
    return Name((Term("record", table),), plural)


@dataclass(frozen=True)
class Value:
    text: str
    number: Decimal | None = None
    currency: str = ""


@dataclass(frozen=True)
class Item:
    """Something asked for: a name, perhaps under an aggregate, with the conditions that stand right by it."""

    name: Name
    fn: str | None = None
    distinct: bool = False
    filters: "tuple[Filter, ...]" = ()
    # The user's words, as a heading that tells it from the same figure under other conditions.
    label: str | None = None


@dataclass(frozen=True)
class Test:
    """With no `name`, the column is the one called by a word of `about`. `average` compares with the mean."""

    name: Name | None
    op: str
    values: tuple[Value, ...] = ()
    negated: bool = False
    about: tuple[str, ...] = ()
    average: bool = False


@dataclass(frozen=True)
class Lasting:
    op: str
    milliseconds: Decimal


@dataclass(frozen=True)
class OneOf:
    """Known values, with their column left unsaid."""

    names: tuple[Name, ...]
    negated: bool = False


@dataclass(frozen=True)
class Place:
    """Names that came after `said`: in, from, for or by. Only the first is sure to bring places."""

    values: tuple[Value, ...]
    said: str = "in"
    negated: bool = False


@dataclass(frozen=True)
class Called:
    values: tuple[Value, ...]


@dataclass(frozen=True)
class During:
    """A period that was said by its `closing` day is only for a balance: "at the end of May".

    One that `is_coming` was said of what is still to happen: "falling due in May".
    """

    period: Period
    op: str = "in_period"
    date: Name | None = None
    closing: bool = False
    is_coming: bool = False


@dataclass(frozen=True)
class Related:
    """Rows of another table. `having` is "with orders", as against "of orders".

    `verb` is what else the verb that stood for these rows can mean, as "paid" is also a status.
    """

    item: Item
    having: bool = False
    negated: bool = False
    verb: Name | None = None


@dataclass(frozen=True)
class Mine:
    """The rows that belong to the user."""


@dataclass(frozen=True)
class Team:
    """The people under a leader, or the rows that belong to them. With no `leader`, it is the user."""

    leader: Name | None = None


@dataclass(frozen=True)
class Threshold:
    figure: Item
    op: str
    values: tuple[Value, ...]


@dataclass(frozen=True)
class Either:
    choices: "tuple[Filter, ...]"


@dataclass(frozen=True)
class Turn:
    """An "and" or a main verb: what follows may be about the subject again."""

    continues: bool = False


@dataclass(frozen=True)
class Rank:
    """With no `figure`, it ranks by the column that `about` calls, or else by the number of rows."""

    figure: Item | None
    desc: bool | None = None
    about: tuple[str, ...] = ()


Filter = Test | Lasting | OneOf | Place | Called | During | Related | Threshold | Either | Turn | Mine | Team


@dataclass(frozen=True)
class Group:
    """A name, a grain of time, or with neither the things that were listed. `said` is by, per or each."""

    name: Name | None = None
    grain: str | None = None
    said: str = "by"


@dataclass(frozen=True)
class Sort:
    figure: Item | None
    desc: bool | None = None
    alphabetical: bool = False
    by_date: bool = False


@dataclass(frozen=True)
class Subject:
    item: Item


@dataclass(frozen=True)
class Top:
    count: int | None
    desc: bool | None = None


@dataclass(frozen=True)
class Trend:
    """A figure worked out across the groups: `growth`, `share` or `running`."""

    kind: str


@dataclass(frozen=True)
class Against:
    """What the question's period is set against: another `period`, or the one before it, or a year earlier.

    `unit` is the length that the words gave the earlier period. With `both`, they only said "and".
    """

    period: Period | None = None
    earlier: Literal["previous", "last_year"] = "previous"
    unit: str = ""
    both: bool = False


@dataclass(frozen=True)
class Versus:
    """Values of one column, side by side. With `both`, the words only said "and"."""

    names: tuple[Name, ...]
    both: bool = False


@dataclass(frozen=True)
class Gap:
    """The first figure less the second. With `op`, only the groups where that is above or below zero."""

    op: str = ""


@dataclass(frozen=True)
class Portion:
    """The percentage of the figure that meets a condition."""

    of: Filter
    label: str


@dataclass(frozen=True)
class Mover:
    """Ranks by the figure's `change` or `growth` from the period before. With `all_that_did`, none is cut."""

    by: str
    desc: bool
    all_that_did: bool = False


@dataclass(frozen=True)
class InMoney:
    """The figure is wanted as money, in this `currency` or in `any`. With `none` it must be no money."""

    currency: str = "any"


@dataclass(frozen=True)
class Throughout:
    """A condition that was said ahead of the things that it is about: "my", "last month's"."""

    condition: Filter


@dataclass(frozen=True)
class Sense:
    """Marks one of several meanings of a word, between which the user can choose.

    It is called by a catalogue's `label`, or by the message with this `key`.
    """

    label: str = ""
    key: str = ""


@dataclass(frozen=True)
class Opener:
    kind: str


Comparing = Against | Versus | Gap | Portion | Mover | InMoney
Part = Item | Filter | Rank | Group | Sort | Subject | Top | Trend | Opener | Comparing | Throughout | Sense
Parts = tuple[Part, ...]
