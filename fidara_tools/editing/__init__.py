"""Changes to a plan that code can make: another period, one more filter, and the edits that a model may ask for."""

from fidara_tools.editing.edits import Edit, apply_edits
from fidara_tools.editing.filters import with_filter
from fidara_tools.editing.periods import period_of, with_period
from fidara_tools.editing.usual import usual_periods

__all__ = ["Edit", "apply_edits", "period_of", "usual_periods", "with_filter", "with_period"]
