"""A dry run is a real save that is rolled back, which also drops its on-commit work. Mail is held back here."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, transaction
from django.utils.module_loading import import_string

_is_dry: ContextVar[bool] = ContextVar("fidara_dry_run", default=False)


def is_dry_run() -> bool:
    """Whether the present save will be rolled back. Ask before work that a rollback cannot undo."""
    return _is_dry.get()


@contextmanager
def rolled_back(alias: str) -> Iterator[None]:
    _hold_back_mail(settings.EMAIL_BACKEND)
    # `on_commit` goes by the default database unless it is told otherwise.
    aliases = sorted({alias, DEFAULT_DB_ALIAS})
    with ExitStack() as stack:
        stack.callback(_is_dry.reset, _is_dry.set(True))
        for each in aliases:
            stack.enter_context(transaction.atomic(each))
        yield
        for each in aliases:
            transaction.set_rollback(True, each)


@cache
def _hold_back_mail(backend_path: str) -> None:
    """Changing the setting instead would also drop the mail of other threads."""
    backend = import_string(backend_path)
    send = backend.send_messages

    @wraps(send)
    def send_unless_dry(self: Any, email_messages: Any) -> Any:
        return len(email_messages) if is_dry_run() else send(self, email_messages)

    backend.send_messages = send_unless_dry
