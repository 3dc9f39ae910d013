"""The adapter's routes for Flask."""

from collections.abc import Callable

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from .adapter import LAUNCHER, Adapter


def blueprint(adapter: Adapter, current_user_id: Callable[[], object]) -> Blueprint:
    """The routes under /fidara. `current_user_id()` gives the signed-in user's id, or None."""
    routes = Blueprint("fidara", __name__, url_prefix="/fidara")

    @routes.get("/launcher.js")
    def launcher() -> Response:
        return Response(LAUNCHER, mimetype="text/javascript")

    @routes.post("/token")
    def token() -> ResponseReturnValue:
        if (user_id := current_user_id()) is None:
            return "", 403
        return {"token": adapter.token_for(user_id)}, {"Cache-Control": "no-store"}

    @routes.post("/<hook>")
    def webhook(hook: str) -> ResponseReturnValue:
        status, reply = adapter.answer(hook, request.headers.get("X-Fidara-Secret"), request.get_data())
        return reply, status

    return routes
