"""The JSON Schemas of the webhooks. `python -m fidara_web.commands.webhook_schemas FOLDER` writes them."""

import json
import sys
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fidara_core.catalogue.document import Document, ScopeEntry, TableEntry
from fidara_core.ir.plan import Scalar


class Message(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class VerifyRequest(Message):
    token: str
    token_type: Literal["bearer"]


class VerifyReply(Message):
    user_id: str | int | None = None
    """Without one, the token is refused."""
    error: Any = None
    """Anything but null refuses the token."""
    role: str | None = None
    display_name: str | None = None
    locale: str | None = None
    timezone: str | None = None
    tenant: str | int | None = None
    context: Any = None


class CatalogueRequest(Message):
    user_id: str
    tenant: str | int | None = None
    """As verify gave it."""
    context: Any = None
    """As verify gave it."""


class UserReply(VerifyReply):
    """About a user who need not be signed in. With no `context`, the one that was sent still holds."""

    email: str | None = None
    """The one address that this user's scheduled answers go to."""


class Table(TableEntry, ScopeEntry):
    """A table that the user may read, and which of its rows."""

    model_config = ConfigDict(
        json_schema_extra={
            "not": {
                "required": ["record_scope", "row_filter"],
                "properties": {
                    "record_scope": {"type": "array"},
                    "row_filter": {"type": ["string", "object"]},
                },
            }
        }
    )


class CatalogueReply(Document):
    tables: list[Table]  # type: ignore[assignment]
    access_version: Any = None
    """Any value that changes when the user's rows do for a reason that the scope does not show."""


class QueryRequest(CatalogueRequest):
    language: str
    """Refuse any but sql."""
    query: str
    params: list[Scalar]


class QueryReply(Message):
    rows: list[dict[str, Scalar | None]] | None = None
    """Required unless there is an error. Each is keyed by the query's column names."""
    error: Any = None
    truncated: bool | None = None


class WriteRequest(CatalogueRequest):
    action: str
    op: Literal["create", "update"]
    target: Scalar | None = None
    values: dict[str, Scalar | None] = Field(alias="set")
    dry_run: bool
    idempotency_key: str


class WriteReply(Message):
    ok: bool
    acted_as: str | int
    """The user_id that the app really wrote as. It is required in a refusal too."""
    record_id: str | int | None = None
    error: str | None = None
    field: str | None = None
    """The field that the error is about."""
    app_rules_verified: bool | None = None
    """For a dry run: whether all of the app's rules were run."""


MESSAGES: dict[str, type[BaseModel]] = {
    "verify.request": VerifyRequest,
    "verify.reply": VerifyReply,
    "user.request": CatalogueRequest,
    "user.reply": UserReply,
    "catalogue.request": CatalogueRequest,
    "catalogue.reply": CatalogueReply,
    "query.request": QueryRequest,
    "query.reply": QueryReply,
    "write.request": WriteRequest,
    "write.reply": WriteReply,
}


def schemas() -> dict[str, Any]:
    """Each schema, by the name of its file."""
    made = {name: model.model_json_schema() for name, model in MESSAGES.items()}
    for entry in (made["catalogue.reply"], *made["catalogue.reply"]["$defs"].values()):
        _as_leniently_as_read(entry)
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {f"{name}.json": dialect | schema for name, schema in made.items()}


def _as_leniently_as_read(entry: dict[str, Any]) -> None:
    """In a catalogue, null counts as absent, and keys that start with x_ are the app's own."""
    entry["patternProperties"] = {"^x_": {}}
    entry["additionalProperties"] = {"type": "null"}
    for name, schema in entry["properties"].items():
        if name in entry.get("required", ()):
            continue
        if "type" in schema:
            schema["type"] = [schema["type"], "null"]
            schema.get("enum", []).append(None)
        elif "anyOf" in schema and {"type": "null"} not in schema["anyOf"]:
            schema["anyOf"].append({"type": "null"})


if __name__ == "__main__":
    for file, content in schemas().items():
        Path(sys.argv[1], file).write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
