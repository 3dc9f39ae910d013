"""From a question to a checked plan: the scout, the builder, the checks and the critique.

These names are public: any agent may plan with them, as the built-in ones do. See docs/toolkit.md.
"""

from fidara_tools.planning.builder import Builder
from fidara_tools.planning.coverage import left_out
from fidara_tools.planning.direct import read_period, read_question, read_unchecked, unknown_words
from fidara_tools.planning.direct.languages import talk_in_english
from fidara_tools.planning.directly import answer_directly
from fidara_tools.planning.draft import Draft, FailedAttempt, ModelReply
from fidara_tools.planning.instructions import instructions
from fidara_tools.planning.learning import plan_of_same_shape
from fidara_tools.planning.plain_questions import is_plain_question
from fidara_tools.planning.restricted import missing_data, names_restricted
from fidara_tools.planning.rounds import answer, run_choice, run_plan
from fidara_tools.planning.wording import say

__all__ = [
    "Builder",
    "Draft",
    "FailedAttempt",
    "ModelReply",
    "answer",
    "answer_directly",
    "instructions",
    "is_plain_question",
    "left_out",
    "missing_data",
    "names_restricted",
    "plan_of_same_shape",
    "read_period",
    "read_question",
    "read_unchecked",
    "run_choice",
    "run_plan",
    "say",
    "talk_in_english",
    "unknown_words",
]
