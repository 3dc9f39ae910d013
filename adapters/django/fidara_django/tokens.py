"""Short-lived signed tokens, which tell Fidara who is signed in."""

import time
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core import signing
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import router
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from .wire import TOKEN_SECONDS, Json

SALT = "fidara_django.token"
SESSION_MARK = "_fidara_mark"


def token_for(user: Any, session: Any = None) -> str:
    """A token that lasts 15 minutes, or until the password changes or the `session` signs out.

    It holds the active language and time zone.
    """
    language = translation.get_language() or settings.LANGUAGE_CODE
    zone = timezone.get_current_timezone_name()
    claims = [str(user.pk), _password_mark(user), language, zone, _session_mark(session)]
    return signing.dumps(claims, salt=SALT)


def end_tokens(request: Any, **_: Any) -> None:
    """Receives `user_logged_out`. It notes the end in the database, which every process of the app reads."""
    if mark := getattr(request, "session", {}).get(SESSION_MARK):
        now = int(time.time())
        _sign_outs().filter(at__lt=now - 2 * TOKEN_SECONDS).delete()
        _sign_outs().update_or_create(mark=mark, defaults={"at": now})


def may_chat(user: Any) -> bool:
    permission = getattr(settings, "FIDARA_PERMISSION", None)
    return bool(user.is_authenticated and user.is_active and (not permission or user.has_perm(permission)))


def user_with(user_id: object) -> Any:
    """None unless that user exists and may use the chat."""
    try:
        user = get_user_model()._default_manager.get(pk=str(user_id))
    except (ObjectDoesNotExist, ValidationError, ValueError):
        return None
    return user if may_chat(user) else None


def verify(request: Json) -> Json:
    try:
        user_id, mark, language, zone, session = signing.loads(
            str(request.get("token")), salt=SALT, max_age=TOKEN_SECONDS
        )
    except signing.BadSignature:
        return {"error": "The token is not valid, or has expired."}
    user = user_with(user_id)
    if (
        user is None
        or mark != _password_mark(user)
        or (session and _sign_outs().filter(mark=session).exists())
    ):
        return {"error": "The user is no longer signed in."}
    return {
        **_profile(user),
        "locale": translation.to_locale(language).replace("_", "-"),
        "timezone": zone,
        # The catalogue webhook is sent the context but not the locale.
        "context": None if language in (settings.LANGUAGE_CODE, _site_language()) else {"language": language},
    }


def absent(user: Any, request: Json) -> Json:
    """The user webhook's reply, about someone who need not be signed in."""
    email = getattr(user, user.get_email_field_name(), None)
    return {**_profile(user), "email": email or None, "context": request.get("context")}


def _profile(user: Any) -> Json:
    role = (
        "admin"
        if getattr(user, "is_superuser", False)
        else "staff"
        if getattr(user, "is_staff", False)
        else "user"
    )
    name = getattr(user, "get_full_name", str)() or user.get_username()
    return {"user_id": str(user.pk), "role": role, "display_name": name}


def _site_language() -> str:
    """As the locale middleware spells it."""
    return translation.get_supported_language_variant(settings.LANGUAGE_CODE)


def _password_mark(user: Any) -> str:
    return salted_hmac(SALT, user.get_session_auth_hash(), algorithm="sha256").hexdigest()[:16]


def _session_mark(session: Any) -> str | None:
    """Stands for the session, whose key must not leave the app. It is kept, since the key can change."""
    if session is None or not session.session_key:
        return None
    mark = salted_hmac(SALT, session.session_key, algorithm="sha256").hexdigest()[:32]
    return str(session.setdefault(SESSION_MARK, mark))


def _sign_outs() -> Any:
    """On the database that is written to, since a replica may lag. This module loads before models can."""
    model = apps.get_model("fidara_django", "SignOut")
    return model._default_manager.using(router.db_for_write(model))
