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
  # Other languages have these after the unit, between the number and the unit, or after both.
  shift_after: {}
  recent_inside: {}
  recent_after: {}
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
  recent:
    last: letzte | letzten | vergangene | vergangenen
    next: nächste | nächsten | kommenden
  unit:
    day: tage | tagen
    week: woche | wochen
    month: monat | monats | monate | monaten
    quarter: quartal | quartals | quartale | quartalen
    year: jahr | jahres | jahre | jahren
  several: tage | tagen | wochen | monate | monaten | quartale | quartalen | jahre | jahren
  to_date:
    year: seit jahresbeginn | seit jahresanfang
  quarter:
    1: erstes quartal | ersten quartal | 1 . quartal
    2: zweites quartal | zweiten quartal | 2 . quartal
    3: drittes quartal | dritten quartal | 3 . quartal
    4: viertes quartal | vierten quartal | 4 . quartal
  half:
    1: erstes halbjahr | ersten halbjahr | 1 . halbjahr
    2: zweites halbjahr | zweiten halbjahr | 2 . halbjahr
  numeral: {2: zwei, 3: drei, 4: vier, 5: fünf, 6: sechs, 7: sieben, 8: acht, 9: neun, 10: zehn, 12: zwölf, 20: zwanzig, 30: dreißig}
fr:
  day:
    0: aujourd ' hui
    -1: hier
  shift:
    0: ce | cette
    -1: dernier | dernière
    1: prochain | prochaine
  shift_after:
    0: en cours | courant | courante
    -1: dernier | dernière | passé | passée
    1: prochain | prochaine
  recent_inside:
    last: derniers | dernières
    next: prochains | prochaines
  unit:
    day: jours
    week: semaine | semaines
    month: mois
    quarter: trimestre | trimestres
    year: année | années | an | ans
  several: jours | semaines | trimestres | années | ans
  to_date:
    year: début de l ' année
  quarter:
    1: premier trimestre | 1er trimestre
    2: deuxième trimestre | second trimestre | 2e trimestre
    3: troisième trimestre | 3e trimestre
    4: quatrième trimestre | 4e trimestre
  half:
    1: premier semestre | 1er semestre
    2: deuxième semestre | second semestre | 2e semestre
  date_glue: de
  numeral: {2: deux, 3: trois, 4: quatre, 5: cinq, 6: six, 7: sept, 8: huit, 10: dix, 12: douze, 20: vingt, 30: trente}
es:
  day:
    0: hoy
    -1: ayer
  shift:
    0: este | esta
    -1: último | última | pasado | pasada
    1: próximo | próxima
  shift_after:
    0: actual | en curso
    -1: pasado | pasada
    1: próximo | próxima | que viene
  recent:
    last: últimos | últimas
    next: próximos | próximas
  recent_inside:
    last: últimos | últimas
  unit:
    day: días
    week: semana | semanas
    month: mes | meses
    quarter: trimestre | trimestres
    year: año | años
  several: días | semanas | meses | trimestres | años
  to_date:
    year: lo que va de año | lo que va del año
  quarter: {1: primer trimestre, 2: segundo trimestre, 3: tercer trimestre, 4: cuarto trimestre}
  half: {1: primer semestre, 2: segundo semestre}
  date_glue: de | del
  numeral: {2: dos, 3: tres, 4: cuatro, 5: cinco, 6: seis, 7: siete, 8: ocho, 9: nueve, 10: diez, 12: doce, 20: veinte, 30: treinta}
pt:
  day:
    0: hoje
    -1: ontem
  shift:
    0: este | esta | neste | nesta | deste | desta | nesse | nessa | desse | dessa
    -1: último | última
    1: próximo | próxima
  shift_after:
    0: atual | corrente
    -1: passado | passada
    1: que vem
  recent:
    last: últimos | últimas
    next: próximos | próximas
  recent_inside:
    last: últimos | últimas
  unit:
    day: dias
    week: semana | semanas
    month: mês | meses
    quarter: trimestre | trimestres
    year: ano | anos
  several: dias | semanas | meses | trimestres | anos
  to_date:
    year: início do ano | acumulado do ano
  quarter:
    1: primeiro trimestre | 1º trimestre
    2: segundo trimestre | 2º trimestre
    3: terceiro trimestre | 3º trimestre
    4: quarto trimestre | 4º trimestre
  half:
    1: primeiro semestre | 1º semestre
    2: segundo semestre | 2º semestre
  date_glue: de
  numeral: {2: dois | duas, 3: três, 4: quatro, 5: cinco, 6: seis, 7: sete, 8: oito, 9: nove, 10: dez, 12: doze, 20: vinte, 30: trinta}
ar:
  day:
    0: اليوم
    -1: أمس | الأمس | بالأمس | البارحة
  shift:
    0: هذا | هذه | لهذا | لهذه
    -1: آخر | لآخر
  shift_after:
    0: الحالي | الحالية | الجاري | الجارية
    -1: الماضي | الماضية | الأخير | الأخيرة | الفائت | الفائتة
    1: القادم | القادمة | المقبل | المقبلة
  recent:
    last: آخر | لآخر
  recent_after:
    last: الماضية | الأخيرة
    next: القادمة | المقبلة
  unit:
    day: أيام | الأيام | يوم | يوما
    week: أسبوع | الأسبوع | للأسبوع | بالأسبوع | أسابيع | الأسابيع
    month: شهر | شهرا | الشهر | للشهر | بالشهر | أشهر | الأشهر | شهور | الشهور
    quarter: ربع | الربع | للربع | بالربع | أرباع
    year: سنة | السنة | للسنة | بالسنة | عام | العام | للعام | بالعام | سنوات | السنوات | أعوام | الأعوام
  several: أيام | الأيام | أسابيع | الأسابيع | أشهر | الأشهر | شهور | الشهور | أرباع | سنوات | السنوات | أعوام | الأعوام
  to_date:
    year: بداية العام | بداية السنة
  year_word: عام | لعام | سنة | لسنة
  quarter:
    1: الربع الأول | للربع الأول
    2: الربع الثاني | للربع الثاني
    3: الربع الثالث | للربع الثالث
    4: الربع الرابع | للربع الرابع
  half: {1: النصف الأول, 2: النصف الثاني}
  date_glue: من
  numeral:
    3: ثلاث | ثلاثة | الثلاث | الثلاثة
    4: أربع | أربعة | الأربع | الأربعة
    5: خمس | خمسة | الخمس | الخمسة
    6: ستة | الستة
    7: سبع | سبعة | السبع | السبعة
    10: عشرة | العشرة
