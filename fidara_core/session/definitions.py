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
            taught = definitions.get(("wording", f"metric:{name}"), {})
            metrics[name] = _with_words(given, taught, operators.metrics.get(name))
        elif metric := given.pop("metric", None):
            # An overlay replaces a metric whole, so new wording comes with the operator's formula.
            if metric in operators.metrics and ("metrics", metric) not in definitions:
                whole = operators.metrics[metric].model_dump(exclude_unset=True)
                synonyms = [*whole.get("synonyms", ()), *given.get("synonyms", ())]
                metrics[metric] = whole | given | {"synonyms": synonyms}
        else:
            table = tables.setdefault(given.pop("table"), {})
            if kind == "filters":
                home, _, word = name.rpartition(".")
                replaced = operators.tables[home].filters.get(word) if home in operators.tables else None
                table.setdefault("filters", {})[word] = _with_words(given, replaced)
            elif column := given.pop("column", None):
                table.setdefault("columns", {})[column] = given
            else:
                table.update(given)
    return Overlay.model_validate({"tables": tables, "metrics": metrics})


def _with_words(given: dict[str, Any], *replaced: Any) -> dict[str, Any]:
    """A definition answers to the words of the one it replaces, or questions that used them would fail."""
    layers = [given, *map(dict, filter(None, replaced))]
    label = next((each["label"] for each in layers if each.get("label")), "")
    synonyms = list(dict.fromkeys(word for each in layers for word in each.get("synonyms", ())))
    return given | {key: words for key, words in (("label", label), ("synonyms", synonyms)) if words}


def _key(definitions: Definitions, operators: Overlay) -> tuple[str, str]:
    return json.dumps(sorted(definitions.items())), operators.fingerprint


@cached(LRUCache(TENANTS_REMEMBERED), key=_key)
def merged_overlay(definitions: Definitions, operators: Overlay) -> Overlay:
    return operators.merged_with(as_overlay(definitions, operators)) if definitions else operators
