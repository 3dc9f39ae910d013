"""Short-lived tokens, each of which ends with the session that asked for it, and who may have one."""

import base64
import json
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from odoo import SUPERUSER_ID, http, models
from odoo.exceptions import AccessError
from odoo.service.security import check_session
from odoo.tools.misc import hmac

from .settings import Settings, read_settings
from .wire import record_id

REFUSED = {"error": "The token is not valid, or has expired."}


class Http(models.AbstractModel):
    _inherit = "ir.http"

    def session_info(self) -> dict[str, Any]:
        return {**super().session_info(), **_announcement(self.env)}

    def get_frontend_session_info(self) -> dict[str, Any]:
        return {**super().get_frontend_session_info(), **_announcement(self.env)}


class Tokens(http.Controller):
    @http.route("/fidara/token", type="json", auth="user", methods=["POST"], readonly=True)
    def token(self, companies: object = None) -> str:
        env = http.request.env
        if not context_of(env, env.uid, companies):
            raise AccessError(env._("The chat is not open to you."))
        claims = [http.request.session.sid, env.uid, companies]
        return str(base64.urlsafe_b64decode(_cipher(env).encrypt(json.dumps(claims).encode())).hex())


def settings_of(env: Any) -> Settings:
    return read_settings(env["ir.config_parameter"].sudo().get_param)


def verify(env: Any, token: object) -> dict[str, Any]:
    try:
        sealed = base64.urlsafe_b64encode(bytes.fromhex(str(token)))
        sid, uid, companies = json.loads(_cipher(env).decrypt(sealed, 60 * settings_of(env).token_minutes))
    except (InvalidToken, ValueError):
        return REFUSED
    session, context = http.root.session_store.get(sid), context_of(env, uid, companies)
    if not context or session.uid != uid or not check_session(session, env):
        return REFUSED
    return profile(env["res.users"].sudo().browse(uid), context)


def profile(user: Any, context: dict[str, Any]) -> dict[str, Any]:
    return {
        "user_id": str(user.id),
        "role": "portal" if user.share else "admin" if user._is_system() else "user",
        "display_name": user.name,
        "locale": context["lang"].partition("@")[0].replace("_", "-"),
        "timezone": context.get("tz") or "UTC",
        "context": {"companies": context["allowed_company_ids"]},
        "error": None,
    }


def context_of(env: Any, user_id: object, companies: object) -> dict[str, Any] | None:
    """The user's Odoo context, or None unless they may chat and still have each of the companies."""
    user = env["res.users"].sudo().browse(record_id(user_id)).exists()
    if not user.active or user.id == SUPERUSER_ID:
        return None
    if not (user._is_internal() or (user._is_portal() and settings_of(env).portal)):
        return None
    chosen = companies or user.company_id.ids
    if not isinstance(chosen, list) or not all(
        type(c) is int and c in user._get_company_ids() for c in chosen
    ):
        return None
    return {**user.with_user(user).context_get(), "allowed_company_ids": chosen}


def _announcement(env: Any) -> dict[str, str]:
    return {"fidara_url": settings_of(env).url} if context_of(env, http.request.session.uid, None) else {}


def _cipher(env: Any) -> Any:
    """Encrypts, as a token holds its session's id. The key is the database's, so the webhook secret makes no token."""
    return Fernet(base64.urlsafe_b64encode(bytes.fromhex(hmac(env(su=True), "fidara", "token"))))
