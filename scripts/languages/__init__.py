"""Keeps the catalogues in `fidara_core/languages` in step with the English."""
