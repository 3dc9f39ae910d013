"""A step's FROM and WHERE."""
