"""Reads an admin's SELECT into a plan.

The text is parsed, bound to the catalogue as blocks of typed terms (`reader`), and written as steps (`steps`).
None of it is ever sent to a database. The core's `fidara_core.catalogue.sql` reads the expressions.
"""

from fidara_core.catalogue import Catalogue
from fidara_core.ir import Plan

__all__ = ["plan_from_sql"]


def plan_from_sql(sql: str, dialect: str, catalogue: Catalogue) -> Plan:
    """A valid plan that means what one SELECT does, with fan-out repaired. Raises PlanError with the reason."""
    from fidara_tools.from_sql.statement import read_statement  # sqlglot is slow to load

    return read_statement(sql, dialect, catalogue)
