"""A chart's right-to-left labels, for print.

WeasyPrint draws SVG text a letter at a time, which leaves Arabic unjoined and backwards. HTML text it draws well.
"""

import re

from fidara_core.text import RTL_LETTER

# As `chart_svg` writes them. Text is escaped, so a user's words match neither.
_CHART = re.compile(r'<svg [^>]*viewBox="0 0 (\d+) (\d+)".*?</svg>', re.DOTALL)
_LABEL = re.compile(r'<text x="([-\d.]+)" y="([-\d.]+)" text-anchor="(start|middle|end)"[^>]*>([^<]*)</text>')
# A label's box is as wide as the chart: how far it starts to the left of its anchor, and its alignment.
_BOXES = {"start": (0, "left"), "middle": (0.5, "center"), "end": (1, "right")}


def lay_labels_over(page: str) -> str:
    """Moves each such label out of its SVG, into a `.chart-label` at the same place."""
    return _CHART.sub(_laid_over, page)


def _laid_over(chart: re.Match[str]) -> str:
    width, height = map(int, chart.groups())
    labels = []

    def lift(label: re.Match[str]) -> str:
        x, y, anchor, text = label.groups()
        if not RTL_LETTER.search(text):
            return label[0]
        shift, align = _BOXES[anchor]
        place = f"left:{float(x) / width - shift:.2%};top:{float(y) / height:.2%};text-align:{align}"
        look = f"position:absolute;width:100%;margin-top:-0.85em;line-height:1;{place}"
        labels.append(f'<div class="chart-label" dir="rtl" style="{look}">{text}</div>')
        return ""

    drawn = _LABEL.sub(lift, chart[0])
    return f'<div dir="ltr" style="position:relative">{drawn}{"".join(labels)}</div>' if labels else drawn
