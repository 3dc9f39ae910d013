"""What stands before the MCP endpoint: the check of `Origin`, and the pointer to where a client can sign in."""

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler
from yarl import URL

from fidara_core.settings import Settings
from fidara_web.problems import problem
from fidara_web.routing import PREFIX

PATH = f"{PREFIX}/mcp"
WELL_KNOWN = "/.well-known/oauth-protected-resource"


def guard_mcp(app: web.Application, settings: Settings) -> None:
    # The request's own Host proves nothing: with DNS rebinding, a hostile page shares it.
    own = [str(URL(url).origin()) for url in (settings.app_url, settings.public_url) if url]
    allowed = {origin.rstrip("/").lower() for origin in (*own, *settings.mcp_origins)}
    challenge = _publish_metadata(app, settings)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path != PATH:
            return await handler(request)
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is not None and origin.lower() not in allowed:
            return problem(403, "forbidden", "This origin is not listed in FIDARA_MCP_ORIGINS.")
        response = await handler(request)
        if response.status == 401:
            response.headers[hdrs.WWW_AUTHENTICATE] = challenge
        return response

    app.middlewares.insert(0, guard)


def _publish_metadata(app: web.Application, settings: Settings) -> str:
    """Serve the protected-resource metadata of RFC 9728, and give the challenge that points to it."""
    if not settings.mcp_authorization_server:
        return "Bearer"
    resource = URL(f"{settings.public_url}{PATH}")
    document = {
        "resource": str(resource),
        "authorization_servers": [settings.mcp_authorization_server],
        "bearer_methods_supported": ["header"],
        "resource_name": settings.product_name,
    }

    async def metadata(request: web.Request) -> web.Response:
        return web.json_response(document)

    app.router.add_get(WELL_KNOWN + resource.path, metadata)
    return f'Bearer resource_metadata="{resource.with_path(WELL_KNOWN + resource.path)}"'
