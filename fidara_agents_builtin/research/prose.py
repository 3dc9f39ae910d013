"""Checks the writer's text a sentence at a time, fills in its figures and gathers its citations."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from fidara_agents_builtin.research.figures import BadReference, Figure, Term, figure
from fidara_agents_builtin.research.findings import Finding
from fidara_agents_builtin.research.typed import figures_in, split_at_figures, without_figures
from fidara_core.catalogue import Catalogue
from fidara_core.text import is_english
from fidara_tools.quoting import Quoted, with_true_directions

# A sum or a name that covers more rows than this is about the result as a whole.
MOST_ROWS_CITED = 16
# A reference or a name is held as one private-use character, so that no later pattern reads into it.
_FIRST_HELD = 0xF0000
_HELD = "[\U000f0000-\U000ffffd]"
_BRACES = re.compile(r"\{+([^{}]*)\}+")
_KEY = re.compile(r"\bR\d+\b")
_CITATION = r"\s*(?:\[[^\[\]\U000f0000-\U000ffffd]{0,40}\]|\(R\d+(?:[,; ]+R\d+)*\))"
_SENTENCE_END = re.compile(r"(?<!\bvs\.)(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+(?![a-z])|(?<=[。！？])")
_INTERNAL = re.compile(r"\b(?:[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|\w+_\w+|\w+\.\w+)\b", re.A | re.I)
_MARKUP = re.compile(r"[*`]|^\s*(?:#+|[-•])\s|https?://\S+|<[^<>]*>", re.M)
_POINTS_BACK = re.compile(
    r"(?:[a-z]+,? ){0,2}(?:its?|they|their|them|he|his|she|her|both"
    r"|th(?:is|at|ese|ose)(?! (?:year|quarter|month|week)))\b",
    re.I,
)
_UNIT = r"(?:\s?(?:%|percentage points|points|percent|pp\b))"


@dataclass(frozen=True)
class Sentence:
    """A sentence that passed, with the keys of the results that it cites and the rows of each that it is about."""

    text: str
    keys: list[str]
    rows: Mapping[str, set[int]]
    terms: list[Term]


@dataclass
class Proofreader:
    """The checker of one draft. `records` are mentions such as "customer 387", with their names.

    `faults` tell why sentences were left out.
    """

    findings: Mapping[str, Finding]
    question: str
    today: date
    locale: str
    catalogue: Catalogue
    records: Mapping[str, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._held: list[tuple[str, bool]] = []
        self._names = {name for each in self.findings.values() for name in each.names}
        self._cells = {key: each.stated(self.locale) for key, each in self.findings.items()}
        self._stated = {
            key: {*self._cells[key], *figures_in("" if each.made_from else each.result.reading)}
            | ({str(len(each.result.rows))} if each.result.complete else set())
            for key, each in self.findings.items()
        }
        years = {
            text for stated in self._stated.values() for text in stated if re.fullmatch(r"(19|20)\d\d", text)
        }
        self._free = {*figures_in(self.question), *years, *(str(self.today.year - ago) for ago in range(3))}
        tables = self.catalogue.tables.values()
        self._labels = {
            **{table.name: table.label for table in tables},
            **{
                name: column.label
                for table in tables
                for column in table.columns.values()
                for name in (column.name, f"{table.name}.{column.name}")
            },
            **{metric.name: metric.label for metric in self.catalogue.metrics.values()},
            **{
                column.name: column.label for each in self.findings.values() for column in each.result.columns
            },
        }

    def paragraph(self, text: str) -> list[Sentence]:
        """The sentences that pass."""
        held = re.sub(rf"([.!?。])((?:{_CITATION})+)", r"\2\1", self._hold(text))
        passed, after_gap = [], False
        for each in filter(str.strip, _SENTENCE_END.split(held)):
            sentence = self._sentence(each)
            # Once "South led" is gone, "Its margin fell" would be read as of whatever was named before.
            after_gap = sentence is None or (after_gap and bool(_POINTS_BACK.match(each.strip())))
            if sentence and not after_gap and sentence.text.strip(".!? "):
                passed.append(sentence)
        return passed

    def heading(self, text: str) -> str:
        """A heading has no citation, so it may hold no figure. One that does is empty."""
        if _BRACES.search(text):
            self.faults.append(f"“{text}”: a title or heading takes no figure.")
            return ""
        sentence = self._sentence(_KEY.sub("", self._hold(text)))
        return sentence.text if sentence else ""

    def title(self, text: str, key: str = "") -> str:
        """A model's name for a sub-topic or a column, less any figure of its own."""
        plain = self._tidy(_KEY.sub("", self._hold(_BRACES.sub("", text))))
        counts = map(str, range(2, 21))  # As in "Top 10 customers".
        return self._release(without_figures(plain, self._free.union(counts, self._stated.get(key, ()))))

    def _hold(self, text: str) -> str:
        text = _BRACES.sub(lambda found: self._keep(found[1], reference=True), re.sub(_HELD, "", text))
        known = {**self.records, **{name: name for name in self._names if name in text}}
        for name in sorted(known, key=len, reverse=True):
            if name in text and not _KEY.fullmatch(name):
                text = re.sub(rf"(?a)(?<!\w){re.escape(name)}(?!\w|[.,]\d)", self._keep(known[name]), text)
        return _MARKUP.sub("", text)

    def _keep(self, text: str, *, reference: bool = False) -> str:
        self._held.append((text, reference))
        return chr(_FIRST_HELD + len(self._held) - 1)

    def _release(self, text: str) -> str:
        def given(found: re.Match[str]) -> str:
            held, reference = self._held[ord(found[0]) - _FIRST_HELD]
            return f"{{{held}}}" if reference else held

        return re.sub(_HELD, given, text)

    def _sentence(self, text: str) -> Sentence | None:
        held = {mark: self._held[ord(mark) - _FIRST_HELD] for mark in re.findall(_HELD, text)}
        names = {name for name, reference in held.values() if not reference}
        try:
            figures = {mark: self._figure(each) for mark, (each, reference) in held.items() if reference}
            terms = [term for each in figures.values() for term in each.terms]
            keys = [*(term.finding.key for term in terms), *_KEY.findall(text)]
            keys = [key for key in dict.fromkeys(keys) if key in self.findings]
            own = self._tidy(_KEY.sub("", re.sub(_CITATION, "", text)))
            for mark, each in figures.items():
                own = _without_own_unit(own, mark, each.quoted.text)
            counts = {len(names), *(len(term.rows) for term in terms if not term.single)} - {0, 1}
            self._check_typed(own, keys, counts)
            _check_rows(figures.values(), names, own)
            filled = self._filled(own, figures, keys)
        except BadReference as error:
            self.faults.append(f"“{self._release(text).strip()}”: {error}.")
            return None
        return Sentence(filled, keys, {key: self._rows(key, terms, names, own) for key in keys}, terms)

    def _filled(self, own: str, figures: Mapping[str, Figure], keys: Collection[str]) -> str:
        pieces: list[str | Quoted] = []
        for place, piece in enumerate(re.split(f"({_HELD})", own)):
            if place % 2:
                pieces.append(figures[piece].quoted if piece in figures else Quoted(self._release(piece)))
            else:
                parts = enumerate(split_at_figures(piece))
                pieces += [self._typed(part, keys) if number % 2 else part for number, part in parts]
        try:
            return with_true_directions(pieces)
        except ValueError as error:
            raise BadReference(f"{error}. Mend the word, or put the later figure first") from None

    def _typed(self, text: str, keys: Collection[str]) -> str | Quoted:
        """A figure that the writer copied from a cell is held to that cell's direction too."""
        typed = [each for each in figures_in(text) if each not in self._free]
        cells = {cell for each in typed for key in keys for _, cell in self._cells[key].get(each, ())}
        return replace(cells.pop(), text=text, unsigned=None) if len(cells) == 1 else text

    def _rows(self, key: str, terms: Collection[Term], names: Collection[str], own: str) -> set[int]:
        """The rows that a reader needs to check the sentence: those of its figures, or else those that it names."""
        finding = self.findings[key]
        read = [term.rows for term in terms if term.finding is finding]
        rows = {
            row for span in read if len(span) < len(finding.result.rows) for row in span[:MOST_ROWS_CITED]
        }
        typed = [self._cells[key].get(each, []) for each in figures_in(own) if each not in self._free]
        rows |= {row for cells in typed if len(cells) <= MOST_ROWS_CITED for row, _ in cells}
        named = [finding.names.get(name, set()) for name in names]
        return rows.union(*(each for each in named if len(each) <= MOST_ROWS_CITED and not each & rows))

    def _figure(self, reference: str) -> Figure:
        try:
            return figure(reference, self.findings, self.locale)
        except ArithmeticError:
            raise BadReference(f"{{{reference}}} cannot be worked out") from None
        except BadReference as error:
            raise BadReference(f"{{{reference}}} cannot be filled in, as {error}") from None

    def _check_typed(self, own: str, keys: Collection[str], counts: Collection[int]) -> None:
        if set(own) & set("{}"):
            raise BadReference("a brace is not closed")
        allowed = self._free.union(map(str, counts), *(self._stated[key] for key in keys))
        if typed := [each for each in figures_in(own) if each not in allowed]:
            raise BadReference(f"it types {', '.join(typed)}. Refer to a cell, or leave that out")

    def _tidy(self, text: str) -> str:
        """The name of a column or a table becomes its label. Any other internal token goes."""

        def plain(found: re.Match[str]) -> str:
            token = found[0]
            if token in self._labels:
                return self._labels[token].lower() if is_english(self.locale) else self._labels[token]
            return token if "." in token and "_" not in token else ""

        text = re.sub(r"\(\s*\)", "", _INTERNAL.sub(plain, text))
        return re.sub(r" +(?=[.,](?:\s|$))", "", re.sub(r"[ \t\r\n]+", " ", text)).strip()


def _without_own_unit(own: str, mark: str, filled: str) -> str:
    """Code writes the unit. The writer may repeat it, but may not add another, a sign or a scale."""
    if "%" in filled or "points" in filled:
        own = re.sub(mark + (_UNIT if "points" in filled else r"(?: ?%| percent(?!age))"), mark, own)
    own = re.sub(rf"([$€£¥]){mark}", lambda found: mark if found[1] in filled else found[0], own)
    if re.search(
        rf"[\d$€£¥−]{mark}|{mark}[.,]?\d|(?:^| )-{mark}|{mark}(?:{_UNIT}|(?:[kKmMB]|bn|x)\b|{_HELD})", own
    ):
        raise BadReference("it adds a unit, a sign or a scale to a figure")
    return own


def _check_rows(figures: Collection[Figure], typed_names: set[str], own: str) -> None:
    """A right figure beside the wrong name is a wrong figure."""
    cells = [term for each in figures for term in each.terms if term.single]
    names = typed_names | {term.value for term in cells if isinstance(term.value, str)}
    for term in cells:
        named = {row for name in names for row in term.finding.names.get(name, ())}
        # A label may stand in lower case within a sentence.
        labels = [cell for cell in term.finding.result.rows[term.rows.start] if isinstance(cell, str)]
        said = any(re.search(rf"(?i)\b{re.escape(label)}\b", own) for label in labels if label)
        if named and term.rows.start not in named and not said:
            raise BadReference(
                f"row {term.rows.stop} of {term.finding.key} is not one that the sentence names"
            )
