# The words for periods, by language, as `part: {meaning: phrase | phrase}`. Months are named by Babel.
en:
  day:
    0: today
    -1: yesterday
    1: tomorrow
  shift:
    0: this | current | the current
    -1: last | previous | the previous | prior | the prior
    1: next
  recent:
    last: last | the last | previous | the previous
    past: past | the past | trailing | the trailing
    next: next | the next
  unit:
    day: day | days
    week: week | weeks
    month: month | months
    quarter: quarter | quarters | qtr
    year: year | years | yr
    fiscal_quarter: fiscal quarter | fiscal quarters | financial quarter
    fiscal_year: fiscal year | fiscal years | financial year | fy
    calendar_week: calendar week
    calendar_month: calendar month
    calendar_quarter: calendar quarter
    calendar_year: calendar year
  several: days | weeks | months | quarters | years
  to_date:
    week: week to date | wtd
    month: month to date | mtd
    quarter: quarter to date | qtd
    year: year to date | ytd
  so_far: so far | to date
  year_word: year | the year | calendar year
  fiscal: fy | fiscal | fiscal year | financial year
  quarter:
    1: q1 | first quarter | the first quarter | the 1st quarter
    2: q2 | second quarter | the second quarter | the 2nd quarter
    3: q3 | third quarter | the third quarter | the 3rd quarter
    4: q4 | fourth quarter | the fourth quarter | the 4th quarter
  half:
    1: h1 | first half | the first half
    2: h2 | second half | the second half
  date_glue: "of | , | in"
  numeral:
    1: one | a single
    2: two
    3: three
    4: four
    5: five
    6: six
    7: seven
    8: eight
    9: nine
    10: ten
    11: eleven
    12: twelve
    15: fifteen
    20: twenty
    30: thirty
    50: fifty
    60: sixty
    90: ninety
de:
  day:
    0: heute
    -1: gestern
  shift:
    0: diese | diesem | diesen | dieser | dieses | aktuelle | aktuellem | aktuellen | aktueller | aktuelles |
      laufende | laufendem | laufenden | laufender | laufendes
    -1: letzte | letztem | letzten | letzter | letztes | vorige | vorigem | vorigen | voriger | voriges |
      vergangene | vergangenem | vergangenen | vergangener | vergangenes
    1: nächste | nächstem | nächsten | nächster | nächstes
  unit:
    week: woche
    month: monat | monats
    quarter: quartal | quartals
    year: jahr | jahres
