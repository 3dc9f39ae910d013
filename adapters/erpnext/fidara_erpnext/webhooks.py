"""`POST /fidara/{verify,user,catalogue,query,write}`, served through Frappe's page renderer hook."""

import hmac
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import frappe
from werkzeug.wrappers import Response

from fidara_erpnext import catalogue, losses, query, sign_in, writes
from fidara_erpnext.settings import read_settings
from fidara_erpnext.wire import to_json

Message = dict[str, Any]


def _catalogue(_: Message) -> Message:
    described = catalogue.describe()
    return described | {"access_version": losses.access_version(described["tables"])}


def _query(request: Message) -> Message:
    reply = query.run(request)
    if not reply["error"]:
        losses.note(request["query"])
    return reply


AS_USER: dict[str, Callable[[Message], Message]] = {
    "fidara/user": sign_in.absent,
    "fidara/catalogue": _catalogue,
    "fidara/query": _query,
    "fidara/write": writes.perform,
}


class Webhooks:
    def __init__(self, path: str, http_status_code: int | None = None) -> None:
        self.path = path

    def can_render(self) -> bool:
        return self.path == "fidara/verify" or self.path in AS_USER

    def render(self) -> Response:
        secret = read_settings(frappe.conf).secret
        given = frappe.request.headers.get("X-Fidara-Secret", "")
        # Header text arrives as Latin-1, whatever its bytes meant.
        if not secret or not hmac.compare_digest(given.encode("latin-1", "replace"), secret.encode()):
            return _reply({"error": "The secret is wrong."}, 401)
        request = frappe.request.get_json(silent=True)
        if frappe.request.method != "POST" or not isinstance(request, dict):
            return _reply({"error": "Send a JSON object by POST."}, 400)
        return _reply(self._answer(request))

    def _answer(self, request: Message) -> Message:
        if self.path not in AS_USER:
            return sign_in.verify(request)
        user = request.get("user_id")
        if sign_in.may_chat(user):
            with _acting_as(str(user)):
                return AS_USER[self.path](request)
        if self.path == "fidara/catalogue":
            return {"db_type": "mariadb", "tables": []}
        return {"ok": False, "acted_as": user, "error": "There is no such user."}


@contextmanager
def _acting_as(user: str) -> Iterator[None]:
    """Frappe commits after every POST and saves the session of whoever is then the user. Neither may happen."""
    caller = dict(frappe.session)
    frappe.set_user(user)
    frappe.set_user_lang(user)
    try:
        yield
    finally:
        frappe.db.rollback()
        frappe.set_user(caller["user"])
        frappe.session.update(caller)


def _reply(message: Message, status: int = 200) -> Response:
    return Response(to_json(message), status, {"Cache-Control": "no-store"}, mimetype="application/json")
