# The words for a direction and an amount in the languages besides English, as regular expressions.
# A model writes in the language of the question, which need not be the user's own. So all are tried at once, and
# no word here may mean something else in another of them or in English.

up:
  de: stieg(?:en)?|steig(?:t|en)|(?:an)?gestiegen|\w*anstieg|wuchs(?:en)?|wächst|gewachsen|\w*zuwachs|zunahme|zugenommen|zugelegt|erhöht(?:en?)?
  fr: augment(?:ée?s?|ent|ation)|progressée?s?|hausse|grimpée?s?|bondi
  es: subi(?:ó|eron|do|da)|aument(?:ó|aron|ado|o)|cre(?:ció|cieron|cido)
  pt: subi(?:u|ram)|aument(?:ou|aram)|cres(?:ceu|ceram)
  ar: '[وف]?(?:ارتفع|زاد|ازداد|صعد)ت?|[وب]?(?:ارتفاع|زيادة)'
down:
  # "Sank" is English too, where word order tells more. In German, "um", "von" or "auf" follows it.
  de: sanken|sank(?=.*\b(?:um|von|auf)\b)|sink(?:t|en)|gesunken|fiel(?:en)?|gefallen|\w*rückgang|zurückgegangen|abgenommen|abnahme|schrumpft(?:en?)?|geschrumpft|verringert(?:en?)?
  fr: baiss(?:ée?s?|ent|e)|diminu(?:ée?s?|ent|e)|recul(?:ée?s?|ent|e)?|chutée?s?
  es: baj(?:ó|aron|ado|ada)|ca(?:yó|yeron|ído|ída)|dis?minu(?:yó|yeron|ido|ción)|descen(?:dió|dieron|so)
  pt: ca(?:iu|íram)|diminu(?:iu|íram|ição)|recu(?:ou|aram|o)|(?<=uma )queda|(?<=em )queda
  ar: '[وف]?(?:انخفض|تراجع|هبط|نقص)ت?|[وب]?(?:انخفاض|تراجع)'
# Before the two levels of "from … to …".
start: {de: von, fr: de, es: desde, ar: من}
end: {de: auf, fr: à, es: a|hasta, pt: para, ar: إلى}
conjunction: {de: und|aber|während, fr: et|mais|tandis, es: y|pero|mientras, pt: e|mas|enquanto, ar: بينما|لكن}

# "Higher" and "lower". They count right after a difference, or before it with `than` or `by` straight after them.
higher:
  de: höher|größer|mehr|über (?:dem|der|den)|darüber
  fr: supérieure?s?|plus (?:élevée?|haute?|grande?|forte?)s?|de plus(?! de\b)|au-dessus
  es: mayor(?:es)?|superior(?:es)?|más (?:alt|elevad)[oa]s?|más(?= que\b|[.,;]|$)|por encima
  pt: maior(?:es)?|mais (?:alt|elevad)[oa]s?|a mais(?! de\b)|mais(?= do que\b)|acima
  ar: '[وف]?(?:أعلى|أكبر|أكثر)'
lower:
  de: niedriger|geringer|kleiner|tiefer|weniger|unter (?:dem|der|den)|darunter
  fr: inférieure?s?|plus (?:bas(?:se)?|faible|petite?)s?|moins élevée?s?|de moins(?! de\b)|en dessous|au-dessous
  es: menor(?:es)?|inferior(?:es)?|más baj[oa]s?|menos(?= (?:do )?que\b|[.,;]|$)|por debajo
  pt: mais baix[oa]s?|a menos(?! de\b)|abaixo
  ar: '[وف]?(?:أقل|أدنى|أصغر)'
than: {fr: "que|qu['’]\\w+|à|aux?", es: "al?|del", pt: "do que|aos?|às|d[ao]s?", ar: "من|مما|منها?"}
by: {fr: "de|d['’]environ", es: "en(?: un)?", pt: em, ar: "بمقدار|بنسبة|بفارق|بـ"}
# Before the row that another is compared with, where that comes first in the clause.
against: {de: "gegenüber|im vergleich (?:zu[mr]?|mit)|verglichen mit", fr: "par rapport (?:à|aux?)", es: "frente al?", ar: "مقارنة (?:مع|بـ?)"}

# Proportions and large amounts. Small numerals are left out: "dos" and "once" mean other things elsewhere.
amount:
  de: prozent|hälfte|halbiert\w*|doppelt\w*|ver(?:doppel|\w+fach)\w+|drittel|viertel|hundert|tausend|millionen|milliarden?
  fr: pour cent|moitié|doublée?s?|triplée?s?|milliers?|mille|milliards?
  es: por ciento|mitad|doble|(?:du|tri)plic(?:ó|aron|ado)|tercios?|mill(?:ón|ones)
  pt: por cento|metade|dobr(?:o|ou|aram)|(?:du|tri)plic(?:ou|aram)|terços?|milh(?:ão|ões)
  ar: '[وف]?تضاعفت?|بالمئة|بالمائة|مليون|مليار'
