"""Which of a worksheet's rows are hidden, and by what."""

from collections.abc import Iterable, Sequence
from typing import Literal

from lxml import etree

from fidara_agents_builtin.records.formulas.markup import Element, name_of
from fidara_agents_builtin.records.formulas.references import bounds

HiddenBy = Literal["filter", "hand", "collapsed"]


def hidden_rows(blocks: Iterable[bytes], tables: Sequence[Element]) -> dict[int, HiddenBy]:
    """Of a sheet's XML as it streams by. `tables` are its Excel tables, each of which may have a filter."""
    parser = etree.XMLPullParser(tag=("{*}row", "{*}autoFilter"), resolve_entities=False)
    filters = [each for table in tables for each in table.iterfind("{*}autoFilter")]
    hidden: dict[int, HiddenBy] = {}
    row = -1
    for block in blocks:
        parser.feed(block)
        for _, element in parser.read_events():
            assert isinstance(element, Element)
            if name_of(element) == "row":
                row = int(element.get("r", row + 2)) - 1
                if element.get("hidden") in ("1", "true"):
                    hidden[row] = "hand" if element.get("outlineLevel", "0") == "0" else "collapsed"
                element.clear()
            elif name_of(next(element.iterancestors())) == "worksheet":  # A saved view has its own.
                filters.append(element)
    for each in filters:
        top, _, bottom, _ = bounds(each.get("ref", "A1"))
        # Some programs leave out a filter's conditions, so its range is all there is to go by.
        causes = ("hand", "collapsed") if each.find("{*}filterColumn") is not None else ("hand",)
        hidden |= {row: "filter" for row, by in hidden.items() if top < row <= bottom and by in causes}
    return hidden
