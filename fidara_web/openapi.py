"""The OpenAPI document, from the routes and the models that check their requests."""

import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, models_json_schema

from fidara_web.routing import PREFIX, Route, path_names
from fidara_web.schemas import ErrorReply, Health, MessageAnswer, PageEvent, StepEvent

Json = dict[str, Any]
Refs = Mapping[tuple[Any, JsonSchemaMode], Json]
EVENT_STREAM = "text/event-stream"
EVENTS: dict[str, type[BaseModel]] = {"step": StepEvent, "page": PageEvent, "answer": MessageAnswer}


class _Schemas(GenerateJsonSchema):
    """A reply holds every field of its model, so there a field with a default is required too."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        if self.mode == "serialization" and field["type"] != "typed-dict-field":
            return field.get("serialization_exclude_if") is None
        return super().field_is_required(field, total)


def openapi_document(routes: Sequence[Route]) -> Json:
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [
        *((route.body, "validation") for route in routes if route.body),
        *((route.reply, "serialization") for route in routes if route.reply),
        *((route.query, "validation") for route in routes if route.query),
        *((model, "serialization") for model in EVENTS.values()),
        (ErrorReply, "serialization"),
        (Health, "serialization"),
    ]
    refs, definitions = models_json_schema(
        models, ref_template="#/components/schemas/{model}", schema_generator=_Schemas
    )
    schemas = definitions["$defs"]
    healthy = {"description": "The process and its store are ready", **_json(refs[Health, "serialization"])}
    unready = {"description": "The store cannot be used", **_json(refs[ErrorReply, "serialization"])}
    health = {"200": healthy, "503": unready}
    paths: dict[str, Json] = {
        "/health": {"get": {"operationId": "get_health", "security": [], "responses": health}}
    }
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, refs, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Fidara", "version": version("fidara")},
        "servers": [{"url": PREFIX}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, refs: Refs, schemas: Json) -> Json:
    def request_schema(model: type[BaseModel]) -> Json:
        return dict(schemas[refs[model, "validation"]["$ref"].rpartition("/")[2]])

    failure = {"description": "An error", **_json(refs[ErrorReply, "serialization"])}
    operation: Json = {
        "operationId": "_".join(re.findall(r"\w+", f"{route.method} {route.path}")).lower(),
        "summary": route.summary,
        "tags": [route.path.split("/")[1]],
        "parameters": _parameters(route, request_schema(route.query) if route.query else {}),
        "responses": {**_success(route, refs), "default": failure},
    }
    if route.takes_file:
        file = {"type": "string", "format": "binary"}
        form = {"type": "object", "properties": {"file": file}, "required": ["file"]}
        operation["requestBody"] = {"required": True, "content": {"multipart/form-data": {"schema": form}}}
    if route.body:
        required = "required" in request_schema(route.body)  # A missing body is read as `{}`.
        operation["requestBody"] = {"required": required, **_json(refs[route.body, "validation"])}
    return operation


def _parameters(route: Route, query: Json) -> list[Json]:
    return [
        *(
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in path_names(route.path)
        ),
        *(
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
            for name, schema in query.get("properties", {}).items()
        ),
    ]


def _success(route: Route, refs: Refs) -> Json:
    if route.reply:
        return {"200": {"description": route.reply.__name__, **_json(refs[route.reply, "serialization"])}}
    if route.media_type == EVENT_STREAM:
        events = {"oneOf": [_event(name, refs[model, "serialization"]) for name, model in EVENTS.items()]}
        content = {EVENT_STREAM: {"schema": events}}
        return {"200": {"description": "Server-sent events, each with JSON as its data", "content": content}}
    if route.media_type:
        return {"200": {"description": route.media_type, "content": {route.media_type: {}}}}
    return {"204": {"description": "Done"}}


def _event(name: str, data: Json) -> Json:
    properties = {"event": {"type": "string", "const": name}, "data": data}
    return {"type": "object", "properties": properties, "required": list(properties)}


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
