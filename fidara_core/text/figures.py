"""The numbers and dates typed in a question, read in the user's locale."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from babel.numbers import get_decimal_symbol

from fidara_core.text.dates import typed_date
from fidara_core.text.locales import babel_locale

_DATE = re.compile(r"(?<![\w./-])(\d{4}|\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d?)(?![\w/-]|\.\d)")
_TIME = re.compile(r"\b\d\d?(?::\d\d)+|\b\d\d?\s?[ap]m\b", re.IGNORECASE)
_LIST_MARKER = re.compile(r"(?:^|(?<=\s))\(?\d\)|^\d\.\s", re.MULTILINE)
_SCALES = {
    **dict.fromkeys(("k", "thousand", "tsd", "tausend"), 10**3),
    **dict.fromkeys(("lakh", "lakhs"), 10**5),
    **dict.fromkeys(("m", "mn", "mio", "million", "millions", "millionen", "millones"), 10**6),
    **dict.fromkeys(
        ("mil millones", "milliard", "milliards", "milliarde", "bilhão", "bilhões", "مليار"), 10**9
    ),
    **dict.fromkeys(("mille", "mil", "ألف", "الف", "آلاف", "الاف"), 10**3),
    **dict.fromkeys(("millón", "millon", "milhão", "milhões", "milhoes", "مليون", "ملايين"), 10**6),
    **dict.fromkeys(("crore", "crores"), 10**7),
    **dict.fromkeys(("bn", "billion", "mrd", "milliarden"), 10**9),
}
# Where a word is another number than above.
_OWN_SCALES = {("en", "mil"): 10**6, ("de", "billion"): 10**12, ("fr", "billion"): 10**12}
_PERCENT = r"%|(?:per ?cent|prozent|pour ?cent|por ci?ento|(?:في |ب)الما?ئة)\b"
_LATIN = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٪٬", "01234567890123456789%\u00a0")
_NUMBER = re.compile(
    r"(?<![A-Za-z\d_])(?P<digits>\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?!\d)(?:[.,]\d+)?"
    r"|\d+(?:[.,]\d+)*|(?<!\S)\.\d+)"
    rf"(?:\s?(?P<scale>{'|'.join(_SCALES)})\b|\s?(?P<percent>{_PERCENT})|st\b|nd\b|rd\b|th\b"
    r"|(?![A-Za-z\d_]|[.,]\d))",
    re.IGNORECASE,
)
# "One" and "two" are left out: they are as often a way of speaking ("which one", "the two tables").
_SPELT = dict(
    zip(
        "three four five six seven eight nine ten eleven twelve fifteen twenty thirty fifty ninety".split(),  # noqa: SIM905
        (3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 20, 30, 50, 90),
        strict=True,
    )
)
_SPELT_NUMBER = re.compile(
    rf"\b(?:top|bottom|first|last|past|next|than|least|most|over|under|exactly) ({'|'.join(_SPELT)}|two)\b"
    r"(?![- ](?:hundred|thousand|million|one|two|three|four|five|six|seven|eight|nine)\b)",
    re.IGNORECASE,
)
_IN_SMALLER_UNITS = {
    "minut[eo][sn]?|دقيقة|دقائق": (60,),
    "hours?|stunden?|heures?|horas?|ساعة|ساعات": (60, 3600),
    "days?|tag(?:en?)?|jours?|d[ií]as?|يوما?|أيام": (24,),
    "weeks?|wochen?|semaines?|semanas?|أسبوعا?|أسابيع": (7,),
    "years?|jahr(?:en?)?|ans?|années?|a[ñn]os?|سنة|سنوات|أعوام": (12, 365),
    "months?|quarters?|monat(?:en?)?|quartal(?:en?)?|mois|m[eê]s(?:es)?|trimestres?|شهرا?|أشهر": (),
}
_RANKING = re.compile(r"\b(?:top|bottom|best|worst|besten|أفضل|أكبر|أعلى)[ -]$", re.IGNORECASE)
_RANKING_AFTER = re.compile(r" (?:besten|größten|meilleure?s|principa\w+|mejores|melhores|ma[iy]ores)\b")
_THRESHOLD = re.compile(
    r"(?:\b(?:than|least|most|over|under|above|below|exactly|als|über|unter|(?:plus|moins|m[aá]i?s|menos) de"
    r"|(?:أكثر|أقل) من) |[$€£<>] ?)$",
    re.IGNORECASE,
)
_TIME_UNIT = re.compile(rf"[ -](?:\w+ )?(?:{'|'.join(list(_IN_SMALLER_UNITS)[1:])})\b", re.IGNORECASE)
LONGEST_NUMBER = 40


@dataclass(frozen=True)
class Figure:
    """A number or date in a question. A plan must hold one of its `values`, of which the first is the plain reading.

    `of_time` is false where the words around it show that it names no period: the 3 of "top 3" is not a quarter.
    """

    text: str
    values: tuple[Decimal | date, ...]
    of_time: bool = True


def typed_figures(question: str, tag: str) -> list[Figure]:
    """The numbers and dates in a question, read in the locale `tag`."""
    locale = babel_locale(tag)
    question = in_latin_digits(question).replace("٫", get_decimal_symbol(locale))
    found = [Figure(m[0], typed.days) for m in _DATE.finditer(question) if (typed := typed_date(m[0], tag))]
    rest = _LIST_MARKER.sub(" ", _TIME.sub(" ", _DATE.sub(" ", question)))
    for match in _NUMBER.finditer(rest):
        if len(match["digits"]) <= LONGEST_NUMBER:
            found += _numbers(match, get_decimal_symbol(locale), locale.language)
    return found + [
        Figure(m[1], _in_any_unit(Decimal(_SPELT.get(m[1].lower(), 2)), m), _may_be_time(m, 1))
        for m in _SPELT_NUMBER.finditer(rest)
    ]


def in_latin_digits(text: str) -> str:
    """With Arabic-Indic and Persian digits, and their signs for percent and thousands, as Latin script has them."""
    return text.translate(_LATIN)


def local_readings(question: str, tag: str) -> list[str]:
    """Each figure that is not written the plain way, with its meaning, for a prompt."""
    return [
        f"{figure.text} means {plain}"
        for figure in typed_figures(question, tag)
        if re.search(r"\d[.,/' ’\u00a0\u202f-]\d", figure.text)
        and not figure.text.startswith(plain := _plain(figure))
    ]


def _plain(figure: Figure) -> str:
    first = figure.values[0]
    return " or ".join(map(str, figure.values)) if isinstance(first, date) else f"{first:f}"


def _numbers(match: re.Match[str], decimal_mark: str, language: str) -> list[Figure]:
    value = _number(re.sub(r"[^\d.,]", "", match["digits"]), decimal_mark)
    if value is None:  # a list with no spaces, or a version
        return [Figure(part, (Decimal(part),)) for part in re.findall(r"\d+", match["digits"])]
    if match["percent"]:
        return [Figure(match[0], (value, value / 100, 1 + value / 100, abs(1 - value / 100), 100 - value))]
    if scale := (match["scale"] or "").lower():
        scaled = (value * _OWN_SCALES.get((language, scale), _SCALES[scale])).normalize()
        return [Figure(match[0], (scaled, value) if scale == "m" else (scaled,))]  # or metres
    return [Figure(match[0], _in_any_unit(value, match), _may_be_time(match, 0))]


def _in_any_unit(value: Decimal, match: re.Match[str]) -> tuple[Decimal, ...]:
    """The number and, where it is a duration, the same in smaller units."""
    after = match.string[match.end() :].lower()
    sizes = next(
        (each for unit, each in _IN_SMALLER_UNITS.items() if re.match(rf"[ -](?:{unit})\b", after)), ()
    )
    return (value, *(value * size for size in sizes))


def _may_be_time(match: re.Match[str], group: int) -> bool:
    before, after = match.string[: match.start(group)], match.string[match.end(group) :]
    if _RANKING.search(before) or _RANKING_AFTER.match(after):
        return False
    return not _THRESHOLD.search(before) or bool(_TIME_UNIT.match(after)) or len(match[group]) == 4


def _number(digits: str, decimal_mark: str) -> Decimal | None:
    """The locale's reading if it is well formed, or else the other: 18500.00 is never 1850000."""
    for point in (",", ".") if decimal_mark == "," else (".", ","):
        group = "." if point == "," else ","
        if re.fullmatch(rf"(\d*|[1-9]\d{{0,2}}([{group}]\d{{2,3}})*[{group}]\d{{3}})([{point}]\d+)?", digits):
            return Decimal(digits.replace(group, "").replace(point, "."))
    return None
