"""Filling the empty cells of a sheet from the app's data, and refreshing them."""
