"""The webhooks that Fidara calls, and the two addresses that the browser does."""

import json
from importlib.resources import files
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import connections
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import translation
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from . import database, tokens, writes
from .catalogue import catalogue_for
from .wire import Json, secret_matches


@login_not_required
@csrf_exempt
@require_POST
def webhook(request: HttpRequest, hook: str) -> HttpResponse:
    if not secret_matches(
        request.headers.get("X-Fidara-Secret"), getattr(settings, "FIDARA_WEBHOOK_SECRET", "")
    ):
        return HttpResponse(status=401)
    try:
        # Read as a stream, since a query with many values can pass Django's limit for uploads.
        body = json.load(request)
    except ValueError:
        body = None
    if not isinstance(body, dict):
        return JsonResponse({"error": "The body must be a JSON object."}, status=400)
    return JsonResponse(tokens.verify(body) if hook == "verify" else _as_user(request, hook, body))


# The webhooks run their own transactions, whichever databases have ATOMIC_REQUESTS.
webhook._non_atomic_requests = set(connections)  # type: ignore[attr-defined]


def _as_user(request: Any, hook: str, body: Json) -> Json:
    user = tokens.user_with(body.get("user_id"))
    if hook == "user":
        return tokens.absent(user, body) if user else {"error": "There is no such user."}
    if user is None and hook == "catalogue":
        return {"db_type": database.db_type(), "tables": []}
    if user is None:
        return {"ok": False, "acted_as": body.get("user_id"), "error": "There is no such user."}
    # Audit logs and the like look for the user on the current request.
    request.user = user
    if hook == "query":
        return database.run(body)
    with translation.override((body.get("context") or {}).get("language", settings.LANGUAGE_CODE)):
        return catalogue_for(user) if hook == "catalogue" else writes.perform(user, body)


@never_cache
@require_POST
@csrf_protect
def token(request: HttpRequest) -> HttpResponse:
    if not tokens.may_chat(request.user):
        return HttpResponse(status=403)
    return JsonResponse({"token": tokens.token_for(request.user, getattr(request, "session", None))})


@cache_control(max_age=3600)
def launcher(request: HttpRequest) -> HttpResponse:
    script = files("fidara_django").joinpath("launcher.js").read_text(encoding="utf-8")
    return HttpResponse(script, content_type="text/javascript")
