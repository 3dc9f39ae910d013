"""From results and a model's code to a new result, which knows the units of its columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

from pydantic import BaseModel

from fidara_agents_builtin.research.analysis.child import AnalysisFailed, Input, Language, run_in_child
from fidara_core import Cell, Result, Row
from fidara_core.ir import ResultColumn, ValueType
from fidara_core.text import NUMERIC
from fidara_tools.isolation import ChildLimits

LONGEST_CODE = 6000
MOST_COLUMNS = 40
MOST_EXACT_PLACES = 6
_NUMBER = re.compile(r"(?<![\w.])\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?", re.IGNORECASE)
# Counts, shares, days of a year and years shape a calculation. Any other number would be data typed in.
_STRUCTURAL = re.compile(r"(\d\d?|100|36[056]|(19|20)\d\d)(\.0+)?|0\.\d\d?")
_SQL_TYPES = {"integer": "HUGEINT", "boolean": "BOOLEAN", "date": "DATE", "datetime": "TIMESTAMP"}


class ColumnNote(BaseModel):
    """`like` names a column, as `R1.revenue`, whose unit this one has. `points` marks one rate less another."""

    name: str
    label: str = ""
    like: str = ""
    percent: bool = False
    points: bool = False


class Analysis(BaseModel):
    language: Language = "sql"
    code: str
    columns: list[ColumnNote] = []


async def analyse(
    analysis: Analysis, results: Mapping[str, Result], question: str, limits: ChildLimits
) -> tuple[Result, list[str]]:
    """The new result, and the keys of those that it was made from. Raises `AnalysisFailed`.

    The code knows each result by its key. The new one has no reading yet, and the plan of its first source.
    """
    used = {key: each for key, each in results.items() if re.search(rf"\b{re.escape(key)}\b", analysis.code)}
    _check(analysis.code, used, question)
    tables = {key: _input(each, analysis.language) for key, each in used.items()}
    names, rows = await run_in_child(analysis.language, analysis.code, tables, limits)
    if not rows or not 0 < len(names) <= MOST_COLUMNS or len(set(names)) < len(names):
        raise AnalysisFailed(f"It must give rows, with at most {MOST_COLUMNS} columns of different names.")
    notes = {note.name: note for note in analysis.columns}
    columns = [
        _column(notes.get(name) or ColumnNote(name=name), [row[place] for row in rows], used)
        for place, name in enumerate(names)
    ]
    _check_units(names, used)
    _check_worked_out(analysis.code, columns, rows)
    first = next(iter(used.values()))
    made = replace(
        first,
        columns=tuple(columns),
        rows=[tuple(map(_fitted, row, columns)) for row in rows],
        reading="",
        as_of=min(each.as_of for each in used.values()),
        defaults=tuple(dict.fromkeys(default for each in used.values() for default in each.defaults)),
        filters=tuple(dict.fromkeys(named for each in used.values() for named in each.filters)),
        matches=(),
        notes=tuple(dict.fromkeys(note for each in used.values() for note in each.notes)),
        access_notes=tuple(dict.fromkeys(note for each in used.values() for note in each.access_notes)),
        unseen=None,
    )
    return made, list(used)


def _check(code: str, used: Mapping[str, Result], question: str) -> None:
    if len(code) > LONGEST_CODE:
        raise AnalysisFailed(f"The code is longer than {LONGEST_CODE} characters.")
    if not used:
        raise AnalysisFailed("It must read at least one result, by its key in capitals.")
    if cut := [key for key, each in used.items() if not each.complete]:
        raise AnalysisFailed(f"{cut[0]} holds only its first rows, so nothing may be worked out from it.")
    names = {cell for each in used.values() for row in each.rows for cell in row if isinstance(cell, str)}
    own = re.sub(r"""(['"])(.*?)\1""", lambda found: "" if found[2] in names else found[0], code)
    asked = set(_NUMBER.findall(question.replace(",", "")))
    for number in _NUMBER.findall(own):
        if not _STRUCTURAL.fullmatch(number) and number not in asked:
            raise AnalysisFailed(f"The code types the figure {number}. Read every figure from a result.")


def _check_worked_out(code: str, columns: Sequence[ResultColumn], rows: Sequence[Row]) -> None:
    """The small numbers that code may hold must not come out again as if they were findings."""
    typed = {Decimal(number.replace("_", "")) for number in _NUMBER.findall(code)} - {0, 1}
    for place, column in enumerate(columns):
        cells = [row[place] for row in rows if row[place] and column.role == "measure"]
        if cells and all(abs(Decimal(str(cell))) in typed for cell in cells):
            raise AnalysisFailed(f"The column {column.name} only repeats numbers that the code types.")


def _check_units(names: Sequence[str], used: Mapping[str, Result]) -> None:
    for key, result in used.items():
        own = [column.name for column in result.columns]
        for unit in {column.unit_column or "" for column in result.columns} & set(own):
            if unit not in names and len({row[own.index(unit)] for row in result.rows}) > 1:
                raise AnalysisFailed(f"{key} mixes currencies or units. Group by `{unit}`, and give it too.")


def _input(result: Result, language: Language) -> Input:
    types = {
        column.name: _sql_type(column, [row[place] for row in result.rows])
        for place, column in enumerate(result.columns)
    }
    if language == "python":
        return types, result.rows
    inexact = [kind == "DOUBLE" for kind in types.values()]
    return types, [
        tuple(
            float(cell) if loose and isinstance(cell, Decimal) else cell
            for cell, loose in zip(row, inexact, strict=True)
        )
        for row in result.rows
    ]


def _sql_type(column: ResultColumn, cells: Sequence[Cell]) -> str:
    """Amounts stay exact. A quotient's long tail would overflow a product of decimals."""
    if column.type not in ("decimal", "number"):
        return _SQL_TYPES.get(column.type, "TEXT")
    places = max((-int(cell.as_tuple().exponent) for cell in cells if isinstance(cell, Decimal)), default=0)
    exact = column.type == "decimal" and places <= MOST_EXACT_PLACES
    return f"DECIMAL(38, {max(places, 0)})" if exact else "DOUBLE"


def _column(note: ColumnNote, cells: Sequence[Cell], used: Mapping[str, Result]) -> ResultColumn:
    known = {f"{key}.{column.name}": column for key, each in used.items() for column in each.columns}
    namesake = next((column for column in known.values() if column.name == note.name), None)
    like, kind = known.get(note.like) or namesake, _type(cells)
    label = note.label or (namesake.label if namesake else note.name.replace("_", " ").capitalize())
    if like and like.role == "key":
        return ResultColumn(name=note.name, label=label, type=kind, role="key")
    if kind in ("date", "datetime"):
        periods = like.model_dump(include={"grain", "partial"}) if like else {}
        return ResultColumn(name=note.name, label=label, type=kind, role="time", **periods)
    if kind not in NUMERIC or (kind == "integer" and like and like.role in ("time", "dimension")):
        return ResultColumn(
            name=note.name, label=label, type=kind, role="dimension", labels=like.labels if like else {}
        )
    if kind == "number" and like and like.type == "decimal":  # It became a float on its way through SQL.
        kind = "decimal"
    percent = note.percent or (like.percent if like else note.points)
    unit = like.model_dump(include={"unit", "unit_column", "scale"}) if like and not percent else {}
    if like and like.unit_column and not percent:
        [holder, *_] = [each for each in used.values() if like in each.columns]
        if len(units := _units(holder, like.unit_column)) == 1:
            unit |= {"unit": str(units.pop()), "unit_column": None}
    if note.points or (like and like is namesake and like.compares == "change" and like.percent == percent):
        unit["compares"] = "change"
    return ResultColumn(name=note.name, label=label, type=kind, role="measure", percent=percent, **unit)


def _units(result: Result, name: str) -> set[Cell]:
    places = [place for place, column in enumerate(result.columns) if column.name == name]
    return {row[place] for row in result.rows for place in places}


def _type(cells: Sequence[Cell]) -> ValueType:
    kinds: list[tuple[set[type], ValueType]] = [
        ({str}, "string"),
        ({bool}, "boolean"),
        ({int}, "integer"),
        ({int, Decimal}, "decimal"),
        ({int, Decimal, float}, "number"),
        ({date}, "date"),
        ({datetime}, "datetime"),
    ]
    found = {type(cell) for cell in cells if cell is not None}
    for types, kind in kinds:
        if found <= types:
            return kind
    raise AnalysisFailed("Each column must hold values of one type.")


def _fitted(cell: Cell, column: ResultColumn) -> Cell:
    if cell is None or column.type not in ("decimal", "number"):
        return cell
    return Decimal(str(cell)) if column.type == "decimal" else float(str(cell))
