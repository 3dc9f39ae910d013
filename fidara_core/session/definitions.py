"""A tenant's definitions as an overlay, laid over the operator's."""

import json
from typing import Any

from cachetools import LRUCache, cached

from fidara_core.catalogue.overlay import Overlay
from fidara_core.store.definitions import Definitions

TENANTS_REMEMBERED = 256


def as_overlay(definitions: Definitions, operators: Overlay) -> Overlay:
    """The definitions alone. An `Overlay` has no field for a security key, so none can be carried."""
    tables: dict[str, Any] = {}
    metrics: dict[str, Any] = {}
    for (kind, name), stored in sorted(definitions.items()):
        given = dict(stored)
        if kind == "metrics":
            metrics[name] = given
        elif metric := given.pop("metric", None):
            # An overlay replaces a metric whole, so new wording comes with the operator's formula.
            if metric in operators.metrics and ("metrics", metric) not in definitions:
                whole = operators.metrics[metric].model_dump(exclude_unset=True)
                synonyms = [*whole.get("synonyms", ()), *given.get("synonyms", ())]
                metrics[metric] = whole | given | {"synonyms": synonyms}
        else:
            table = tables.setdefault(given.pop("table"), {})
            if kind == "filters":
                table.setdefault("filters", {})[name.rpartition(".")[2]] = given
            elif column := given.pop("column", None):
                table.setdefault("columns", {})[column] = given
            else:
                table.update(given)
    return Overlay.model_validate({"tables": tables, "metrics": metrics})


def _key(definitions: Definitions, operators: Overlay) -> tuple[str, str]:
    return json.dumps(sorted(definitions.items())), operators.fingerprint


@cached(LRUCache(TENANTS_REMEMBERED), key=_key)
def merged_overlay(definitions: Definitions, operators: Overlay) -> Overlay:
    return operators.merged_with(as_overlay(definitions, operators)) if definitions else operators
