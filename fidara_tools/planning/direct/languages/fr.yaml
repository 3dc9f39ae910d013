# French for the direct planner. `de.yaml` explains the entries.

plural_endings: s | x | aux>al
adjective_endings: e | es | s>e | ve>f | ves>f | le(/s)>
name_glue: "de | du | des | d' | la | le | l' | sur | & | + | -"
doubtful: >-
  dès | où | billion | billions | demain | printemps | été | automne | hiver | noël | pâques | lundi | mardi | mercredi |
  jeudi | vendredi | samedi | dimanche | week-end | début | fin | taxe | taxes | tva | ht | ttc | export | étranger |
  excel | pdf | pourquoi | but | car | on | as | an
filler: >-
  le | la | les | l' | notre | nos | s'il (te/vous) plaît | svp | stp | merci | bonjour | est-ce (que/qu') | réalisé(/e/s/es)
numerals:
  2: deux
  3: trois
  4: quatre
  5: cinq
  6: six
  7: sept
  8: huit
  10: dix
  12: douze
  15: quinze
  20: vingt
  30: trente

# These go before the noun that they follow.
after_noun:
  total: total | totale(/s) | totaux | global(/e)
  average: moyen(/s/ne/nes)
  cumulative: cumulé(/e/s/es)
  daily: (quotidien/quotidienne)(/s) | journalier(/s)
  weekly: hebdomadaire(/s)
  monthly: (mensuel/mensuelle)(/s)
  quarterly: (trimestriel/trimestrielle)(/s)
  yearly: (annuel/annuelle)(/s)
  best selling: (le/la/les) (plus/mieux) vendu(/e/s/es)
  worst selling: (le/la/les) moins vendu(/e/s/es)
  most profitable: (le/la/les) plus rentable(/s)
  best performing: (le/la/les) plus performant(/e/s/es)
  worst performing: (le/la/les) moins performant(/e/s/es)
  top grossing: qui (rapporte/rapportent) le plus
  biggest: (le/la/les) plus important(/e/s/es)
  least profitable: (le/la/les) moins rentable(/s)
  most expensive: (le/la/les) plus (cher/chère)(/s)
  cheapest: (le/la/les) moins (cher/chère)(/s)
  highest: (le/la/les) plus (élevé/haut)(/e/s/es)
  lowest: (le/la/les) plus (bas/basse/basses/faible/faibles)
  latest: (le/la/les) plus récent(/e/s/es)
  oldest: (le/la/les) plus (ancien/ancienne)(/s)

words:
  # Frame
  show: >-
    (montre/montrez/donne/donnez/affiche/affichez)(/-moi/ moi) | afficher | voir | je (veux/voudrais) (/voir) |
    répartition (du/des/de/de la)
  list: liste (/des/de) | lister | listez
  what is: quel(/le) (est/était/a été)
  what are: quel(/le)s (sont/étaient/ont été)
  who are: qui sont
  who is: qui est
  who: qui
  which: quel(/s/le/les)
  did we have: avons-nous (/eu/fait) | a-t-on (/eu/fait) | avions-nous
  are there: y a-t-il (/eu) | il y a eu
  is: est | était | a été
  are still: restent
  are: sont | étaient | ont été
  has: a (/fait/eu/généré) | (qui a/ayant)
  have: ont (/fait/eu/généré)
  my: mon | ma | mes
  all: tous | toutes
  and: et
  or: ou
  not: non | pas
  currently: actuellement | en ce moment | encore

  # Figures
  how many: combien (de/d')
  how much: combien
  how much did we sell: combien (a-t-on/avons-nous) vendu
  number of: nombre (/total) (de/d'/des)
  sum of: (somme/total) (des/du/de/de la)
  in total: au total | en tout
  average of: moyenne (des/du/de/de la)
  share of: part (du/des/de/de la)
  growth of: croissance (du/des/de/de la)
  growth: croissance
  trend of: évolution (du/des/de/de la) | comment (a/ont) évolué

  # Groups
  by: par | selon | (ventilé/réparti/groupé)(/e/s/es) par
  broken down by: (détaille/détailler/ventile/ventiler) par
  for each: (pour/dans/de) chaque
  day: jour
  week: semaine
  month: mois
  quarter: trimestre
  year: année
  by year: par an
  fiscal year: exercice

  # Periods
  today: aujourd'hui
  yesterday: hier
  this week: cette semaine | semaine en cours
  this month: ce (mois/mois-ci) | mois en cours
  this quarter: ce (trimestre/trimestre-ci) | trimestre en cours
  this year: cette année | année en cours
  last week: semaine (dernière/passée)
  last month: mois (dernier/passé) | dernier mois
  last quarter: trimestre (dernier/passé) | dernier trimestre
  last year: année (dernière/passée) | an (dernier/passé)
  the previous week: semaine (précédente/d'avant)
  the previous month: mois (précédent/d'avant)
  the previous quarter: trimestre (précédent/d'avant)
  the previous year: année (précédente/d'avant)
  same period: même période
  last {n} days: (/ces) {n} derniers jours
  last {n} weeks: (/ces) {n} dernières semaines
  last {n} months: (/ces) {n} derniers mois
  last {n} quarters: (/ces) {n} derniers trimestres
  last {n} years: (/ces) {n} dernières années
  year to date: depuis le début de l'année
  q1: t1 | q1 | (premier/1er) trimestre
  q2: t2 | q2 | (deuxième/second/2e/2ème) trimestre
  q3: t3 | q3 | (troisième/3e/3ème) trimestre
  q4: t4 | q4 | (quatrième/4e/4ème) trimestre
  h1: (premier/1er) semestre
  h2: (deuxième/second/2e/2ème) semestre
  1 {month}: 1er {month}
  in {month}: (au/du) mois (de/d') {month} | mois (de/d') {month}
  from {month} to: (de/d') {month} à
  from {n} to: de {n} à
  from {n} {month} to: du {n} {month} au
  in: en | dans | au | aux | pendant | durant | au cours (de/du/des) | sur
  as of {n}: au {n}
  as of 1 {month}: au 1er {month}
  since: depuis
  until: jusqu'(à/au/en)
  before: avant
  after: après
  between: entre

  # Ranks and order
  top: top | meilleur(/e/s/es) | principaux | principales
  worst: pire(/s) | moins (bon/bonne)(/s)
  top {n}: "{n} (meilleurs/meilleures/principaux/principales) | top {n} (des/de) (/meilleurs/meilleures)"
  bottom {n}: "{n} (pires/moins bons/moins bonnes) | flop {n} (/des)"
  largest: plus (gros/grosse/grosses/grand/grande/grands/grandes)
  smallest: plus petit(/e/s/es)
  bought the most: a le plus (acheté/commandé)
  sold the most: a le plus vendu
  last {n}: "{n} (derniers/dernières)"
  the most: le plus (de/d')
  the fewest: le moins (de/d')
  sorted by: (trié/classé)(/e/s/es) par | trier par
  ascending: (/par ordre/ordre) croissant
  descending: (/par ordre/ordre) décroissant

  # Conditions
  for: pour | chez
  to: à
  of: de | d' | du | des
  with: avec
  without: sans
  excluding: sauf | hors
  more than: (/de) plus (de/d') | supérieur(/e/s/es) à | au-dessus de
  less than: (/de) moins (de/d') | inférieur(/e/s/es) à | en dessous de
  at least: au moins
  at most: au plus
  euros: euro(/s)
  dollars: dollar(/s)
  k: k | mille
  million: million(/s)
  billion: milliard(/s)
  vs: vs | vs. | contre | par rapport (à/au/aux) | (comparé/comparée/comparer/compare) (à/au/aux/avec)

  # Follow-ups
  only: seulement | uniquement | juste
  only first {n}: (seulement/uniquement/juste) les {n} (premiers/premières)
  instead: plutôt | à la place
  instead of: au lieu (de/du/des/d')
  also: aussi
  now: maintenant
  same: (/la) même chose | pareil
  as a percentage: en pourcentage
  as a table: (en/sous forme de) tableau
  as a chart: (en/sous forme de) graphique
  as a pie chart: (en/sous forme de) (camembert/graphique circulaire/diagramme circulaire)
  as a bar chart: en (barres/histogramme/graphique à barres)
  as a line chart: (en/sous forme de) courbe
