"""Cell styles. A changed style is a copy, so that no other cell's look changes with it."""

import re
from copy import deepcopy

from fidara_agents_builtin.records.formulas.markup import Element, add, child

# Lower numbers are the formats that are built in.
FIRST_OWN_FORMAT = 164
BLANK = (
    b'<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><fonts><font/></fonts>'
    b"<fills><fill><patternFill/></fill></fills><borders><border/></borders><cellXfs><xf/></cellXfs></styleSheet>"
)
_TEXT_FORMAT = "49"
_BUILT_IN = {"9": "0%", "10": "0.00%", **dict.fromkeys(("2", "4", "7", "8", "39", "40", "43", "44"), "0.00")}


class Styles:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._styles = child(root, "cellXfs", ("numFmts", "fonts", "fills", "borders", "cellStyleXfs"))
        self._made: dict[tuple[int, str | None, bool | None], int] = {}

    def zero_padded(self) -> dict[int, int]:
        """The styles that pad a whole number with zeros, and to how many digits."""
        widths = {
            each.get("numFmtId"): len(code)
            for each in self._root.iterfind("{*}numFmts/{*}numFmt")
            if re.fullmatch("00+", code := each.get("formatCode", ""))
        }
        formats = [style.get("numFmtId") for style in self._styles]
        return {place: widths[number] for place, number in enumerate(formats) if number in widths}

    def shows_numbers(self, style: int) -> bool:
        """Whether the style has a number format of its own."""
        return self._style(style).get("numFmtId", "0") not in ("0", _TEXT_FORMAT)

    def shows_percent(self, style: int) -> bool:
        return self._code(style).endswith("%")

    def shows_cents(self, style: int) -> bool:
        return "0.00" in self._code(style)

    def changed(self, style: int, *, number_format: str | None = None, bold: bool | None = None) -> int:
        key = style, number_format, bold
        if key not in self._made:
            copy = deepcopy(self._style(style))
            if number_format is not None:
                copy.attrib.update({"numFmtId": self._format(number_format), "applyNumberFormat": "1"})
            if bold is not None:
                copy.attrib.update(
                    {"fontId": self._font(int(copy.get("fontId", "0")), bold), "applyFont": "1"}
                )
            self._made[key] = _place(self._styles, copy)
        return self._made[key]

    def _code(self, style: int) -> str:
        number = self._style(style).get("numFmtId", "0")
        own = self._root.find(f"{{*}}numFmts/*[@numFmtId='{int(number)}']")
        return _BUILT_IN.get(number, "") if own is None else own.get("formatCode", "")

    def _style(self, style: int) -> Element:
        return self._styles[style if style < len(self._styles) else 0]

    def _format(self, code: str) -> str:
        if code == "General":
            return "0"
        formats = child(self._root, "numFmts")
        numbers = {each.get("formatCode"): int(each.get("numFmtId", "0")) for each in formats}
        if code not in numbers:
            numbers[code] = max([FIRST_OWN_FORMAT - 1, *(int(f.get("numFmtId", "0")) for f in formats)]) + 1
            add(formats, "numFmt", numFmtId=str(numbers[code]), formatCode=code)
            formats.set("count", str(len(formats)))
        return str(numbers[code])

    def _font(self, font: int, bold: bool) -> str:
        fonts = child(self._root, "fonts", ("numFmts",))
        copy = deepcopy(fonts[font])
        child(copy, "b").set("val", str(int(bold)))
        return str(_place(fonts, copy))


def _place(among: Element, new: Element) -> int:
    """The place of an equal entry, or else of the new one, so that refreshes do not pile styles up."""

    def facts(element: Element) -> list[object]:
        return [(each.tag, sorted(each.attrib.items())) for each in element.iter()]

    wanted = facts(new)
    place = next((place for place, each in enumerate(among) if facts(each) == wanted), None)
    if place is None:
        among.append(new)
        among.set("count", str(len(among)))
    return len(among) - 1 if place is None else place
