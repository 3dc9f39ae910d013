"""The handles that agents and tools get, each behind the capability that was declared for it."""
