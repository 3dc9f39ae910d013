"""Gives each column a heading of its own."""

from collections.abc import Sequence

from fidara_core.ir.binding.model import words
from fidara_core.text.phrases import capitalised


def by_conditions(labels: Sequence[str], conditions: Sequence[Sequence[str]]) -> list[str]:
    """Figures with one label get the conditions in which they differ: "Revenue (order date: 2026)"."""
    headings = []
    for label, own in zip(labels, conditions, strict=True):
        twins = [theirs for other, theirs in zip(labels, conditions, strict=True) if other == label]
        differing = [each for each in own if not all(each in theirs for theirs in twins)]
        headings.append(words.with_asides(label, differing))
    return headings


def told_apart(labels: Sequence[str], conditions: Sequence[Sequence[str]], names: Sequence[str]) -> list[str]:
    """Where conditions do not tell two columns apart, their names in the plan do, or else a number."""
    headings = by_conditions(labels, conditions)
    headings = [
        capitalised(words.name_words(name)) if headings.count(heading) > 1 else heading
        for heading, name in zip(headings, names, strict=True)
    ]
    return [
        words.with_asides(
            heading, [str(headings[: place + 1].count(heading))] * (headings.count(heading) > 1)
        )
        for place, heading in enumerate(headings)
    ]
