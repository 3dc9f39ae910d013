"""A step's GROUP BY and its measures."""
