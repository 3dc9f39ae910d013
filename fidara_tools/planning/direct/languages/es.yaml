# Spanish for the direct planner. `de.yaml` explains the entries.

plural_endings: s | es
adjective_endings: a(/s)>o | o(/s)>a
name_glue: "de | del | la | las | los | & | + | -"
doubtful: >-
  billón | billones | mañana | primavera | verano | otoño | invierno | navidad | lunes | martes | miércoles | jueves |
  viernes | sábado | domingo | principios | mediados | finales | impuesto | impuestos | iva | exportación |
  extranjero | excel | pdf | actual | sale | pie | as | has
filler: >-
  ¿ | ¡ | el | la | los | las | nuestr(o/a/os/as) | por favor | gracias | hola
numerals:
  2: dos
  3: tres
  4: cuatro
  5: cinco
  6: seis
  7: siete
  8: ocho
  9: nueve
  10: diez
  11: once
  12: doce
  15: quince
  20: veinte
  30: treinta

# These go before the noun that they follow.
after_noun:
  total: total | totales
  average: promedio | medi(o/a/os/as)
  cumulative: acumulad(o/a/os/as)
  daily: diari(o/a/os/as)
  weekly: semanal(/es)
  monthly: mensual(/es)
  quarterly: trimestral(/es)
  yearly: anual(/es)
  best selling: más vendid(o/a/os/as)
  worst selling: menos vendid(o/a/os/as)
  most profitable: más rentable(/s)
  least profitable: menos rentable(/s)
  most expensive: más car(o/a/os/as)
  cheapest: más barat(o/a/os/as)
  largest: más grande(/s)
  biggest: más importante(/s)
  smallest: más pequeñ(o/a/os/as)
  highest: más alt(o/a/os/as)
  lowest: más baj(o/a/os/as)
  latest: más reciente(/s)
  oldest: más antigu(o/a/os/as)

words:
  # Frame
  show: >-
    muestra | muéstrame | muéstreme | mostrar | dame | dime | enséñame | ver | quiero (/ver) | necesito |
    desglose (de/del)
  list: (lista/listado) (/de) | listar
  what is: cuál (es/fue/era/ha sido)
  what are: cuáles (son/fueron/eran/han sido)
  who are: quiénes (son/fueron)
  who is: quién (es/fue)
  who: quién | quiénes
  which: qué | cuál | cuáles
  did we have: tenemos | tuvimos | hemos tenido | hicimos | recibimos
  are there: hay | hubo | ha habido
  is: es | fue | está
  are still: siguen
  are: son | fueron | están
  has: tiene | tuvo | generó | hizo
  have: tienen | tuvieron | generaron | hicieron
  my: mi | mis
  all: todos | todas
  and: "y | e"
  or: o | u
  not: "no"
  currently: actualmente | ahora mismo | todavía

  # Figures
  how many: cuántos | cuántas
  how much: cuánto | cuánta
  how much did we sell: cuánto (vendimos/hemos vendido/se vendió)
  number of: (número/cantidad) (/total) de
  sum of: suma (de/del)
  the total: total (de/del)
  in total: en total
  average of: (promedio/media) (de/del)
  share of: (cuota/participación) (de/del)
  growth of: crecimiento (de/del)
  growth: crecimiento
  trend of: (evolución/tendencia) (de/del) | cómo (evolucionó/evolucionaron/ha evolucionado/han evolucionado)

  # Groups
  by: por | según | (desglosad/agrupad)(o/a/os/as) por
  broken down by: (desglosa/desglósalo/desglosar) por
  instead by: mejor por
  for each: (para/por/en/de) cada
  day: día
  week: semana
  month: mes
  quarter: trimestre
  year: año
  days: días
  weeks: semanas
  months: meses
  quarters: trimestres
  years: años
  by day: por días
  by week: por semanas
  by month: por meses
  by quarter: por trimestres
  by year: por años
  fiscal year: ejercicio | año fiscal

  # Periods. "El último año" is left out: it is as often the past twelve months.
  today: hoy
  yesterday: ayer
  this week: esta semana | semana (actual/en curso)
  this month: este mes | mes (actual/en curso)
  this quarter: este trimestre | trimestre (actual/en curso)
  this year: este año | año (actual/en curso)
  last week: semana pasada | pasada semana
  last month: mes pasado | (pasado/último) mes
  last quarter: trimestre pasado | (pasado/último) trimestre
  last year: año pasado | pasado año
  the previous week: semana anterior
  the previous month: mes anterior
  the previous quarter: trimestre anterior
  the previous year: año anterior
  same period: mismo periodo (/de/del)
  last {n} days: últimos {n} días | {n} últimos días
  last {n} weeks: últimas {n} semanas | {n} últimas semanas
  last {n} months: últimos {n} meses | {n} últimos meses
  last {n} quarters: últimos {n} trimestres | {n} últimos trimestres
  last {n} years: últimos {n} años | {n} últimos años
  year to date: (/en) lo que va (de/del) año
  q1: t1 | q1 | (primer/1er) trimestre
  q2: t2 | q2 | segundo trimestre
  q3: t3 | q3 | (tercer/3er) trimestre
  q4: t4 | q4 | cuarto trimestre
  h1: primer semestre
  h2: segundo semestre
  "{n} {month}": "{n} de {month}"
  "{month}": mes de {month}
  from {month} to: (de/desde) {month} (a/hasta)
  from {n} to: (de/desde) {n} (a/hasta)
  in: en | durante
  since: desde
  until: hasta
  before: antes (de/del)
  after: después (de/del)
  between: entre

  # Ranks and order
  top: top | mejor | mejores | principales
  worst: peor | peores
  top {n}: "{n} (mejores/principales) | top {n} de | top {n} mejores"
  bottom {n}: "{n} peores"
  "{n} largest": "{n} mayores"
  bought the most: (compró/compraron/ha comprado) más
  sold the most: (vendió/vendieron/ha vendido) más
  last {n}: (últimos/últimas) {n} | {n} (últimos/últimas)
  the most: más
  the fewest: menos
  the highest: mayor | mayores
  the lowest: menor | menores
  sorted by: ordenad(o/a/os/as) por | (ordena/ordenar) por
  ascending: (/en orden) ascendente | de menor a mayor
  descending: (/en orden) descendente | de mayor a menor

  # Conditions
  for: para
  to: a | al
  of: de | del
  with: con
  without: sin
  excluding: excepto | salvo | excluyendo
  more than: (/de) más de | (superior/superiores/mayor/mayores) a | (mayor/mayores) (de/que) | por encima de
  less than: (/de) menos de | (inferior/inferiores/menor/menores) a | (menor/menores) (de/que) | por debajo de
  at least: al menos | como mínimo
  at most: como máximo
  euros: euro(/s)
  dollars: dólar(/es)
  k: k | mil
  million: millón | millones
  billion: mil millones
  vs: vs | vs. | contra | frente (a/al) | (comparad(o/a/os/as)/compara/comparar/en comparación) con | respecto (a/al)

  # Follow-ups
  only: solo | solamente | únicamente
  only first {n}: solo (los/las) {n} (primeros/primeras) | solo (los/las) (primeros/primeras) {n}
  instead of: en (vez/lugar) (de/del)
  also: también
  now: ahora
  same: lo mismo
  as a percentage: en porcentaje
  as a table: (en/como) (/una) tabla
  as a chart: (en/como) (/un) gráfico
  as a pie chart: (en/como) (/un) gráfico (circular/de tarta/de pastel)
  as a bar chart: (en/como) (/un) gráfico de barras
  as a line chart: (en/como) (/un) gráfico de líneas
