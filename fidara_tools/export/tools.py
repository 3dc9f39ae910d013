"""The export routes. Each writer's library loads when it is first used, off the event loop."""

import asyncio
import re

from pydantic import BaseModel, Field

from fidara_core import Context, File, Http, Invalid, NotFound, Tool
from fidara_tools.export.cells import Exported, say
from fidara_tools.export.comma_separated import write_csv
from fidara_tools.export.page import write_page, write_pdf

OFFICE = "application/vnd.openxmlformats-officedocument"


class Export(BaseModel):
    message_id: str


class PartExport(Export):
    part: int = Field(0, ge=0)


async def export_excel(context: Context, export: Export) -> File:
    return await excel_file(await _load(context, export))


async def excel_file(exported: Exported) -> File:
    """An answer as the Excel workbook that its export gives."""
    content = await asyncio.to_thread(_excel, exported)
    return File(f"{_file_name(exported)}.xlsx", f"{OFFICE}.spreadsheetml.sheet", content)


async def export_word(context: Context, export: Export) -> File:
    exported = await _load(context, export)
    content = await asyncio.to_thread(_word, exported)
    return File(f"{_file_name(exported)}.docx", f"{OFFICE}.wordprocessingml.document", content)


async def export_pdf(context: Context, export: Export) -> File:
    exported = await _load(context, export)
    return File(
        f"{_file_name(exported)}.pdf", "application/pdf", await asyncio.to_thread(write_pdf, exported)
    )


async def report_page(context: Context, export: Export) -> str:
    return await asyncio.to_thread(write_page, await _load(context, export))


async def export_csv(context: Context, export: PartExport) -> File:
    exported = await _load(context, export)
    if export.part >= len(exported.results):
        raise NotFound(say("no_result", context.user.locale))
    content = await asyncio.to_thread(write_csv, exported.results[export.part], exported.user.locale)
    return File(f"{_file_name(exported)}.csv", "text/csv; charset=utf-8", content)


def _excel(exported: Exported) -> bytes:
    from fidara_tools.export.excel import write_excel

    return write_excel(exported)


def _word(exported: Exported) -> bytes:
    from fidara_tools.export.word import write_word
    from fidara_tools.export.word_report import write_word_report

    return write_word_report(exported, exported.report) if exported.report else write_word(exported)


async def _load(context: Context, export: Export) -> Exported:
    stored = await context.answer(export.message_id)
    if not stored.results:
        raise Invalid(say("no_rows", context.user.locale))
    return Exported.of(stored, context.user)


def _file_name(exported: Exported) -> str:
    """The name is the only place where a CSV file can say that it is incomplete."""
    name = "-".join(re.findall(r"\w+", exported.question.lower()))[:60].strip("-") or "answer"
    if all(result.complete for result in exported.results):
        return name
    return f"{name}-{say('file_incomplete', exported.user.locale)}"


_FILES = tuple(
    Tool(
        f"export_{ending}",
        f"An answer as {kind}.",
        run,
        frozenset({"read"}),
        http=Http("GET", f"/export/{{message_id}}.{ending}", gives="file"),
    )
    for ending, kind, run in (
        ("xlsx", "an Excel workbook", export_excel),
        ("docx", "a Word document", export_word),
        ("pdf", "PDF", export_pdf),
        ("csv", "CSV", export_csv),
    )
)
TOOLS = (
    *_FILES,
    Tool(
        "report_page",
        "The page that a public link shows.",
        report_page,
        frozenset({"read"}),
        public_page=True,
    ),
)
