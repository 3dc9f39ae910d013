"""`python -m scripts.languages [TAG…]` writes the template, updates each catalogue and starts those named."""

import sys

from babel import Locale
from babel.messages import Catalog

from fidara_core.text.translations import FOLDER
from scripts.languages.catalogues import faults, read, updated, write
from scripts.languages.template import template

english = template()
write(english, FOLDER / "fidara.pot")
named = {str(Locale.parse(tag.replace("-", "_"))) for tag in sys.argv[1:]}
for language in sorted(named | {path.stem for path in FOLDER.glob("*.po")}):
    path = FOLDER / f"{language}.po"
    catalogue = updated(read(path) if path.exists() else Catalog(), english, language)
    write(catalogue, path)
    print(f"{path.name}: {len(list(faults(catalogue, english, language)))} of {len(english)} to translate")
