"""The adapter's routes for FastAPI."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import JSONResponse

from .adapter import LAUNCHER, Adapter


def router(adapter: Adapter, current_user_id: Callable[..., Any]) -> APIRouter:
    """The routes under /fidara. `current_user_id` is a dependency that gives the signed-in user's id, or None."""
    routes = APIRouter(prefix="/fidara", include_in_schema=False)

    @routes.get("/launcher.js")
    async def launcher() -> Response:
        return Response(LAUNCHER, media_type="text/javascript")

    @routes.post("/token")
    async def token(user_id: Annotated[Any, Depends(current_user_id)]) -> Response:
        if user_id is None:
            return Response(status_code=403)
        return JSONResponse({"token": adapter.token_for(user_id)}, headers={"Cache-Control": "no-store"})

    @routes.post("/{hook}")
    async def webhook(hook: str, request: Request) -> Response:
        status, reply = await adapter.answer_async(
            hook, request.headers.get("X-Fidara-Secret"), await request.body()
        )
        return JSONResponse(reply, status)

    return routes
