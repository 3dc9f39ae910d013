"""The plan, its functions and its checks. These names are public."""

from fidara_core.catalogue.metrics import read_metric
from fidara_core.ir.checks import check, parse_plan
from fidara_core.ir.functions import FUNCTIONS, Function
from fidara_core.ir.functions.dates import USUAL_AGES
from fidara_core.ir.lookup import find_table, parent_path
from fidara_core.ir.outline import AppliedDefault, AppliedFilter, Outline, ResultColumn
from fidara_core.ir.periods import Span, months_apart, move, period_bounds, period_words
from fidara_core.ir.plan import (
    Arg,
    Combine,
    Condition,
    Expression,
    Frame,
    Join,
    Measure,
    Node,
    On,
    Order,
    Period,
    PeriodUnit,
    Plan,
    Scalar,
    Step,
    ValueType,
)
from fidara_core.ir.references import made_from_measures, needed_derives, refs_of

__all__ = [
    "FUNCTIONS",
    "USUAL_AGES",
    "AppliedDefault",
    "AppliedFilter",
    "Arg",
    "Combine",
    "Condition",
    "Expression",
    "Frame",
    "Function",
    "Join",
    "Measure",
    "Node",
    "On",
    "Order",
    "Outline",
    "Period",
    "PeriodUnit",
    "Plan",
    "ResultColumn",
    "Scalar",
    "Span",
    "Step",
    "ValueType",
    "check",
    "find_table",
    "made_from_measures",
    "months_apart",
    "move",
    "needed_derives",
    "parent_path",
    "parse_plan",
    "period_bounds",
    "period_words",
    "read_metric",
    "refs_of",
]
