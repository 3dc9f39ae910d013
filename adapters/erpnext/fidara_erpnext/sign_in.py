"""Short-lived tokens, each of which ends with the session that asked for it."""

import hashlib
import hmac
import time
from typing import Any

import frappe
import jwt
from frappe.utils import get_system_timezone
from frappe.utils.password import get_encryption_key

from fidara_erpnext.settings import read_settings

REFUSED = {"error": "The token is not valid, or has expired."}


def announce(bootinfo: dict[str, Any]) -> None:
    """Tells the desk's launcher where Fidara is."""
    bootinfo["fidara_url"] = read_settings(frappe.conf).url


@frappe.whitelist(methods=["POST"])  # type: ignore[untyped-decorator]
def token() -> str:
    user, session = frappe.session.user, _digest(frappe.session.sid)
    if not may_chat(user) or session not in _sessions(user):
        frappe.throw("Sign in to the desk to use the chat.", frappe.PermissionError)
    expires = int(time.time() + 60 * read_settings(frappe.conf).token_minutes)
    return jwt.encode({"sub": user, "session": session, "exp": expires}, _key(), "HS256")


def verify(request: dict[str, Any]) -> dict[str, Any]:
    try:
        text = str(request.get("token")).encode(errors="replace")
        claims = jwt.decode(text, _key(), ["HS256"], options={"require": ["exp", "sub", "session"]})
    except jwt.InvalidTokenError:
        return REFUSED
    user = claims["sub"]
    if not may_chat(user) or claims["session"] not in _sessions(user):
        return REFUSED
    return _profile(user)


def absent(request: dict[str, Any]) -> dict[str, Any]:
    """The user webhook's reply, about someone who may chat but need not be signed in."""
    user = request["user_id"]
    return _profile(user) | {"email": frappe.db.get_value("User", user, "email")}


def _profile(user: str) -> dict[str, Any]:
    name, language, zone = frappe.db.get_value("User", user, ["full_name", "language", "time_zone"])
    return {
        "user_id": user,
        "role": "System Manager" if "System Manager" in frappe.get_roles(user) else "User",
        "display_name": name,
        "locale": language or frappe.get_system_settings("language"),
        "timezone": zone or get_system_timezone(),
        "error": None,
    }


def may_chat(user: object) -> bool:
    """An enabled desk user, spelt exactly: the database would also match another case."""
    filters = {"name": user, "enabled": 1, "user_type": "System User"}
    return isinstance(user, str) and frappe.db.get_value("User", filters) == user


def _sessions(user: str) -> set[str]:
    return set(map(_digest, frappe.db.sql("select sid from tabSessions where user = %s", user, pluck=True)))


def _digest(session_id: str) -> str:
    return hashlib.sha256(session_id.encode()).hexdigest()


def _key() -> str:
    """Made from the site's own key, so that the webhook secret is not enough to sign a token."""
    return hmac.new(get_encryption_key().encode(), b"fidara token", "sha256").hexdigest()
