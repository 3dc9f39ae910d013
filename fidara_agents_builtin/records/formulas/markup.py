"""The few things that every part of a workbook needs of XML. Any namespace will do, the strict one too."""

import re
from collections.abc import Sequence

from lxml import etree

Element = etree._Element
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def parse(content: bytes) -> Element:
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def serialise(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def namespace_of(element: Element) -> str:
    return str(element.tag)[1:].partition("}")[0]


def add(parent: Element, name: str, /, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    return etree.SubElement(parent, str(parent.tag).removesuffix(name_of(parent)) + name, attributes)


def child(parent: Element, name: str, after: Sequence[str] = ()) -> Element:
    """The child of this name. A new one follows all those named in `after`, as the format demands."""
    found = parent.find(f"{{*}}{name}")
    if found is None:
        place = max((place + 1 for place, each in enumerate(parent) if name_of(each) in after), default=0)
        parent.insert(place, found := add(parent, name))
    return found


def remove(parent: Element, *names: str) -> None:
    for each in [each for each in parent if name_of(each) in names]:
        parent.remove(each)


def unescaped(text: str) -> str:
    """An Excel table spells a line break in a column's name as _x000a_."""
    return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda found: chr(int(found[1], 16)), text)


def escaped(text: str) -> str:
    """Text as a cell holds it."""
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
