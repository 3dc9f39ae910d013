"""Dashboards: stored plans as tiles, each run in the scope of whoever opens it."""
