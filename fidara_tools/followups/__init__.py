"""Follow-ups that code can read: another period, grouping, figure or name, a top few, a comparison, a chart.

message -> readings (grammar) -> the last answer's plan, changed by each (reader) -> one plan, a choice, or None
"""

from fidara_tools.followups.leaning import leans_on_earlier, noted_as_new
from fidara_tools.followups.reader import FollowUp, read_follow_up

__all__ = ["FollowUp", "leans_on_earlier", "noted_as_new", "read_follow_up"]
