"""An answer's period, grouping, filters and ranking as chips, which a user changes by hand with no model.

Each kind has a file with the same three functions: its `chips`, their `options`, and the plan once `changed`.
The changes themselves are those of follow-ups.
"""
