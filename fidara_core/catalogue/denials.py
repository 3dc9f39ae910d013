"""Which columns a user is denied, and the removal of every mention of them from wording."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from fidara_core.catalogue.document import TableEntry
from fidara_core.catalogue.inference import split_words
from fidara_core.text import singular

_SENTENCE = re.compile(r".*?(?:[.!?]\s+|[。！？\n]\s*|\Z)", re.DOTALL)
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]")


def _joined(name: str) -> str:
    return "".join(split_words(name)).casefold()


def _denied_names(table: TableEntry) -> set[str]:
    """The columns that the app denies, and those that would give their values away.

    Denying a JSON column denies its keys. Denying a key denies whatever holds it or lies within it: the whole
    document, another name for the same key, and the keys below it.
    """
    denied = {name.casefold() for name in table.denied_columns}
    places = {
        column.name.casefold(): tuple(
            str(step).casefold()
            for step in ((column.json_.column, *column.json_.path) if column.json_ else (column.name,))
        )
        for column in (table.columns if denied else ())
    }
    secrets = {(name,) for name in denied} | {places[name] for name in denied if name in places}
    holders = {secret[:length] for secret in secrets for length in range(1, len(secret))}
    return denied | {
        name
        for name, place in places.items()
        if place in holders or any(place[: length + 1] in secrets for length in range(len(place)))
    }


class Denials:
    """The columns that one user is denied, and the search for mentions of them in labels and notes.

    A mention is a denied column's name or label, in any case, and however its words are joined. Where another table
    has a readable column of the same name, only the denied column's own table, and sentences that name that table,
    count as mentioning it.
    """

    def __init__(self, tables: Sequence[TableEntry]) -> None:
        self._denied = {table.name: _denied_names(table) for table in tables}
        self._tables_by_term: dict[str, set[str]] = defaultdict(set)
        for table in tables:
            hidden = [column for column in table.columns if self.covers(table.name, column.name)]
            for term in (
                *table.denied_columns,
                *(text for c in hidden for text in (c.name, c.label) if text),
            ):
                self._tables_by_term[_joined(term)].add(table.name)
        readable = {c.name for t in tables for c in t.columns if not self.covers(t.name, c.name)}
        self._readable = {_joined(name) for name in readable} if self._tables_by_term else set()
        self._unspaced = [term for term in self._tables_by_term if _UNSPACED_SCRIPT.search(term)]
        self._longest = max(map(len, self._tables_by_term), default=0)

    def covers(self, table: str, column: str) -> bool:
        return column.casefold() in self._denied.get(table, ())

    def mentioned(self, text: str, table: str | None = None) -> bool:
        """Whether `text`, which describes `table` or the whole app, names a denied column."""
        if not text or not self._tables_by_term:
            return False
        whole = _joined(text)
        terms = self._runs(text) | {term for term in self._unspaced if term in whole}
        return any(
            term not in self._readable
            or owner == table
            or any(name in whole for name in _forms(_joined(owner)))
            for term in terms
            for owner in self._tables_by_term.get(term, ())
        )

    def scrub(self, text: str, table: str | None = None) -> str:
        """The text without the sentences that name a denied column."""
        if not self.mentioned(text, table):
            return text.strip()
        kept = "".join(part for part in _SENTENCE.findall(text) if not self.mentioned(part, table))
        # A name that is wrapped over two lines is in neither of them.
        return "" if self.mentioned(kept, table) else kept.strip()

    def first_clean(self, texts: Iterable[str], table: str) -> str:
        return next((text for text in texts if text.strip() and not self.mentioned(text, table)), "")

    def all_clean(self, texts: Iterable[str], table: str) -> tuple[str, ...]:
        return tuple(
            text for text in dict.fromkeys(texts) if text.strip() and not self.mentioned(text, table)
        )

    def _runs(self, text: str) -> set[str]:
        """Every run of words that is short enough to be a denied name, and its singular."""
        words = [word.casefold() for word in split_words(text)]
        runs = set()
        for start in range(len(words)):
            run = ""
            for word in words[start : start + self._longest]:
                if len(run) > self._longest:
                    break
                runs |= {run + form for form in _forms(word)}
                run += word
        return runs


def _forms(word: str) -> set[str]:
    """A word, and what it may be the plural of. A name that no dictionary has (`uris`) must be caught too."""
    return {word, singular(word), word.removesuffix("s")}
