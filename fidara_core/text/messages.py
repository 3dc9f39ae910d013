"""Fixed wording, kept in one YAML file per language."""

from functools import cached_property
from pathlib import Path

from fidara_core.text.locales import babel_locale
from fidara_core.text.yaml_text import read_yaml


class Messages:
    """A folder of `en.yaml`, `de.yaml`, `pt-br.yaml` and so on, each mapping keys to texts with `{fields}`.

    A text that the user's language lacks is taken from `en.yaml`. One that depends on a number is a mapping of
    its language's plural forms, such as `one` and `other`. The field `count` picks the form.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _languages(self) -> dict[str, dict[str, str | dict[str, str]]]:
        return {path.stem.lower(): read_yaml(path, as_text=True) for path in self._folder.glob("*.yaml")}

    def __call__(self, key: str, locale: str = "en", /, **fields: object) -> str:
        tag = locale.lower().replace("_", "-")
        for language in (tag, tag.partition("-")[0], "en"):
            if text := self._languages.get(language, {}).get(key):
                if isinstance(text, dict):
                    text = text.get(babel_locale(language).plural_form(fields["count"])) or text["other"]
                return text.format(**fields)
        raise KeyError(f"No message {key!r} in {self._folder}.")


say = Messages(Path(__file__).with_name("wording"))
