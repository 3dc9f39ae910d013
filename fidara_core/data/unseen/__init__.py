"""Works out, from a plan and the scope, where rows that the user cannot see bear on a result.

Nothing here reads a hidden row, so no note can tell whether one exists.
"""

from fidara_core.data.unseen.notes import scope_notes, with_access_notes
from fidara_core.data.unseen.rankings import among_the_seen

__all__ = ["among_the_seen", "scope_notes", "with_access_notes"]
