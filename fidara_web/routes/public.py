"""Public links to a report. The routes exist only where the setting is on, and a tool writes the page."""

from datetime import datetime
from html import escape

from aiohttp import web
from pydantic import BaseModel, Field

from fidara_core.runtime import Fidara
from fidara_core.text.translations import direction_of, language_of
from fidara_core.turn import public_links
from fidara_web.routing import Call, Routes
from fidara_web.schemas import Incoming
from fidara_web.wording import locale_of, say

GONE_PAGE = """<!doctype html><html lang="{language}" dir="{direction}"><meta charset="utf-8"><title>{name}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
html {{ color-scheme: light dark; font: 15px/1.6 Inter, system-ui, sans-serif }}
main {{ max-width: 24rem; margin: 30vh auto 0; padding: 0 1rem; text-align: center }}
h1 {{ margin: 0; font-size: 1.25rem }}
p {{ opacity: 0.75 }}
</style>
<main><h1>{name}</h1><p>{text}</p></main></html>"""
# The page holds the app's data and a model's words, so it may run and load nothing.
PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Robots-Tag": "noindex, nofollow",
}

routes = Routes()


class PublicLinkRequest(Incoming):
    days: int = Field(7, ge=1, le=90)


class PublicLink(BaseModel):
    """A new public link to a report.

    The link is `/share/{token}`.
    """

    token: str
    expires_at: datetime


class PublicLinks(BaseModel):
    """When each live link expires."""

    expiries: list[datetime]


@routes.add("POST", "/messages/{id}/public-links")
async def add_link(call: Call, id: str, body: PublicLinkRequest) -> PublicLink:
    """Make a link that shows a report to anyone, with no sign-in."""
    tool = call.fidara.registry.page_tool
    assert tool, "This route is mounted only where there is one."
    page = await call.fidara.call_tool(call.session, tool.item.name, {"message_id": id})
    token, expires_at = await public_links.publish(call.session, id, page, body.days)
    return PublicLink(token=token, expires_at=expires_at)


@routes.add("GET", "/messages/{id}/public-links")
async def list_links(call: Call, id: str) -> PublicLinks:
    """The live links to a report."""
    return PublicLinks(expiries=await public_links.expiries(call.session, id))


@routes.add("DELETE", "/messages/{id}/public-links")
async def revoke_links(call: Call, id: str) -> None:
    """Revoke every link to a report."""
    await public_links.revoke(call.session, id)


async def shared_page(fidara: Fidara, request: web.Request) -> web.Response:
    page = await fidara.public_page(request.match_info["token"])
    if page is None:
        locale = locale_of(request)
        gone = GONE_PAGE.format(
            name=escape(fidara.settings.product_name),
            text=escape(say("link_gone", locale)),
            language=language_of(locale),
            direction=direction_of(locale),
        )
        return web.Response(status=404, text=gone, content_type="text/html", headers=PAGE_HEADERS)
    return web.Response(text=page, content_type="text/html", headers=PAGE_HEADERS)
