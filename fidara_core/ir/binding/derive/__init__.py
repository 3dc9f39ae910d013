"""Expressions: calls, predicates and windows, whether over rows or over groups."""
