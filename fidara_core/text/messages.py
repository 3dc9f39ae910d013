"""Fixed wording, by key and in the user's language."""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from babel.numbers import format_decimal

from fidara_core.text.bidi import set_apart
from fidara_core.text.locales import babel_locale
from fidara_core.text.translations import Text, fallbacks, language_of, translated
from fidara_core.text.yaml_text import read_yaml

_PACKAGES = Path(__file__).resolve().parents[2]
_BEFORE_STOP = re.compile(r"(\{(\w+)\})\.(?= |$)")
_GROUPED = re.compile(r"(?<!\{)\{(\w+):,\}")


class Messages:
    """A folder of `en.yaml`, `de.yaml`, `pt-br.yaml` and so on, each mapping keys to texts with `{fields}`.

    A text that the user's language lacks is taken from `en.yaml`. One that depends on a number is a mapping of
    its language's plural forms, such as `one` and `other`. The field `count` picks the form. It is written
    with the user's digit grouping, and so is any `{field:,}`.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._read: dict[str, dict[str, Text]] = {}
        self._find = lru_cache(maxsize=4096)(self._look_up)

    def __call__(self, key: str, locale: str = "en", /, **fields: object) -> str:
        text, language = self._find(key, locale)
        if isinstance(text, dict):
            count: Any = fields["count"]
            text = text.get(babel_locale(language).plural_form(count)) or text["other"]
            text = text.replace("{count}", "{count:,}") if isinstance(count, int) else text
        if ":,}" in text:
            text = _GROUPED.sub(lambda field: _grouped(fields[field[1]], locale), text)
        if language != "en" and babel_locale(language).text_direction == "rtl":
            fields = {name: set_apart(field) for name, field in fields.items()}
        if "}." in text:  # A name such as "Acme Inc." ends its sentence with its own full stop.
            text = _BEFORE_STOP.sub(lambda at: at[1] if str(fields.get(at[2])).endswith(".") else at[0], text)
        return text.format(**fields)

    def _look_up(self, key: str, locale: str) -> tuple[Text, str]:
        """A text and its language: from the folder's own files, from Fidara's catalogues, or in English."""
        for tag in fallbacks(locale):
            if tag != "en" and (text := self._texts(tag).get(key)):
                return text, tag
        if not (english := self._texts("en").get(key)):
            raise KeyError(f"No message {key!r} in {self._folder}.")
        language = language_of(locale)
        if language != "en" and (text := translated(context_of(self._folder, key), english, language)):
            return text, language
        return english, "en"

    @cached_property
    def _files(self) -> dict[str, Path]:
        return {path.stem.lower(): path for path in self._folder.glob("*.yaml")}

    def _texts(self, tag: str) -> dict[str, Text]:
        if tag in self._files and tag not in self._read:
            self._read[tag] = read_yaml(self._files[tag], as_text=True)
        return self._read.get(tag, {})


def _grouped(number: object, locale: str) -> str:
    return format_decimal(str(number), locale=babel_locale(locale), decimal_quantization=False)


def context_of(folder: Path, key: str) -> str:
    """A key's context in the catalogues: "fidara_core.ir:top_highest" for one in `fidara_core/ir/wording`."""
    return f"{_package_of(folder)}:{key}"


@lru_cache(maxsize=256)
def _package_of(folder: Path) -> str:
    owner = folder.resolve().parent
    return ".".join(owner.relative_to(_PACKAGES).parts) if owner.is_relative_to(_PACKAGES) else ""


say = Messages(Path(__file__).with_name("wording"))
