"""Held writes: checked, dry-run and stored, then applied once on the user's approval and read back."""
