"""Connects a Django app to Fidara. List models with `expose`, and changes with `allow`."""

from .dry_run import is_dry_run
from .registry import allow, expose
from .tokens import token_for
from .wire import Refused

__all__ = ["Refused", "allow", "expose", "is_dry_run", "token_for"]
