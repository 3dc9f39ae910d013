"""What one user may see. These names are public; the scope, in `access.py`, is not among them."""

from fidara_core.catalogue.model import (
    Action,
    Calendar,
    Catalogue,
    Column,
    Default,
    Domain,
    Filter,
    ForeignKey,
    Formula,
    Metric,
    Option,
    Rollup,
    Rule,
    RuleOp,
    Table,
)
from fidara_core.catalogue.storage import JsonKey

__all__ = [
    "Action",
    "Calendar",
    "Catalogue",
    "Column",
    "Default",
    "Domain",
    "Filter",
    "ForeignKey",
    "Formula",
    "JsonKey",
    "Metric",
    "Option",
    "Rollup",
    "Rule",
    "RuleOp",
    "Table",
]
