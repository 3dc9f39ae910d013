"""An app behind a REST API: each list that its OpenAPI document describes is a table, read with the user's token.

A source sees tokens, so no plug-in hook supplies it. Whoever starts Fidara does: `Fidara.open(sources=SOURCES)`.
"""

from fidara_tools.openapi.model import ApiTable
from fidara_tools.openapi.pages import OVER_BUDGET, OVER_ROW_CAP
from fidara_tools.openapi.source import OpenApiSource, read_api
from fidara_tools.openapi.summary import describe

SOURCES = {"openapi": OpenApiSource.open}
"""The function that opens each source of this package, by its name in `FIDARA_SOURCE`."""

__all__ = ["OVER_BUDGET", "OVER_ROW_CAP", "SOURCES", "ApiTable", "OpenApiSource", "describe", "read_api"]
