"""Queries on Fidara's store that only the routes and commands need. The core's `owned` and `in_tenant` scope them."""
