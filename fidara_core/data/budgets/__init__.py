"""Compares like with like where a table holds figures by period, as a budget does, and lacks some of them.

A month with no orders sold nothing, but a month with no budget is not a budget of zero. Twelve months of revenue
against ten of budget can turn a miss into a gain. So an actual figure that is set against a budget counts only where
there is one, and the answer says what that left out. Figures that only stand side by side keep their true totals.
"""

from fidara_core.data.budgets.align import Aligned, align_with_budget
from fidara_core.data.budgets.unbudgeted import Found

__all__ = ["Aligned", "Found", "align_with_budget"]
