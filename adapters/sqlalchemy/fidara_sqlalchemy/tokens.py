"""Short-lived signed tokens, which tell Fidara who is signed in."""

import hmac
import time

from .wire import TOKEN_SECONDS, secret_matches


def issue(user_id: object, secret: str) -> str:
    claim = f"{str(user_id).encode().hex()}.{int(time.time()) + TOKEN_SECONDS}"
    return f"{claim}.{_signature(claim, secret)}"


def user_id_in(token: str, secret: str) -> str | None:
    """None if the token was altered, or has expired."""
    claim, _, signature = token.rpartition(".")
    if not token.isascii() or not secret_matches(signature, _signature(claim, secret)):
        return None
    user_id, expires = claim.split(".")
    return bytes.fromhex(user_id).decode() if time.time() < int(expires) else None


def _signature(claim: str, secret: str) -> str:
    return hmac.new(secret.encode(), f"fidara token {claim}".encode(), "sha256").hexdigest()
