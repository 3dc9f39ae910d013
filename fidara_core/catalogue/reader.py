"""From the bytes that an app sends to what one user may read.

The catalogue arrives with every request, so both halves of the work are kept: its shape, which users of one
role share, and the scope that goes with exactly these bytes.
"""

import json
from dataclasses import dataclass, replace
from hashlib import sha256
from threading import Lock
from typing import Any

from cachetools import LRUCache
from pydantic import ValidationError

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.document import Document, ScopeEntry, parse_json
from fidara_core.catalogue.faults import describe_fault
from fidara_core.catalogue.model import Catalogue
from fidara_core.catalogue.overlay import Overlay
from fidara_core.catalogue.scope import apply_scopes
from fidara_core.catalogue.shape import Shape, build_shape
from fidara_core.errors import BadCatalogue

# Each cache is bounded by the size of the JSON that its entries came from.
CACHE_BYTES = 16 * 2**20
_SCOPE_KEYS = tuple(ScopeEntry.model_fields)
_NO_OVERLAY = Overlay()
_NO_CATALOGUE = Catalogue({})


@dataclass(frozen=True)
class _KeptShape:
    """A cached shape, with the size of the JSON that it came from."""

    shape: Shape
    size: int


@dataclass(frozen=True)
class _KeptScope:
    """A cached scope. Its `access` lacks the catalogue, so that it does not keep an evicted shape alive."""

    access: Access
    shape_key: tuple[bytes, str]
    size: int


def _weight(kept: _KeptShape | _KeptScope) -> int:
    return min(kept.size + 1024, CACHE_BYTES)


_shapes: LRUCache[tuple[bytes, str], _KeptShape] = LRUCache(CACHE_BYTES, _weight)
_scopes: LRUCache[tuple[bytes, str, str | None, str], _KeptScope] = LRUCache(CACHE_BYTES, _weight)
_lock = Lock()


def read_catalogue(
    raw: bytes, *, tenant: str | None, overlay: Overlay | None = None, locale: str = "en"
) -> Access:
    """Raises `BadCatalogue`. The first read of a large catalogue takes a while; any thread may call this."""
    overlay = (overlay or _NO_OVERLAY).for_locale(locale)
    key = (sha256(raw).digest(), overlay.fingerprint, tenant, locale)
    with _lock:
        scope = _scopes.get(key)
        if scope and (kept := _shapes.get(scope.shape_key)):
            return replace(scope.access, catalogue=kept.shape.unscoped.catalogue)

    data = parse_json(raw, locale)
    scopes = _take_scopes(data)
    version = data.pop("access_version", None) if isinstance(data, dict) else None
    shared = json.dumps(data).encode()
    shape_key = (sha256(shared).digest(), overlay.fingerprint)
    with _lock:
        kept = _shapes.get(shape_key)
    kept = kept or _KeptShape(build_shape(_validated(data), overlay), len(shared))
    access = apply_scopes(kept.shape, dict(zip(kept.shape.types, scopes, strict=True)), tenant, version)
    size = len(json.dumps(scopes)) + 32 * len(scopes)
    with _lock:
        _shapes[shape_key] = kept
        _scopes[key] = _KeptScope(replace(access, catalogue=_NO_CATALOGUE), shape_key, size)
    return access


def _take_scopes(data: Any) -> list[dict[str, Any]]:
    """Removes each table's scope keys and returns them, in order. What is malformed is left to be refused."""
    tables = data.get("tables") if isinstance(data, dict) else None
    return [
        {key: table.pop(key) for key in _SCOPE_KEYS if key in table}
        for table in (tables if isinstance(tables, list) else ())
        if isinstance(table, dict)
    ]


def _validated(data: Any) -> Document:
    try:
        return Document.model_validate(data)
    except ValidationError as error:
        fault = describe_fault(error, data, Document, more_keys=_SCOPE_KEYS)
        raise BadCatalogue(f"In the catalogue, {fault}") from None
