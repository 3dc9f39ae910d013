"""The whole check, for the app and the model that the settings name."""

from collections.abc import Sequence

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.connections import model_client, open_source
from fidara_core.registry import Registry
from fidara_core.settings import Settings
from fidara_tools.openapi import SOURCES, OpenApiSource
from fidara_web.commands.check.api import check_api
from fidara_web.commands.check.model import check_model
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.webhooks import check_webhooks


async def check(report: Report, settings: Settings, registry: Registry, tokens: Sequence[str]) -> int:
    """The exit code. Raises `StartupError` for what would stop `fidara serve` too."""
    overlay = load_overlay([*registry.overlays, *filter(None, [settings.semantics_file])])
    source = await open_source(settings, SOURCES)
    try:
        if isinstance(source, OpenApiSource):
            await check_api(report, source, overlay, tokens)
        else:
            await check_webhooks(report, source, settings, overlay, tokens)
    finally:
        await source.close()
    if client := model_client(settings):
        report.show("")
        try:
            await check_model(report, client)
        finally:
            await client.close()
    return report.conclude()
