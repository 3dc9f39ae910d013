"""A row as the core keeps it: what the user is shown, and what keeps it from being sent twice."""

import hashlib
import json
from datetime import datetime

from pydantic import BaseModel

from fidara_core.api.proposal import ProposedRow, RowState, Values

UNSENT: tuple[RowState, ...] = ("ready", "repeat", "changed")
EDITABLE: tuple[RowState, ...] = (*UNSENT, "invalid", "unchanged", "skipped", "failed")
UNANSWERED: tuple[RowState, ...] = ("ready", "sending")
UNSETTLED: tuple[RowState, ...] = ("sending", "in_doubt", "disputed")
MAY_BE_SAVED: tuple[RowState, ...] = (*UNSETTLED, "written")


class Edit(BaseModel):
    """What a row has `changed` since it was sent from `origin`. `record_id` is set if that surely made a record."""

    origin: str | None
    at: datetime
    record_id: str | None
    changed: Values


class HeldRow(ProposedRow):
    """A proposed row, with what keeps it from being sent twice.

    `digest` is the same for identical changes, and `turn` is how many of those had been sent when this one
    was shown. The store lets each turn of a digest be sent once. `origin` is the same for new records that
    are made from the same thing.

    `twins` are the keys of the records that held a new record's values before it was sent, if that is known.
    `doubted` stays set once the doubt is settled. A row that the app took as another user is `misattributed`.

    `proposed` is what a row set before the user edited it. One that is `merged` updates its twin instead.
    """

    digest: str = ""
    turn: int = 0
    origin: str | None = None
    edit: Edit | None = None
    occurrence: int = 0
    idempotency_key: str = ""
    verified: bool = False
    twins: list[str] | None = None
    doubted: bool = False
    misattributed: bool = False
    proposed: Values | None = None
    merged: bool = False

    def mark(
        self, state: RowState, message: str = "", field: str | None = None, *, from_app: bool = False
    ) -> None:
        self.state, self.message, self.field, self.from_app = state, message, field, from_app

    def shown(self) -> ProposedRow:
        return ProposedRow.model_construct(**{name: getattr(self, name) for name in ProposedRow.model_fields})

    def bare(self) -> ProposedRow:
        """With nothing that came from the app."""
        return ProposedRow(
            number=self.number, state=self.state, line=self.line, ok=self.ok, confirmed=self.confirmed
        )


def digest_of(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
