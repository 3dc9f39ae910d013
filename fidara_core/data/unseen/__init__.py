"""Works out, from a plan and the scope alone, where rows that the user cannot see bear on a result.

Nothing here reads a hidden row, so no note can tell whether one exists.
"""

from fidara_core.data.unseen.notes import with_access_notes

__all__ = ["with_access_notes"]
