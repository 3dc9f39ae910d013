"""What code calls a measure. The name becomes its column's heading: `number_of_boats`, `total_fare`."""

import re

LONGEST_NAME = 60
_SAID = {
    "count": "number of",
    "count_distinct": "number of different",
    "sum": "total",
    "avg": "average",
    "min": "lowest",
    "max": "highest",
    "median": "median",
}


def figure_name(fn: str, label: str) -> str:
    said = "sum of" if fn == "sum" and "total" in label.lower() else _SAID[fn]
    return "_".join(re.findall(r"\w+", f"{said} {label.lower()}"))[:LONGEST_NAME]
