"""Every English text of the server and the screen, as a gettext template."""

import io
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po

from fidara_core.text import read_yaml
from fidara_core.text.messages import context_of
from fidara_core.text.translations import source_of

ROOT = Path(__file__).resolve().parents[2]
FRONTEND = ROOT / "fidara_web" / "frontend"
_KEY = re.compile(r'"?(\w+)"?:(?:.*  # (.*))?')


def template(*, screen: bool = True) -> Catalog:
    """The server's texts, then the screen's."""
    catalogue = Catalog(project="Fidara", version="1", copyright_holder="Fidara", msgid_bugs_address="")
    catalogue.header_comment = "# Fidara's messages. See docs/languages.md."
    for path in english_files():
        comments = dict(_comments(path.read_text(encoding="utf-8")))
        for key, text in read_yaml(path, as_text=True).items():
            catalogue.add(
                source_of(text),
                context=context_of(path.parent, key),
                locations=[(path.relative_to(ROOT).as_posix(), 0)],
                auto_comments=comments.get(key, []),
            )
    for entry in _screen() if screen else []:
        if entry.id:
            entry.locations = sorted({(name, 0) for name, _ in entry.locations})
            catalogue[entry.id] = entry
    for entry in catalogue:
        entry.flags.discard("python-format")  # Babel takes "80% low" for one
    return catalogue


def english_files() -> list[Path]:
    """The `en.yaml` of the core and of each built-in plug-in."""
    packages = ("fidara_core", "fidara_tools", "fidara_agents_builtin", "fidara_web")
    return [path for name in packages for path in sorted((ROOT / name).glob("**/wording/en.yaml"))]


def _comments(yaml: str) -> Iterator[tuple[str, list[str]]]:
    """Each key's comments: the one that opens its paragraph, the one above it, and the one at its line's end."""
    for paragraph in yaml.split("\n\n"):
        opening: list[str] | None = None
        above: list[str] = []
        for line in paragraph.splitlines():
            if line.startswith("#"):
                above.append(line.lstrip("# "))
            elif key := _KEY.match(line):
                if opening is None:
                    opening, above = above, []
                yield key[1], [*opening, *above, *filter(None, [key[2]])]
                above = []


def _screen() -> Catalog:
    if "messages" not in json.loads((FRONTEND / "package.json").read_bytes())["scripts"]:
        return Catalog()
    command = ["npm", "--prefix", str(FRONTEND), "run", "--silent", "messages"]
    return read_po(io.BytesIO(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))
