"""The hidden rows of an OpenDocument spreadsheet, of which the library that reads its cells says nothing."""

from collections.abc import Mapping
from typing import IO

from lxml import etree

from fidara_agents_builtin.records.formulas.visibility import HiddenBy

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def hidden_rows(content: IO[bytes], heights: Mapping[str, int]) -> dict[str, dict[int, HiddenBy]]:
    """By sheet, from content.xml. One row may stand for a million, so each sheet counts only to its height."""
    found: dict[str, dict[int, HiddenBy]] = {name: {} for name in heights}
    counted: dict[str, int] = {}
    for _, row in etree.iterparse(content, tag=f"{_TABLE}table-row", resolve_entities=False):
        name = next((each.get(f"{_TABLE}name", "") for each in row.iterancestors(f"{_TABLE}table")), "")
        start = counted.get(name, 0)
        counted[name] = start + int(row.get(f"{_TABLE}number-rows-repeated", 1))
        if (visibility := row.get(f"{_TABLE}visibility", "visible")) != "visible" and name in heights:
            is_grouped = next(row.iterancestors(f"{_TABLE}table-row-group"), None) is not None
            by: HiddenBy = "filter" if visibility == "filter" else "collapsed" if is_grouped else "hand"
            found[name] |= dict.fromkeys(range(start, min(counted[name], heights[name])), by)
        row.clear()
    return found
