"""Short-lived signed tokens, which tell Fidara who is signed in."""

from typing import Any

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core import signing
from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac

from .wire import TOKEN_SECONDS, Json

SALT = "fidara_django.token"


def token_for(user: Any) -> str:
    """A token that lasts 15 minutes, or until the password changes. It holds the active language and time zone."""
    language = translation.get_language() or settings.LANGUAGE_CODE
    claims = [str(user.pk), _password_mark(user), language, timezone.get_current_timezone_name()]
    return signing.dumps(claims, salt=SALT)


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
        user_id, mark, language, zone = signing.loads(
            str(request.get("token")), salt=SALT, max_age=TOKEN_SECONDS
        )
    except signing.BadSignature:
        return {"error": "The token is not valid, or has expired."}
    user = user_with(user_id)
    if user is None or mark != _password_mark(user):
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
