"""What the HTTP layer itself says, and in which language."""

from pathlib import Path

from aiohttp import hdrs, web

from fidara_core import Messages
from fidara_core.text.translations import fallbacks, language_of

say = Messages(Path(__file__).parent)
USER_LOCALE = web.RequestKey("locale", str)


def locale_of(request: web.BaseRequest) -> str:
    """The user's locale once they are known. Until then, the first of the browser's languages that Fidara has."""
    if USER_LOCALE in request:
        return request[USER_LOCALE]
    for wish in request.headers.get(hdrs.ACCEPT_LANGUAGE, "")[:200].split(","):
        tag = wish.partition(";")[0].strip()
        if fallbacks(language := language_of(tag))[1] == fallbacks(tag)[1]:
            return language
    return "en"
