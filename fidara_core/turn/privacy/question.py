"""The question of a turn, in each of its wordings."""

from dataclasses import dataclass, field, replace

from fidara_core.api.turn import Earlier
from fidara_core.turn.privacy.taint import Taint

THEN = " → "
MOST_CHANGES_QUOTED = 5


@dataclass(frozen=True)
class Question:
    """What the user asks, with the taint of all that has gone into it.

    `typed` is the user's own words, so it holds nothing from rows. The other two wordings may: `text` is what
    the agent is given, and `standalone` makes sense without the chat. `earlier` is the answer to be changed.
    Only a message that the user has just sent is `cacheable`; a choice, a re-run or a job is not.
    """

    typed: str
    text: str
    standalone: str
    earlier: Earlier | None = None
    taint: Taint = field(default_factory=Taint)
    cacheable: bool = False

    @classmethod
    def of(cls, typed: str, *, cacheable: bool = False) -> "Question":
        return cls(typed, typed, typed, cacheable=cacheable)

    @property
    def public(self) -> str:
        """The fullest wording that a colleague or an admin may be shown."""
        return self.typed if self.taint.has_doubtful_word(self.standalone) else self.standalone

    def tainted(self, taint: Taint) -> "Question":
        return replace(self, taint=self.taint | taint)

    def rewritten(self, standalone: str, taint: Taint) -> "Question":
        """Takes a model's rewrite. Its taint is required, so that no caller can forget it."""
        return replace(self.tainted(taint), text=standalone, standalone=standalone)

    def as_change_to(self, earlier: Earlier) -> "Question":
        # "Only the second one" means nothing to an agent that is not shown the rows, so it needs the rewrite.
        text = self.standalone if self.taint.has_doubtful_word(self.standalone) else self.typed
        return replace(self, text=text, earlier=earlier)

    def following(self, earlier: Earlier) -> "Question":
        """A change that code has read. Its wording is the first question with the latest changes."""
        first, *changes = earlier.question.split(THEN)
        standalone = THEN.join([first, *changes[-MOST_CHANGES_QUOTED:], self.typed])
        return replace(self, standalone=standalone, earlier=earlier)

    def as_new(self) -> "Question":
        return replace(self, text=self.standalone, earlier=None)

    def as_typed(self) -> "Question":
        return replace(self, text=self.typed, standalone=self.typed, earlier=None)
