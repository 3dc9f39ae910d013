"""A whole step: its columns, set operations, order and limit, and the checks of the finished plan."""
