"""Connects an app on SQLAlchemy to Fidara. The routes are in `for_fastapi` and `for_flask`."""

from .adapter import Adapter
from .wire import Refused
from .writes import is_dry_run

__all__ = ["Adapter", "Refused", "is_dry_run"]
