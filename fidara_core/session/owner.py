"""What is kept of a user so as to act for them later: never the token, and of the context only a digest."""

import hashlib
import json
from dataclasses import asdict

from pydantic import BaseModel

from fidara_core.api.source import Source
from fidara_core.user import Caller, User


class Owner(BaseModel):
    """The user for whom a job or a public link acts.

    `standing` is a hash of their id, tenant, role and context.
    `stands_alone` says that the app can be asked with nothing but what is kept here.
    """

    user: User
    tenant_as_sent: str | int | None
    standing: str
    stands_alone: bool

    @classmethod
    def of(cls, caller: Caller, source: Source) -> "Owner":
        return cls.model_validate(
            {
                "user": asdict(caller.user),
                "tenant_as_sent": caller.tenant_as_sent,
                "standing": _standing(caller),
                "stands_alone": caller.context is None and not source.needs_token,
            }
        )

    def caller(self, present: Caller | None = None) -> Caller | None:
        """None where the app needs a token or a context, and `present` is not this user in the same one."""
        if self.stands_alone:
            return Caller(self.user, tenant_as_sent=self.tenant_as_sent)
        if present and _standing(present) == self.standing:
            return Caller(self.user, present.token, present.context, self.tenant_as_sent)
        return None


def _standing(caller: Caller) -> str:
    facts = [caller.user.tenant, caller.user.id, caller.user.role, caller.context]
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()
