"""The sentence that heads an answer. Code writes it, and it claims only what the rows show."""

from dataclasses import replace

from fidara_core.api.result import Number, Result, Row, as_number
from fidara_core.data.unseen.sentences import caveat, qualified
from fidara_core.ir.outline import ResultColumn
from fidara_core.text import capitalised
from fidara_core.text.messages import say
from fidara_core.text.values import in_words, is_code
from fidara_core.turn.asked import (
    asked_figure,
    derivation,
    groups_left_out,
    is_difference,
    is_rank,
    sorted_by,
)
from fidara_core.turn.cell_words import about_group, cell_in_words, key_in_words, subject
from fidara_core.turn.changes import change_of_row, change_of_rows, lacks_a_period
from fidara_core.turn.components import MOST_STATS, figures, group_keys


def summarise(result: Result, locale: str) -> str:
    matches = [
        say("matched", locale, typed=match.typed, matched=match.matched.rstrip("."))
        for match in result.matches
        if match.typed.casefold() != match.matched.casefold()
    ]
    if result.snapshot_date:
        day = in_words(result.snapshot_date, ResultColumn(name="", label="", type="date"), locale)
        matches.append(say("snapshot_date", locale, day=day))
    lead = result.unseen.no_peers if result.unseen else ""
    # What was asked for cannot be told, so that comes first, and then any figure that can.
    has_figures = not lead or any(cell for each in figures(result) for cell in result.cells(each))
    opening = (
        qualified(_headline(result, locale), result, locale) if has_figures else caveat([result], locale)
    )
    return " ".join(filter(None, [lead, opening, *matches, *(note for note in result.notes if note != lead)]))


def _headline(result: Result, locale: str) -> str:
    count = len(result.rows)
    keys, measures = group_keys(result), figures(result)
    if not result.complete:
        return say("first_rows", locale, count=count)
    if not result.rows:
        return say("nothing", locale)
    if len(result.rows) == 1:
        return _one_row(result, keys, measures, locale)
    sentence = None
    if keys and measures:
        known = [each for each in measures if any(cell is not None for cell in result.cells(each))]
        figure = _told_figure(result, known or measures)
        if len(result.units(figure)) > 1:
            sentence = _per_unit(result, keys, figure, locale)
        else:
            said = (change_of_rows(result, keys, figure, locale), _extreme(result, keys, figure, locale))
            sentence = " ".join(filter(None, (_running_total(result, keys, locale), *said)))
    return sentence or say("rows", locale, count=count)


def _told_figure(result: Result, measures: list[ResultColumn]) -> ResultColumn:
    """The one that was asked for, unless that is a change from or to a period with nothing in it."""
    figure = asked_figure(result, measures)
    base = next((each for each in result.columns if each.name == figure.of), None)
    return base if base and lacks_a_period(result, base) else figure


def _running_total(result: Result, keys: list[ResultColumn], locale: str) -> str | None:
    """Where a series has one, what it has come to in the last period."""
    made = ((each, derivation(result, each.ref)) for each in figures(result))
    total = next((each for each, how in made if how and how.fn == "running_total"), None)
    if not total or len(keys) > 1 or not keys[0].grain or None in result.cells(keys[0]):
        return None
    last = max(result.rows, key=lambda row: str(row[result.columns.index(keys[0])]))
    return about_group("group_figure", result, last, keys, total, locale)


def _per_unit(result: Result, keys: list[ResultColumn], figure: ResultColumn, locale: str) -> str | None:
    """Amounts in different currencies cannot be ranked together, so each currency is spoken of by itself."""
    units = dict.fromkeys(unit for row in result.rows for unit in result.units(figure, row))
    if len(units) > MOST_STATS:
        return None
    if not (others := [key for key in keys if key.name != figure.unit_column]):
        values = [cell_in_words(result, row, figure, locale) for row in result.rows]
        return say("figure", locale, label=capitalised(figure.label), value="; ".join(values))
    parts = (
        (unit, replace(result, rows=[row for row in result.rows if unit in result.units(figure, row)]))
        for unit in units
    )
    said = ((unit, _extreme(part, others, figure, locale)) for unit, part in parts)
    return " ".join(say("in_unit", locale, unit=unit, sentence=text) for unit, text in said if unit and text)


def _one_row(result: Result, keys: list[ResultColumn], measures: list[ResultColumn], locale: str) -> str:
    [row] = result.rows
    known = [each for each in measures if row[result.columns.index(each)] is not None]
    if keys and known:
        figure = asked_figure(result, known)
        base = next((each for each in known if each.name == figure.of), None)
        if base and figure.compares != "previous":
            level = about_group("group_figure", result, row, keys, base, locale)
            if lacks_a_period(result, base) and (none := change_of_row(result, row, base, locale)):
                group = ", ".join(key_in_words(result, row, key, locale) for key in keys)
                return say("in_period", locale, period=capitalised(group), sentence=none)
            return f"{level} {_change('it_{}', result, row, keys, figure, locale)}"
        if _is_first_place(result, figure):
            return _extreme(result, keys, figure, locale) or ""
        sentence = about_group("group_figure", result, row, keys, figure, locale)
        return sentence + _earlier_figure(result, row, figure, locale)
    if not keys and len(result.columns) > MOST_STATS and (first := _first_record(result, locale)):
        return first
    changes = {each.name: said for each in known if (said := change_of_row(result, row, each, locale))}
    shown = [column for column in result.columns if column.role != "key" and column.of not in changes]
    if result.unseen and result.unseen.no_peers:
        shown = [column for column in shown if column not in measures or column in known]
    if len(shown) > MOST_STATS:
        if not known:
            return say("rows", locale, count=1)
        shown = [asked_figure(result, [each for each in known if each in shown] or known)]
    return " ".join(changes.get(column.name) or _labelled(result, [column], locale) for column in shown)


def _labelled(result: Result, columns: list[ResultColumn], locale: str) -> str:
    """These cells of the only row, each after its label."""
    return " ".join(
        say(
            "unmatched"
            if column.name in result.unmatched
            else "no_figure"
            if result.cells(column)[0] is None
            else "figure",
            locale,
            label=capitalised(column.label),
            value=cell_in_words(result, result.rows[0], column, locale).rstrip("."),
        )
        for column in columns
    )


def _first_record(result: Result, locale: str) -> str | None:
    """For "the biggest order": what put the one record first, and not that its rank is 1."""
    last = result.plan.steps[-1]
    figure = sorted_by(result, [each for each in result.columns if each.role == "detail"])
    ranks = [each for each in figures(result) if is_rank(result, each) and result.cells(each) == [1]]
    made = derivation(result, ranks[0].ref) if ranks else None
    is_first = (made.order == last.order and not made.within) if made else last.limit == 1
    if not (figure and is_first) or is_code(figure) or groups_left_out(result, ranked=True):
        return None
    own = [each for each in result.columns if (each.source or "").startswith(f"{last.from_}.")]
    texts = [each for each in own if each.type == "string"]
    names = [each for each in texts if each.name in ("name", "title", "number")]
    if names or as_number(result.cells(figure)[0]) is None or figure.unit_column:
        return _labelled(result, [*(names or texts)[:1], figure], locale)
    value = cell_in_words(result, result.rows[0], figure, locale)
    return say("highest_at" if last.order[0].desc else "lowest_at", locale, value=value, **subject(figure))


def _is_first_place(result: Result, figure: ResultColumn) -> bool:
    """Whether the one row is the top or bottom of a ranking that the user can see whole."""
    last = result.plan.steps[-1]
    return bool(last.limit == 1 and not last.offset and sorted_by(result, [figure]) and not result.unseen)


def _extreme(result: Result, keys: list[ResultColumn], figure: ResultColumn, locale: str) -> str | None:
    last = result.plan.steps[-1]
    ranked = sorted_by(result, [figure])
    values = [as_number(cell) for cell in result.cells(figure)]
    known = [value for value in values if value is not None]
    if not any(known) and (not known or lacks_a_period(result, figure)):
        return None
    end = "lowest" if ranked and not last.order[0].desc else "highest"
    best = min(known) if end == "lowest" else max(known)
    row = result.rows[values.index(best)]
    top, bottom = (result.rows[values.index(each)] for each in (max(known), min(known)))
    if figure.compares in ("change", "growth") and figure.of and not ranked and any(known):
        moved = [top] * (max(known) > 0) + [bottom] * (min(known) < 0)
        sentence = " ".join(_change("{}_most", result, each, keys, figure, locale) for each in moved)
        if any(cell and values.count(cell) > 1 for cell in (max(max(known), 0), min(min(known), 0))):
            sentence = say("others_tie", locale, sentence=sentence)
    elif figure.compares in ("change", "growth") and figure.of and best and values.count(best) == 1:
        # Among falls, the highest change is the smallest fall.
        claim = "{}_most" if (best > 0) == (end == "highest") else "{}_least"
        sentence = _change(claim, result, row, keys, figure, locale)
    elif _is_wrong_way(result, figure, best, end):
        # "Highest: -2" reads as a rise, and "lowest: 2" as a fall.
        claim = "nearest_zero" if values.count(best) == 1 else "nearest_zero_tied"
        sentence = say("all_negative" if best < 0 else "all_positive", locale, **subject(figure))
        if not ranked and values.count(min(known)) == 1 < len(known):
            sentence += " " + about_group("and_lowest", result, bottom, keys, figure, locale)
        sentence += " " + about_group(claim, result, row, keys, figure, locale)
    elif values.count(best) > 1:
        value = cell_in_words(result, row, figure, locale)
        sentence = say(f"{end}_tied", locale, value=value, **subject(figure))
    else:
        sentence = about_group(end, result, row, keys, figure, locale)
        sentence += _earlier_figure(result, row, figure, locale)
        if not ranked and is_difference(result, figure.ref) and values.count(min(known)) == 1 < len(known):
            sentence += " " + about_group("and_lowest", result, bottom, keys, figure, locale)
    # A higher figure may be among the groups that were left out.
    return (
        say("among_shown", locale, sentence=sentence)
        if groups_left_out(result, ranked=bool(ranked))
        else sentence
    )


def _is_wrong_way(result: Result, figure: ResultColumn, best: Number, end: str) -> bool:
    """Whether even the highest figure is negative, or even the lowest difference is positive."""
    return best < 0 if end == "highest" else best > 0 and is_difference(result, figure.ref)


def _change(
    claim: str, result: Result, row: Row, keys: list[ResultColumn], figure: ResultColumn, locale: str
) -> str:
    """Fills `claim` with the direction. The verb then carries the sign, so the figure is given without it."""
    at = result.columns.index(figure)
    change = as_number(row[at]) or 0
    direction = "rose" if change > 0 else "fell" if change < 0 else "held"
    base = next(each for each in result.columns if each.name == figure.of)
    unsigned: Row = (*row[:at], change if change >= 0 else -change, *row[at + 1 :])
    named = figure.model_copy(update={"label": base.label})
    columns = tuple(named if each is figure else each for each in result.columns)
    sentence = about_group(
        claim.format(direction), replace(result, columns=columns), unsigned, keys, named, locale
    )
    # From 40% to 36% is a fall of 10%, which a reader would take for ten points.
    is_relative = change and figure.compares == "growth" and (base.percent or base.unit == "%")
    return say("of_earlier_level", locale, sentence=sentence.removesuffix(".")) if is_relative else sentence


def _earlier_figure(result: Result, row: Row, figure: ResultColumn, locale: str) -> str:
    """Where the row has an earlier period's figure too, it is said, so that neither is taken for the other."""
    for column, cell in zip(result.columns, row, strict=True):
        if column.compares == "previous" and column.of == figure.name and cell is not None:
            value = cell_in_words(result, row, column, locale)
            return " " + say("figure", locale, label=capitalised(column.label), value=value)
    return ""
