"""The token's owner, from the reply of the operation that names them."""

import json
import re
from hashlib import sha256
from typing import Any

from fidara_core import Unauthorized, User
from fidara_core.sources import Caller, known_locale, known_timezone
from fidara_tools.openapi.corrections import MeCorrection
from fidara_tools.openapi.document import mapping
from fidara_tools.openapi.replies import dig
from fidara_tools.openapi.words import snake

_IDS = ("id", "pk", "uuid", "user_id", "sub", "username", "login", "email")
_NAMES = ("display_name", "full_name", "name", "username", "login", "email")
_ENVELOPES = ("data", "user", "result", "me")
_RIGHTS = re.compile(
    r"(^|_)(roles?|groups?|permissions?|scopes?|teams?|admin|superuser|staff|restricted)(_ids?)?$"
)


def owner_of(reply: Any, token: str, given: MeCorrection) -> Caller:
    """The context is a digest of the user's rights, so that stored rows are withheld once those change."""
    records = [mapping(reply), *(mapping(mapping(reply).get(name)) for name in _ENVELOPES)]
    spelt = [{snake(name): value for name, value in record.items()} for record in records]
    facts = next((each for each in spelt if not each.keys().isdisjoint(_IDS)), spelt[0])

    def text(path: str | None, *names: str) -> str:
        values = [dig(reply, tuple(path.split(".")))] if path else map(facts.get, names)
        return next((str(value) for value in values if type(value) in (str, int) and value != ""), "")

    # An anonymous user has an id that is null, and other fields must not stand in for it.
    identity = text(given.id, *[name for name in _IDS if name in facts][:1])
    tenant = text(given.tenant, "tenant_id", "tenant")
    if not identity or facts.get("is_anonymous") is True or (given.tenant and not tenant):
        raise Unauthorized("The app did not name the token's owner.")
    admin = any(facts.get(flag) is True for flag in ("is_admin", "admin", "is_superuser"))
    user = User(
        id=identity,
        role=text(given.role, "role") or ("admin" if admin and not given.role else ""),
        display_name=text(given.name, *_NAMES),
        locale=known_locale(text(None, "locale", "language")),
        timezone=known_timezone(text(None, "timezone", "time_zone")),
        tenant=tenant or None,
    )
    return Caller(
        user, token, _digest({name: value for name, value in facts.items() if _RIGHTS.search(name)})
    )


def _digest(facts: Any) -> str:
    return sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()
