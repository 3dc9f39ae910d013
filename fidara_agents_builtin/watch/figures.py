"""A result of one row as large figures, for a mail or a printed dashboard."""

from dataclasses import dataclass

from fidara_tools.export import Exported, Printed


@dataclass(frozen=True)
class Figure:
    """`beside` has its comparisons with an earlier period."""

    label: str
    text: str
    beside: str


def figures_of(exported: Exported, place: int, part: Printed) -> list[Figure]:
    """Empty unless the result is shown as figures."""
    result = exported.results[place]
    if exported.components[place].kind != "stat" or len(part.rows) != 1:
        return []
    texts = dict(zip(part.headings, part.rows[0], strict=True))
    cells = [each for each in zip(result.columns, result.rows[0], strict=True) if each[0].label in texts]
    # A column that a heading does not name, or two with one name, could not be told apart. They stay a table.
    if len(cells) != len(part.headings):
        return []
    group = [texts[column.label] for column, _ in cells if column.role in ("time", "dimension")]
    names = {column.name for column, _ in cells}
    return [
        Figure(
            " · ".join([column.label, *group]),
            texts[column.label],
            " · ".join(
                f"{other.label}: {texts[other.label]}"
                for other, cell in cells
                if other.of == column.name and cell is not None
            ),
        )
        for column, _ in cells
        if column.role not in ("time", "dimension") and column.of not in names
    ]
