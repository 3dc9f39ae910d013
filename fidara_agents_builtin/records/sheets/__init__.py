"""Spreadsheets: reading them as people save them, filling them from the app, and importing them."""
