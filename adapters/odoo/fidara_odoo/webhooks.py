"""The webhooks."""

import hmac
import json
from typing import Any

from odoo import http
from odoo.http import request

from . import catalogue, query, sign_in, writes
from .views import Site

NO_USER = "There is no such user, or the chat is not open to them."
WITHOUT_USER: dict[str, dict[str, Any]] = {
    "catalogue": {"db_type": "postgresql", "tables": []},
    "user": {"error": NO_USER},
    "query": {"rows": [], "error": NO_USER},
    "write": {"ok": False, "error": NO_USER},
}


class Webhooks(http.Controller):
    @http.route(
        "/fidara/<any(verify,user,catalogue,query,write):hook>",
        type="http",
        auth="none",
        methods=["POST"],
        csrf=False,
        readonly=False,
        save_session=False,
    )
    def webhook(self, hook: str, **_: object) -> Any:
        secret = sign_in.settings_of(request.env).secret
        given = request.httprequest.headers.get("X-Fidara-Secret", "")
        if not secret or not hmac.compare_digest(given.encode("latin-1"), secret.encode()):
            return _reply({"error": "The secret is wrong."}, 401)
        try:
            body = request.get_json_data()
        except ValueError:
            body = None
        if not isinstance(body, dict):
            return _reply({"error": "The body must be a JSON object."}, 400)
        return _reply(_answer(hook, body))


def _answer(hook: str, body: dict[str, Any]) -> dict[str, Any]:
    if hook == "verify":
        return sign_in.verify(request.env, body.get("token"))
    echoed = body.get("context")
    companies = echoed.get("companies") if isinstance(echoed, dict) else None
    context = sign_in.context_of(request.env, body.get("user_id"), companies)
    if not context:
        return WITHOUT_USER[hook]
    if hook == "user":
        user = request.env["res.users"].sudo().browse(int(body["user_id"]))
        return sign_in.profile(user, context) | {"email": user.email_normalized or None}
    request.update_env(user=int(body["user_id"]), context=context, su=False)
    site = Site(request.env, sign_in.settings_of(request.env))
    if hook == "catalogue":
        return catalogue.describe(site)
    return query.run(site, body) if hook == "query" else writes.perform(site, body)


def _reply(message: dict[str, Any], status: int = 200) -> Any:
    text = json.dumps(message, default=str, separators=(",", ":"))
    return request.make_response(text, [("Content-Type", "application/json")], status=status)
