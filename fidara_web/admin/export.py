"""A tenant's definitions as the text of an overlay file."""

import yaml

from fidara_core.catalogue import Catalogue
from fidara_core.session.definitions import as_overlay
from fidara_core.session.session import Session
from fidara_core.store.definitions import Definitions
from fidara_web.admin.drafts import subject_of
from fidara_web.admin.words import say


class _Dumper(yaml.SafeDumper):
    """A writer that quotes any text that might be read as something else, such as 1.5e3 or tRUE."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        is_plain = data[:1].isalpha() and data.isprintable() and data.lower() not in ("true", "false", "null")
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def usable(definitions: Definitions, catalogue: Catalogue) -> Definitions:
    """One that rests on something that an admin lacks is not so much as named to them."""

    def exists(kind: str, name: str) -> bool:
        if kind == "filters":
            table, _, word = name.rpartition(".")
            return table in catalogue.tables and word in catalogue.tables[table].filters
        return name in catalogue.metrics if kind == "metrics" else bool(subject_of(name, catalogue))

    return {key: definitions[key] for key in sorted(definitions) if exists(*key)}


async def overlay_text(session: Session) -> str:
    catalogue, stored, locale = (
        (await session.data()).catalogue,
        await session.definitions(),
        session.user.locale,
    )
    shown = usable(stored, catalogue)
    document = as_overlay(shown, session.services.overlay).model_dump(exclude_unset=True)
    # The operator's wording may name a column that this admin is denied. The catalogue's does not.
    for name, metric in document["metrics"].items():
        seen = catalogue.metrics[name]
        _reword(metric, label=seen.label, description=seen.description, synonyms=list(seen.synonyms))
    for name, table in document["tables"].items():
        for word, definition in table.get("filters", {}).items():
            named = catalogue.tables[name].filters[word]
            _reword(definition, label=named.label, synonyms=list(named.synonyms))
    left_out = say("export_left_out", locale, count=len(stored) - len(shown)) if shown != stored else ""
    body = yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=110)
    return say("export_heading", locale) + left_out + body


def _reword(definition: dict[str, object], **wording: object) -> None:
    definition.update({key: value for key, value in wording.items() if key in definition})
