"""Runs code that cannot be trusted, or that reads files which cannot be, in a confined child process."""

from fidara_tools.isolation.runner import (
    ChildExhausted,
    ChildFailed,
    ChildLimits,
    ChildReplyTooLarge,
    ChildTimedOut,
    Worker,
)

__all__ = ["ChildExhausted", "ChildFailed", "ChildLimits", "ChildReplyTooLarge", "ChildTimedOut", "Worker"]
