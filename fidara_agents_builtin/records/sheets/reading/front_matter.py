"""The sheets that introduce a workbook's data, and so are not the ones to read first."""

import re
from collections.abc import Collection, Sequence

from fidara_core import Row
from fidara_core.ir import ValueType

COVER_LINES, CONTENTS_LINES = 5, 100
_FRONT_MATTER = re.compile(
    r"(?:table of )?contents?|toc|index|cover(?:[ _]?(?:sheet|page))?|title(?: page)?|notes|read[ _]?me|about|"
    r"info(?:rmation)?|intro(?:duction)?|instructions|metadata|definitions|inhalt(?:sverzeichnis)?|deckblatt|"
    r"hinweise|sommaire|índice|indice|inhoud",
    re.IGNORECASE,
)


def is_front_matter(
    kinds: list[ValueType], rows: Sequence[Row], titles: Sequence[str], other_tabs: Collection[str]
) -> bool:
    """A cover of a few lines, a list of the other worksheets, or words under a title such as "Notes"."""
    if len(rows) <= COVER_LINES and kinds == ["string"]:
        return True
    if len(rows) > CONTENTS_LINES or len(kinds) - kinds.count("string") > 1 or "decimal" in kinds:
        return False
    listing = [row for row in rows if any(str(cell).casefold() in other_tabs for cell in row)]
    is_contents = len(listing) * 2 > len(rows) and "integer" not in kinds[1:]
    return is_contents or any(map(_FRONT_MATTER.fullmatch, titles))
