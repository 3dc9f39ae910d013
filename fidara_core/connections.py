"""The app and the model that the settings name."""

from collections.abc import Awaitable, Callable, Mapping

from fidara_core.api.source import Source
from fidara_core.data.webhooks import WebhookSource, shares_of
from fidara_core.errors import StartupError
from fidara_core.llm import ModelClient
from fidara_core.settings import PREFIX, Settings

Sources = Mapping[str, Callable[[Settings], Awaitable[Source]]]
"""How to open each source that is not the core's own, by its name in the settings."""


async def open_source(settings: Settings, sources: Sources) -> Source:
    """Raises `StartupError`."""
    if settings.source in sources:
        return await sources[settings.source](settings)
    if settings.source != "webhook":
        raise StartupError(
            f"{PREFIX}SOURCE is {settings.source}, but the program that starts Fidara gave no such source. "
            "Pass it to Fidara.open in `sources`."
        )
    if not settings.app_url:
        raise StartupError(
            f"{PREFIX}APP_URL is not set. It is the address of the app that serves the webhooks."
        )
    if not settings.webhook_secret:
        raise StartupError(
            f"{PREFIX}WEBHOOK_SECRET is not set. It is the secret that the app's webhooks expect."
        )
    return WebhookSource(
        settings.app_url,
        settings.webhook_secret,
        settings.webhook_timeout,
        settings.row_cap,
        shares_of(settings),
    )


def model_client(settings: Settings) -> ModelClient | None:
    if not settings.llm_model:
        return None
    return ModelClient(
        model=settings.llm_model,
        fast_model=settings.llm_fast_model,
        api_key=settings.llm_api_key,
        base_url=settings.llm_base_url,
        timeout=settings.llm_timeout,
        context_tokens=settings.llm_context_tokens,
        concurrency=settings.llm_concurrency,
        extra_body=settings.llm_extra_body,
        sees_data=settings.llm_sees_data,
        provider=settings.llm_provider,
    )
