"""The mail that carries a run's answer."""
