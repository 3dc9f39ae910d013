"""The page behind a mail's link, which pauses a timer with no sign-in. It shows nothing of that timer."""

from html import escape

from aiohttp import web
from sqlalchemy import select

from fidara_core.runtime import Fidara
from fidara_core.store import tables, timers
from fidara_core.text.messages import say
from fidara_core.text.translations import direction_of
from fidara_web.wording import locale_of

POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
PAGE = """<!doctype html><html lang="{language}" dir="{direction}"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<title>{name}</title><style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 26em; margin: 15vh auto; padding: 0 20px }}
h1 {{ font-size: 20px }}
button {{ font: inherit; padding: 8px 18px; border: 0; border-radius: 8px; color: #fff; background: {accent} }}
</style><main>{body}</main></html>"""


async def stop_page(fidara: Fidara, request: web.Request) -> web.Response:
    """Only a POST stops it, since mail scanners open every link."""
    which = timers.named(request.match_info["token"])
    timer = await fidara.store.first(select(tables.timers.c.caller).where(which))
    locale = timer.caller["user"]["locale"] if timer else locale_of(request)
    if timer and request.method == "GET":
        title, text, button = (escape(say(f"stop_{key}", locale)) for key in ("title", "text", "button"))
        body = f'<h1>{title}</h1><p>{text}</p><form method="post"><button>{button}</button></form>'
    else:
        said = "stop_done" if await timers.pause(fidara.store, which) else "stop_gone"
        body = f"<h1>{escape(say(said, locale))}</h1>"
    name, accent = escape(fidara.settings.product_name), fidara.settings.accent_color
    return web.Response(
        status=200 if timer else 404,
        text=PAGE.format(
            language=escape(locale), direction=direction_of(locale), name=name, accent=accent, body=body
        ),
        content_type="text/html",
        headers={"Content-Security-Policy": POLICY, "X-Robots-Tag": "noindex"},
    )
