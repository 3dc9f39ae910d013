"""Whether a plan would run, for code that has other plans to fall back on."""

from fidara_core import Data, PlanError
from fidara_core.ir import Plan


def is_valid(plan: Plan, data: Data) -> bool:
    try:
        data.check(plan)
    except PlanError:
        return False
    return True
