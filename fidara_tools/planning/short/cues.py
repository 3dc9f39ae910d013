"""English words that show what a query must do. In a question of another language, none is found."""

import re


def _any(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{phrases})\b", re.IGNORECASE)


_BOUND = r"(?<!at )"
HIGHEST = _any(rf"{_BOUND}most|highest|largest|greatest|biggest|longest|heaviest|tallest|max|maximum|top")
LOWEST = _any(rf"{_BOUND}least|fewest|lowest|smallest|shortest|lightest|cheapest|min|minimum|bottom")
# Whether these mean high or low depends on the column: the oldest has the highest age and the lowest birth date.
EXTREME = _any(
    r"(?!interest|request|west|forest|guest|invest|contest|suggest)\w{3,}est|best|worst|first|last|leading"
    r"|main|mainly|mostly|predominant\w*|recent\w*|at most"
)
AVERAGE = _any("average|averages|avg|mean")
HOW_MANY = _any(r"how many|count|(?:^|(?<=the )|(?<=total ))number of")
DIFFERENT = _any("different|distinct|unique")
EACH = _any("each|every|per|by")
NEGATION = _any(
    r"not|never|no(?! (?:more|less|fewer|later|earlier))|none|without|except|excluding|other than|\w+n['’]t"
)
EITHER = _any(
    r"or(?! (?:more|less|fewer|equal|higher|lower|greater|above|below|later|earlier|after|before|over|under))"
)
BOTH = _any("both")
SORTED = _any(r"sort\w*|order\w*|rank\w*|ascending|descending|alphabetical\w*|lexicographical\w*")
# What only a whole plan can say, unless the catalogue has a name for it.
ARITHMETIC = _any(
    "ratio|percentage|proportion|fraction|share of|growth|difference|compared?|versus|vs|median|percentile"
    "|cumulative|running total|moving average|(?:month|year|week|quarter)[- ](?:over|on)[- ]\\w+"
)
COMPARISONS = {
    ">=": r"at least {0}|no (?:less|fewer) than {0}|{0} or (?:more|above|higher|greater)",
    "<=": r"at most {0}|no more than {0}|{0} or (?:less|fewer|below|lower)",
    ">": r"(?<!no )(?<!not )(?:more|greater|higher|larger|bigger) than {0}|(?<!not )(?:above|over) {0}",
    "<": r"(?<!no )(?<!not )(?:less|fewer|lower|smaller) than {0}|(?<!not )(?:below|under) {0}",
}
