"""Importing a sheet's rows through the held-write path."""
