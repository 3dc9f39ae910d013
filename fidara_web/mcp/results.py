"""A tool's result as an outside model reads it."""

import base64
import json
from typing import Any
from urllib.parse import quote

from mcp import types
from pydantic_core import to_jsonable_python

from fidara_core.api.answer import Answer, Part
from fidara_core.api.tool import File

MOST_ROWS = 200
PARTIAL = (
    "These are only the first rows, so work nothing out from them. "
    "Ask for the figure itself, or page with a plan's order, limit and offset."
)
ABOUT_A_COLUMN = {"name", "label", "type", "unit", "unit_column", "percent"}


def result_of(given: Any) -> types.CallToolResult:
    if isinstance(given, str):
        return types.CallToolResult(content=[types.TextContent(text=given)])
    if isinstance(given, File):
        blob = base64.b64encode(given.content).decode()
        file = types.BlobResourceContents(
            uri=f"fidara:{quote(given.name)}", mime_type=given.media_type, blob=blob
        )
        return types.CallToolResult(content=[types.EmbeddedResource(resource=file)])
    value = _answer(given) if isinstance(given, Answer) else to_jsonable_python(given, inf_nan_mode="null")
    return types.CallToolResult(
        content=[types.TextContent(text=json.dumps(value, ensure_ascii=False))],
        structured_content=value if isinstance(value, dict) else {"result": value},
        is_error=isinstance(given, Answer) and given.status == "error",
    )


def failure(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


def _answer(answer: Answer) -> dict[str, Any]:
    """Less all that only a screen needs."""
    told = answer.model_dump(
        mode="json",
        include={"status", "text", "conversation_id", "ask", "suggestions", "access_notes"},
        exclude_defaults=True,
    )
    if answer.parts:
        return told | {"parts": [_part(part) for part in answer.parts]}
    return told | _part(answer) if answer.columns else told


def _part(part: Part) -> dict[str, Any]:
    rows = part.rows[:MOST_ROWS]
    complete = part.complete and len(rows) == part.row_count
    return {
        "reading": part.reading,
        "columns": [each.model_dump(include=ABOUT_A_COLUMN, exclude_defaults=True) for each in part.columns],
        "rows": rows,
        "row_count": part.row_count,
        "complete": complete,
        "access_notes": part.access_notes,
        "defaults": [each.model_dump() for each in part.defaults],
        "matches": [each.model_dump() for each in part.matches],
    } | ({} if complete else {"note": PARTIAL})
