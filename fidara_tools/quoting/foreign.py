"""The words for a rise, a fall and an amount in German, French, Spanish, Portuguese and Arabic.

A model writes in the language of the question, which need not be the user's own. So all are tried at once, and
no word here may mean something else in another of them or in English.
"""

import re

_UP = (
    r"stieg(?:en)?|steig(?:t|en)|(?:an)?gestiegen|\w*anstieg|wuchs(?:en)?|wächst|gewachsen|\w*zuwachs|zunahme"
    r"|zugenommen|zugelegt|erhöht(?:en?)?",
    r"augment(?:ée?s?|ent|ation)|progressée?s?|hausse|grimpée?s?|bondi",
    r"subi(?:ó|eron|do|da|u|ram)|aument(?:ó|aron|ado|o|ou|aram)|cre(?:ció|cieron|cido|sceu|sceram)",
    r"[وف]?(?:ارتفع|زاد|ازداد|صعد)ت?|[وب]?(?:ارتفاع|زيادة)",
)
_DOWN = (
    r"sanken|sink(?:t|en)|gesunken|fiel(?:en)?|gefallen|\w*rückgang|zurückgegangen|abgenommen|abnahme"
    r"|schrumpft(?:en?)?|geschrumpft|verringert(?:en?)?",
    r"baiss(?:ée?s?|ent|e)|diminu(?:ée?s?|ent|e)|recul(?:ée?s?|ent|e)?|chutée?s?",
    r"baj(?:ó|aron|ado|ada)|ca(?:yó|yeron|ído|ída|iu|íram)|dis?minu(?:yó|yeron|ido|ción|iu|íram|ição)"
    r"|descen(?:dió|dieron|so)|recu(?:ou|aram|o)|(?<=uma )queda|(?<=em )queda",
    r"[وف]?(?:انخفض|تراجع|هبط|نقص)ت?|[وب]?(?:انخفاض|تراجع)",
)
# "Sank" is English too, where word order tells more. In German, "um", "von" or "auf" follows it.
_SANK = r"sank(?=.*\b(?:um|von|auf)\b)"

DIRECTION = re.compile(rf"\b(?:(?P<up>{'|'.join(_UP)})|(?P<down>{'|'.join((*_DOWN, _SANK))}))\b", re.I)
LEAD_IN = re.compile(r"\b(?:(?P<start>von|de|desde|من)|(?P<end>auf|à|a|hasta|para|إلى)) $", re.I)
CLAUSE_END = re.compile(
    r"[,;:،؛]|[.!?؟](?:\s|$)|\b(?:und|aber|während|et|mais|tandis|y|pero|mientras|e|mas|enquanto|بينما|لكن)\b"
)
# Small numerals are left out: "dos" and "once" mean other things elsewhere.
AMOUNT_WORDS = (
    r"prozent|hälfte|halbiert\w*|doppelt\w*|ver(?:doppel|\w+fach)\w+|drittel|viertel|hundert|tausend|millionen"
    r"|milliarden?|pour cent|moitié|doublée?s?|triplée?s?|milliers?|mille|milliards?"
    r"|por ci?ento|mitad|metade|doble|dobr(?:o|ou|aram)|(?:du|tri)plic(?:ó|aron|ado|ou|aram)|tercios?|terços?"
    r"|mill(?:ón|ones)|milh(?:ão|ões)|[وف]?تضاعفت?|بالمئة|بالمائة|مليون|مليار"
)
"""A regular expression for proportions and large amounts that are spelt out, in the languages besides English."""
