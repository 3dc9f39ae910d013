"""What a plug-in proposes, and what the user is shown of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol, TypedDict, Unpack

from pydantic import BaseModel

from fidara_core.api.result import Cell
from fidara_core.catalogue.model import Option
from fidara_core.ir.plan import ValueType

# A value as JSON holds it. Decimals, dates and integers past 2^53 are text.
Value = str | int | float | bool | None
Values = dict[str, Value]

RowState = Literal[
    "ready",  # it passed the checks and the dry run; only these rows are ever sent
    "invalid",  # a check or the app's dry run turned it down
    "unchanged",  # the record already holds these values
    "repeat",  # held back, as `earlier` says, until the user overrides that
    "skipped",  # the user left it out
    "changed",  # its record changed after it was shown, so it was not sent
    "sending",
    "written",
    "failed",  # the app turned the real write down
    "in_doubt",  # it was sent, and may or may not have been saved
    "disputed",  # the app said that it was saved, but the record says otherwise
]
"""How far one proposed change has come."""
ProposalState = Literal[
    "held",  # it waits for approval, if it has any ready row
    "expired",
    "revoked",  # it was discarded, or replaced by an edit
    "applying",
    "stopped",  # it ended with rows unsent, as `note` says; renewing it resumes
    "done",
]
Earlier = Literal["in_doubt", "written", "edited", "exists", "same_batch"]
Likeness = Literal["name", "email", "phone"]


@dataclass(frozen=True)
class Change:
    """One row to write. A reference, and the `target` of an update, are keys, as `Proposer.match` gives them.

    An option may be given by its label, a number or a date as ISO text, and None clears a field. A datetime is
    in the user's zone. `ref` is the caller's own tag, such as a sheet's row number, and comes back on the row.
    `origin` is what a new record is made from, such as that row's cells. One whose origin was sent before is a
    likely repeat, even with other values.
    """

    set: Mapping[str, Cell]
    target: Cell = None
    ref: str = ""
    origin: str = ""


class FormField(BaseModel):
    """A field that an action may set, with its domain. `table` is what a reference points at."""

    name: str
    label: str
    type: ValueType
    kind: Literal["enum", "text", "number", "date", "boolean", "reference"]
    required: bool = False
    note: str = ""
    options: list[Option] = []
    max_length: int | None = None
    min: float | None = None
    max: float | None = None
    scale: int | None = None
    table: str | None = None


class Form(BaseModel):
    """An action that this user can take. `label` is its table's."""

    action: str
    verb: Literal["create", "update"]
    table: str
    label: str
    description: str = ""
    target_key: str | None = None
    fields: list[FormField]

    def field(self, name: str) -> FormField | None:
        return next((field for field in self.fields if field.name == name), None)


class LineForm(Form):
    """The action that adds a document's lines. Its field `link` gets the parent's key."""

    link: str


class Twin(BaseModel):
    """What a new record would probably duplicate, going `by` its name, e-mail address or phone number.

    It is a record with a `key`, or an earlier `row` of the same proposal, with that row's `ref`.
    """

    by: Likeness
    name: str
    contacts: list[str] = []
    key: Value = None
    row: int | None = None
    ref: str = ""


class Candidate(BaseModel):
    """A record that a typed name may mean."""

    key: Value
    label: str


class Match(BaseModel):
    """What a typed name means. `exact` and `probable` have one candidate, and `none` has none.

    With `none`, `access_notes` say how the user's access narrowed the search.
    """

    kind: Literal["exact", "probable", "several", "none"]
    candidates: list[Candidate] = []
    access_notes: tuple[str, ...] = ()


class ProposedRow(BaseModel):
    """One change of a proposal, and how it has fared.

    `number` is the row's place among the changes, from 0, and `name` its record's name.

    `old` is the record as it was shown. `now` holds the fields that were found to differ: from `old` if the row
    is `changed`, and from `set` if it is `disputed`. `labels` name the keys of references, by field and key.
    `message` is about `field`, if one is named, and is the app's own, word for word, if `from_app`.

    `earlier` points out a likely repeat: an identical write of this user's is `in_doubt` or was `written`
    (at `earlier_at`), the row was sent and has since been `edited`, such a record `exists`, or such a row
    comes first in the `same_batch`. `twin` is that record or row.

    A document's `line` is `untried` until its parent has a key, since the app cannot dry-run it before.
    """

    number: int
    ref: str = ""
    state: RowState
    target: Value = None
    name: str = ""
    set: Values = {}
    old: Values = {}
    now: Values = {}
    labels: dict[str, dict[str, str]] = {}
    message: str = ""
    field: str | None = None
    from_app: bool = False
    earlier: Earlier | None = None
    earlier_at: datetime | None = None
    twin: Twin | None = None
    line: bool = False
    untried: bool = False
    record_id: str | None = None
    ok: bool = False
    confirmed: Literal["read_back", "app", "disputed"] | None = None


class Proposal(BaseModel):
    """Held changes as they stand now. `rows` are the first few, and `counts` are of all, by state.

    `approval_id` is only ever filled in for the user's own screen. `app_rules_verified` says that the app ran
    all its rules on every ready row. `repeats` counts the rows that are held back, by reason. `successor` is the
    proposal that edits or undoes this one, and `amendment` the one that updates the records of its edited rows and
    of its twins. `next_check` takes its place when its file is checked again. With `lines` it is a document: row 0
    is the parent, and the other rows are its lines.
    One that is `withheld` was made with an access that the user no longer has, so its rows show only their states.
    """

    id: str
    form: Form
    lines: LineForm | None = None
    title: str = ""
    state: ProposalState
    note: str = ""
    approval_id: str | None = None
    expires_at: datetime
    row_count: int
    counts: dict[RowState, int]
    repeats: dict[Earlier, int] = {}
    rows: list[ProposedRow]
    app_rules_verified: bool = False
    successor: str | None = None
    undoes: str | None = None
    amendment: str | None = None
    next_check: str | None = None
    can_undo: bool = False
    can_amend: bool = False
    can_update_twins: bool = False
    withheld: bool = False


class HoldOptions(TypedDict, total=False):
    """The options of `Proposer.hold`.

    `source` stands for what the changes came from, such as a file, so that its edited rows are known again.
    `file` is a source that is a stored file, by its id. A new version of the file revokes the approval, and so does
    its next proposal, in which unchanged rows keep their status. Such a proposal may have no rows.

    `lines` are an action and its changes, which make one document with a single new record. They get its key.

    `replaces` is a proposal whose approval this one revokes. `repeat` lets likely repeats through, and must be
    the user's own choice. `progress` gets the dry runs done and their total.
    """

    title: str
    source: str
    file: str
    lines: tuple[str, Sequence[Change]]
    replaces: str | None
    repeat: bool
    progress: Callable[[int, int], None] | None


class Proposer(Protocol):
    """The `propose` handle, which holds writes for one user. It cannot apply one: only the user's own click does."""

    async def forms(self) -> Sequence[Form]:
        """The actions that this user can take. A field with no declared domain is left out."""

    async def match(
        self, action: str, field: str | None, names: Sequence[str], *, by: str | None = None
    ) -> Mapping[str, Match]:
        """The records that typed names mean, in the user's scope: for a reference, or with None the target.

        A name may also be a record's key. `by` names another column to look in, such as a code, exactly.
        """

    async def hold(self, action: str, changes: Sequence[Change], **options: Unpack[HoldOptions]) -> Proposal:
        """Check each change, have the app dry-run the good ones, and store them all under one approval.

        A bad row is marked, and holds up no other. Raises `Invalid` for an unknown action or field, `TooLarge`
        past 200,000 rows, and `Conflict` if the proposal to replace is being applied, or was replaced already.
        """

    async def get(self, proposal_id: str) -> Proposal:
        """Raises `NotFound`. Rows in doubt are first settled by reading, where that is possible."""

    async def rows(
        self, proposal_id: str, *, states: Sequence[RowState] = (), offset: int = 0, limit: int | None = None
    ) -> Sequence[ProposedRow]:
        """The rows in order: all, or those in `states`."""

    async def just_written(self, table: str) -> Match:
        """What "that order" means: the records that this chat's latest proposal about this table is about.

        There are none if it proposes a new record that has not been saved yet. A chat that has shown no rows, file
        or proposal yet goes by all the user's chats.
        """

    async def undo_last(self) -> Proposal:
        """Propose the old values of the write last approved, in the chats that `just_written` goes by.

        Raises `Conflict` if there are none.
        """

    async def discard(self, proposal_id: str) -> None:
        """Revoke its approval."""
