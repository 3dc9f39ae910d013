"""A timer as the store keeps it. It holds no token, and the app's context only sealed with the webhook secret."""

import hashlib
import json
from base64 import urlsafe_b64encode
from dataclasses import asdict
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import Row

from fidara_core.api.timers import Timer
from fidara_core.errors import Unauthorized
from fidara_core.settings import Settings
from fidara_core.user import Caller, User


def kept_caller(caller: Caller, settings: Settings) -> dict[str, Any]:
    context = caller.context
    sealed = None if context is None else _seal(settings).encrypt(json.dumps(context).encode()).decode()
    return {"user": asdict(caller.user), "tenant_as_sent": caller.tenant_as_sent, "context": sealed}


def caller_of(kept: dict[str, Any], settings: Settings) -> Caller:
    """Raises `Unauthorized` if the secret has changed, since the app cannot be asked without the context."""
    try:
        context = kept["context"] and json.loads(_seal(settings).decrypt(kept["context"]))
    except InvalidToken:
        raise Unauthorized("The timer was set under another webhook secret.") from None
    return Caller(User(**kept["user"]), context=context, tenant_as_sent=kept["tenant_as_sent"])


def row_of(timer: Timer, plugin: str, caller: dict[str, Any]) -> dict[str, Any]:
    row = {"plugin": plugin, "key": timer.key, "agent": timer.agent, "due_at": timer.at, "value": timer.value}
    return row | {"timezone": timer.timezone or caller["user"]["timezone"], "caller": caller}


def timer_of(row: Row[Any], settings: Settings) -> Timer:
    stop_url = settings.public_url and f"{settings.public_url}/stop/{row.token}"
    return Timer(row.key, row.agent, row.due_at, row.value, row.timezone, stop_url)


def _seal(settings: Settings) -> Fernet:
    return Fernet(urlsafe_b64encode(hashlib.sha256(f"timers {settings.webhook_secret}".encode()).digest()))
