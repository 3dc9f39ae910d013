"""English words that show what a query must do. In a question of another language, none is found."""

import re

from fidara_tools.planning.words import word_set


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
PART_OF_A_NAME = _any("(?:last|first|family|given) names?|surnames?|forenames?")
AMOUNT_IN_WORDS = _any(
    r"one|two|half|zero|dozen|hundred|thousand|million|billion"
    r"|an? (?:second|minute|hour|day|week|month|year|\w*(?:byte|gram|metre|meter))"
)
WHOLE_YEAR = _any(r"jan\w*(?: 1(?:st)?)? (?:to|through|and) (?:31 )?dec\w*")
HAS_SOME = _any("(?:have|has|had|having|with) (?:some|at least one)")
WHEN = re.compile(r"when\b", re.IGNORECASE)
OF_TIME = word_set(["date day week month year time hour start end at on since"])
SORTED = _any(r"sort\w*|order\w*|rank\w*|ascending|descending|alphabetical\w*|lexicographical\w*")
# ", largest balance first" gives an order, and picks no rows.
_END = rf"(?:{HIGHEST.pattern}|{LOWEST.pattern})"
END_FIRST = re.compile(
    rf"(?:(?:[,;:(]|\bwith) ?(?:the )?{_END}[^,.;?]*?|{_END}) first(?=[,.;?)]|$)", re.IGNORECASE
)
# "In order of age from not overdue to oldest" names the ends of an order, and leaves nothing out.
ENDS_OF_AN_ORDER = _any(
    r"(?:in (?:\w+ )?order|sorted|ranked|arranged)(?: (?:of|by)(?: \w+){1,3})?,? from(?: \w+){1,3} to \w+"
)
# What is denied, and the rest of its clause: "not yet paid their invoices".
DENIED = re.compile(
    r"\b(?:not|\w+n['’]t)(?: (?:yet|been|fully))* (\w+)(.*?)(?=[,.;?]| and\b|$)", re.IGNORECASE
)
REPEATED = _any(r"duplicat\w+|repeat(?:ed)?|multiple|several")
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
COUNT_OF = re.compile(
    r"(?:^|(?<=, ))(?:how many|(?:what is |find |count )?(?:the )?(?:total )?number of) ", re.IGNORECASE
)
MORE_THAN_ONE_ASK = re.compile(r"[.?;] \w|\band (?:what|which|who|their|list|show)\b", re.IGNORECASE)
MOST_OF = _any(rf"{_BOUND}(?:(?:most|fewest|least|highest|lowest|largest|greatest) number of|most|fewest)")
# Words that set no condition, in the form that `words` gives.
FILLER = word_set(
    [
        "a an the of in on at for from to by per with and or that which who whose what where when how many much",
        "is are was were be been do does did have has had having there it its they their them we our us me s",
        "all each every any some both also please list show find give get return tell display include contain",
        "name named called number count total sum average mean different distinct unique no not never without",
        "than more less fewer most least fewest highest lowest largest smallest top maximum minimum either",
    ]
)
