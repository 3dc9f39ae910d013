"""Which of a document's security schemes carries the user's token."""

import re
from collections import Counter
from collections.abc import Container

from fidara_tools.openapi.document import Document, Json, mapping, sequence
from fidara_tools.openapi.model import Credential

# These name another user or hold a second factor.
_NO_TOKEN = re.compile(r"sudo|otp|impersonat|csrf|xsrf", re.IGNORECASE)


def credential_of(document: Document, paths: Container[str]) -> Credential:
    """The scheme that most of the paths take and, among equals, the one that keeps a token out of logs."""
    root = document.root
    schemes = mapping(
        root.get("securityDefinitions") or mapping(root.get("components")).get("securitySchemes")
    )
    uses = Counter(
        name
        for path, item in document.gets()
        if path in paths
        for choice in sequence(mapping(item.get("get")).get("security", root.get("security")))
        for name in mapping(choice)
    )
    ranked = [
        (-uses[name], *found) for name, scheme in schemes.items() if (found := _ranked(mapping(scheme)))
    ]
    return min(ranked, key=lambda each: each[:2])[2] if ranked else Credential()


def _ranked(scheme: Json) -> tuple[int, Credential] | None:
    kind, name, place = scheme.get("type"), str(scheme.get("name")), scheme.get("in")
    if kind in ("http", "basic"):
        word = str(scheme.get("scheme", "basic")).capitalize()
        return 6 if word == "Basic" else 0, Credential(prefix=word)
    if kind in ("oauth2", "openIdConnect"):
        return 2, Credential()
    if kind != "apiKey" or _NO_TOKEN.search(name) or place not in ("header", "cookie", "query"):
        return None
    if (place, name.lower()) != ("header", "authorization"):
        return {"header": 3, "cookie": 4, "query": 5}[place], Credential(place, name, "")
    said = str(scheme.get("description"))
    prefix = re.search(r"[\"'`](bearer|token|apikey|jwt)\b", said, re.IGNORECASE) or re.search(
        "(Bearer)", said
    )
    return 1, Credential(prefix=prefix[1] if prefix else "")
