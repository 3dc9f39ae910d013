"""Words, numbers and dates as people write them: reading them, and writing them back."""
