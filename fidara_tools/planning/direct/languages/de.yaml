# German for the direct planner. An entry is `English: phrase | phrase`, and the longest phrase wins.
# Brackets hold choices, {n} is a whole number and {month} a month. Case and accents play no part.
# Nouns are not here: they are the catalogue's labels and synonyms.

capitalises_nouns: true
# What a label may end in. `en>er` is -en where the label has -er.
plural_endings: e | en | n | s | er | se
adjective_endings: e | e(n/r/s/m) | e>er | e(n/m/s)>er | e(n/r/m)>e | e(n/r/m)>es
# These may stand inside a name.
name_glue: "von | van | der | de | & | + | -"
# Words that pass the question on, because they would be taken for a name or for English. Accents count here.
doubtful: >-
  billion | billionen | morgen | ab | frühling | frühjahr | sommer | herbst | winter | ostern | weihnachten |
  montag | dienstag | mittwoch | donnerstag | freitag | samstag | sonntag | wochenende | anfang | mitte | ende |
  steuer | steuern | mehrwertsteuer | mwst | ust | netto | brutto | inland | ausland | export |
  vorjahresmonat | vorjahresquartal | excel | pdf | warum | wieso | weshalb
# Words that add nothing.
filler: >-
  bitte | mal | denn | eigentlich | der | die | das | den | dem | des | unser(/e/en/em/er/es) | gemacht | erzielt |
  danke | hallo
# Those of them that mean "of" between two labels.
genitive: der | des | unserer | unseres
# The first part of a compound, before a figure's label.
prefixes:
  total: gesamt
  average: durchschnitts
  daily: tages
  weekly: wochen
  monthly: monats
  quarterly: quartals
  yearly: jahres
numerals:
  2: zwei
  3: drei
  4: vier
  5: fünf
  6: sechs
  7: sieben
  8: acht
  9: neun
  10: zehn
  12: zwölf
  15: fünfzehn
  20: zwanzig
  30: dreißig

words:
  # Frame
  show: zeig(/e) (/mir/uns) | zeigen sie (/mir/uns) | gib mir | nenn(/e) (/mir) | ich (brauche/möchte) | übersicht | wie (hat/haben) sich
  list: liste (/mir/der/aller/von) | auflistung (/der/aller)
  what is: was (ist/war) | wie (hoch/groß) (ist/war) | wie (ist/war)
  what are: was (sind/waren) | wie (hoch/groß) (sind/waren) | wie (sind/waren)
  who are: wer (sind/waren)
  who is: wer (ist/war)
  who: wer
  what: was
  which: welche(/r/s/n/m)
  how much: wie viel | wieviel
  did we have: (haben/hatten) wir
  are there: (gibt/gab) es
  is: ist | war
  are: sind | waren | wurden | wurde
  has: hat | hatte
  have: haben | hatten
  my: mein(/e/en/em/er/es)
  all: alle(/r/n)
  and: und | sowie
  or: oder
  not: nicht
  currently: aktuell | derzeit | momentan | zurzeit | noch

  # Figures
  how many: wie viele | wieviele
  number of: anzahl (/der/an/von/aller) | zahl der | gesamtzahl (/der/an)
  total: gesamt(e/er/en/es) | summe (/der/des/aller/von)
  in total: insgesamt | gesamt | in summe
  average: durchschnittlich(e/er/en/es/em) | durchschnitt (/der/des) | mittlere(/r/n/s)
  share of: anteil (am/an/der/des)
  growth of: wachstum (der/des/beim)
  growth: wachstum
  trend of: (entwicklung/verlauf) (der/des)
  cumulative: kumuliert(/e/er/en/es)

  # Groups
  by: nach | (aufgeteilt/gruppiert/aufgeschlüsselt) nach
  per: pro | je
  for each: (für/in) jede(/n/s/r/m)
  day: tag
  week: woche | kalenderwoche
  month: monat
  quarter: quartal
  year: jahr
  days: tage | tagen
  weeks: wochen
  months: monate | monaten
  quarters: quartale | quartalen
  years: jahre | jahren
  by day: nach tagen
  by week: nach wochen
  by month: nach monaten
  by quarter: nach quartalen
  by year: nach jahren
  fiscal year: geschäftsjahr
  daily: täglich(/e/er/en/es)
  weekly: wöchentlich(/e/er/en/es)
  monthly: monatlich(/e/er/en/es) | monatsweise
  quarterly: vierteljährlich(/e/er/en/es) | quartalsweise
  yearly: jährlich(/e/er/en/es)
  over time: im zeitverlauf | entwickelt

  # Periods
  today: heute
  yesterday: gestern
  this: (diese/aktuelle/laufende)(/r/s/n/m)
  last: (letzte/vorige/vergangene)(/r/s/n/m)
  this year: heuer
  the previous week: vorwoche
  the previous month: vormonat(/s)
  the previous quarter: vorquartal(/s)
  the previous year: vorjahr(/es)
  the week before: woche (davor/zuvor)
  the month before: (/im) monat (davor/zuvor)
  the quarter before: (/im) quartal (davor/zuvor)
  the year before: (/im) jahr (davor/zuvor)
  same period last year: vorjahreszeitraum
  last {n} days: (letzte/letzten/vergangenen) {n} (tage/tagen)
  last {n} weeks: (letzte/letzten/vergangenen) {n} wochen
  last {n} months: (letzte/letzten/vergangenen) {n} (monate/monaten)
  last {n} quarters: (letzte/letzten/vergangenen) {n} (quartale/quartalen)
  last {n} years: (letzte/letzten/vergangenen) {n} (jahre/jahren)
  last month: letzten monats
  last quarter: letzten quartals
  last year: letzten jahres
  year to date: seit (jahresbeginn/jahresanfang) | ytd
  so far: bisher | bislang
  q1: q1 | (erste/ersten/erstes/1.) quartal
  q2: q2 | (zweite/zweiten/zweites/2.) quartal
  q3: q3 | (dritte/dritten/drittes/3.) quartal
  q4: q4 | (vierte/vierten/viertes/4.) quartal
  h1: (erste/ersten/erstes/1.) halbjahr
  h2: (zweite/zweiten/zweites/2.) halbjahr
  "{n} {month}": "{n}. {month}"
  in {month}: im monat {month}
  january: jänner
  from {month} to: von {month} bis
  from {n} to: von {n} bis
  in: in | im
  "on": am
  since: seit
  until: bis
  before: vor
  after: nach dem
  between: zwischen

  # Ranks and order
  top: top | beste(/r/n/s)
  worst: (schlechteste/schwächste)(/r/n/s)
  top {n}: "{n} (besten/top) | top-{n} | top {n} der"
  bottom {n}: "{n} (schlechtesten/schwächsten) | flop {n}"
  top grossing: umsatzstärkste(/r/n/s)
  best selling: meistverkaufte(/r/n/s)
  most profitable: (profitabelste/rentabelste)(/r/n/s)
  largest: größte(/r/n/s)
  smallest: kleinste(/r/n/s)
  the most: (die/den/am/dem/der) meiste(/n)
  the fewest: (die/den/am) wenigsten
  highest: höchste(/r/n/s) | am höchsten
  lowest: (niedrigste/geringste)(/r/n/s) | am niedrigsten
  the highest: (die/den/der/dem/das) höchste(/n)
  the lowest: (die/den/der/dem/das) (niedrigste/geringste)(/n)
  bought the most: am meisten (gekauft/bestellt)
  sold the most: am meisten verkauft
  most expensive: teuerste(/r/n/s)
  cheapest: (günstigste/billigste)(/r/n/s)
  latest: neueste(/r/n/s)
  oldest: älteste(/r/n/s)
  sorted by: sortiert nach | sortiere nach
  ascending: aufsteigend (/sortiert/sortieren)
  descending: absteigend (/sortiert/sortieren)

  # Conditions
  for: für | bei
  of: von | vom
  from: aus
  with: mit
  without: ohne
  excluding: außer | ausgenommen
  "no": kein(/e/en)
  over: über
  under: unter
  more than: mehr als | größer als
  less than: weniger als | kleiner als
  at least: mindestens
  at most: höchstens
  euros: euro | eur
  dollars: dollar | usd
  k: k | tausend | tsd | tsd.
  million: million | millionen | mio | mio.
  billion: milliarde | milliarden | mrd | mrd.
  vs: vs | vs. | gegen | gegenüber | (im vergleich/verglichen/vergleich/vergleiche) (zu/zum/zur/mit)

  # Follow-ups
  only: nur | lediglich
  instead: stattdessen | lieber
  instead of: statt | anstatt
  also: auch | zusätzlich
  now: jetzt | nun
  what about: was ist mit | wie sieht es (mit/im/in/für)
  same: dasselbe | das gleiche
  of those: davon
  as a percentage: in prozent | prozentual
  as a table: als tabelle
  as a chart: als (diagramm/grafik)
  as a pie chart: als (kreisdiagramm/tortendiagramm/kuchendiagramm)
  as a bar chart: als (balkendiagramm/säulendiagramm)
  as a line chart: als liniendiagramm
