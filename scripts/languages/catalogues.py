"""One language's catalogue: bringing it up to date with the template, and finding its faults."""

import re
from collections.abc import Iterator
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po
from babel.plural import to_gettext

from fidara_core.text.translations import plural_categories

# A field, or one of the screen's tags.
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|</?\w+/?>")


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(catalogue: Catalog, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, include_previous=True, include_lineno=False)


def updated(old: Catalog, template: Catalog, language: str) -> Catalog:
    """The template with the old catalogue's translations. One whose English has changed is marked fuzzy."""
    new = Catalog(
        language,
        header_comment=template.header_comment,
        project=template.project,
        version=template.version,
        msgid_bugs_address="",
        creation_date=old.creation_date,
        revision_date=old.creation_date if isinstance(old.revision_date, str) else old.revision_date,
        last_translator=old.last_translator,
        fuzzy=False,
    )
    new.mime_headers = [("Plural-Forms", _plural_forms(language))]
    by_key = {entry.context: entry for entry in old if not str(entry.context).startswith("screen")}
    for source in filter(_is_text, template):
        entry = source.clone()
        entry.string = ("",) * new.num_plurals if source.pluralizable else ""
        earlier = old.get(source.id, source.context) or by_key.get(source.context)
        if earlier and earlier.pluralizable == source.pluralizable and any(_forms(earlier.string)):
            entry.string, entry.user_comments = earlier.string, earlier.user_comments
            if earlier.fuzzy or _forms(earlier.id) != _forms(source.id):
                entry.flags.add("fuzzy")
        new[entry.id] = entry
    return new


def faults(catalogue: Catalog, template: Catalog, language: str) -> Iterator[str]:
    """What is missing, stale or wrong in a catalogue, a line for each entry."""
    for source in filter(_is_text, template):
        if fault := fault_of(catalogue.get(source.id, source.context), source, language):
            yield f"{source.context} “{_forms(source.id)[0]}”: {fault}"
    contexts = {str(source.context).partition(":")[0] for source in template}
    for entry in filter(_is_text, catalogue):
        left_out = str(entry.context).startswith("screen") and "screen" not in contexts
        if not left_out and template.get(entry.id, entry.context) is None:
            yield f"{entry.context} “{_forms(entry.id)[0]}”: is no longer in use"


def fault_of(entry: Message | None, source: Message, language: str) -> str | None:
    """Why an entry is no translation of its source."""
    if entry is None or not all(forms := _forms(entry.string)):
        return "is not translated"
    if entry.fuzzy or _forms(entry.id) != _forms(source.id):
        return "was translated from other English"
    categories = plural_categories(language) if source.pluralizable else ["other"]
    if len(forms) != len(categories):
        return f"needs the plural forms {', '.join(categories)}"
    english = set(_PLACEHOLDER.findall(_forms(source.id)[-1]))
    for category, form in zip(categories, forms, strict=True):
        found = set(_PLACEHOLDER.findall(form))
        may_lack = set() if category == "other" else {"{count}", "{count:,}"}  # "one row" needs no digit
        if wrong := (found - english) | (english - found - may_lack):
            return f"differs from the English in {', '.join(sorted(wrong))}"
        if re.search("[{}]", _PLACEHOLDER.sub("", form)):
            return "has a stray brace"
    return None


def _plural_forms(language: str) -> str:
    # CLDR's `e` is the exponent of "1.2 million", which a count never has, and gettext does not know.
    return re.sub(r"\b[ce]\b", "0", to_gettext(Locale.parse(language).plural_form))


def _is_text(entry: Message) -> bool:
    return bool(entry.id)  # the header has none


def _forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)
