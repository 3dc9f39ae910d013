# Every English word that the direct planner knows, by the part that it plays.
# A part is a list of phrases, or a map from a meaning to its phrases. Phrases are separated by `|`.

# Frame
polite: please | can you | could you | can you please | could you please
opener:
  list: list | list out | list me | list of | a list of | give me a list of | show me a list of
  what: what is | what are | what's | whats
  show: >-
    show | show me | show us | give | give me | get | get me | find | find out | return | display | tell me |
    provide | report | calculate | compute | i want | i need | i want to see | i want to know | i would like |
    i'd like | i would like to see | i'd like to see | let me see | can i see | breakdown of | what was |
    what were | who is | who are | who was | who were | which is | which are | which were |
    how much | how much is | how much was
  which: which | what | which of
command: >-
  add | create | delete | remove | drop | update | edit | change | set | cancel | archive | approve | reject |
  send | email | call | export | import | print | download | upload | pay | refund | ship | close | mark | merge |
  insert | hold | block | void | post | draft | review | return to | complete | transfer | help
determiner: the | a | an | all | all the | all of the | our | all our | all of our | their | its | the corresponding
each: each | every | each of the | each of our
pause: ", | . | ? | ; | :"
ending: ". | ? | ! | please | , please"
and: and | , and | as well as | , as well as | along with | , along with | and also | , and also | but | , but
or: or | , or
either: either
not: not | never | not yet
filler: >-
  are there | is there | were there | was there | there are | there were | do we have | did we have | have we got |
  we have | we had | exist | in total | in all | altogether | overall | of all time | all time | on record |
  in the database | in the system | are listed | are recorded | did we make | did we get | did we receive |
  were made | were placed
each_filler: >-
  in each | for each | of each | in each one | for each one | correspond to each | corresponding to each | does each have | does each one have | it has |
  they have | does it have | do they have

# Figures
count: >-
  how many | number of | count of | count | count the number of | total number of | total count of | no . of | # of
count_after: count | counts
distinct: distinct | different | unique
aggregate:
  sum: total | sum of | sum | total of | combined | summed
  avg: average | avg | mean | average of
  min: minimum | min | lowest | smallest | earliest | minimum of | minimum value of | minimum values of
  max: maximum | max | highest | largest | biggest | greatest | latest | maximum of | maximum value of | maximum values of
  median: median | median of
# These pick by time, so of a number they are not its highest or lowest.
by_time: earliest | latest
share: share of | percentage share of | percent of total | percentage of total
share_after: share
growth: growth in | growth of
growth_after: growth | growth rate
running: cumulative | running total of

# Groups
group:
  per: per
  by: by | grouped by | broken down by | split by
  each: for each | in each | for every | in every | of each | of every | from each | by each | using each | on each | at each
does_each: does each | did each | does every
does: does | did | do
have: have | use | own
grain:
  day: day | date
  week: week
  month: month
  quarter: quarter
  year: year
  fiscal_quarter: fiscal quarter
  fiscal_year: fiscal year | financial year
grainly:
  day: daily | each day | every day
  week: weekly | each week | every week | week over week | week on week | week by week
  month: monthly | each month | every month | month over month | month on month | month by month | over time
  quarter: quarterly | each quarter | every quarter | quarter over quarter | quarter on quarter
  year: yearly | annually | each year | every year | year by year

# Ranks and order
top:
  desc: top | best
  asc: bottom
rank_by: by | in terms of | based on | ranked by
most:
  desc: most | highest | largest | greatest | biggest | maximum | max | top
  asc: least | fewest | lowest | smallest | minimum | min
amount_of: amount of | value of
commonest:
  desc: most common | most frequent
  asc: least common | least frequent
# A superlative's meaning is its direction, then the columns that it can be about. `@date` is the table's own date.
superlative:
  desc age: oldest | eldest
  asc age: youngest
  desc price: most expensive | priciest
  asc price: cheapest | least expensive
  desc weight: heaviest
  asc weight: lightest
  desc height: tallest
  desc length duration millisecond second minute: longest
  asc length duration millisecond second minute: shortest
  desc population: most populous | most populated
  desc total amount: largest | biggest
  asc total amount: smallest
  desc @date: latest | newest | most recent
  asc @date: earliest
comparative_of:
  gt age: older than
  lt age: younger than
  eq age: aged
  gt price: more expensive than
  lt price: cheaper than
  gt weight: heavier than
  lt weight: lighter than
  gt height: taller than
lasting:
  gt: longer than
  lt: shorter than
# In milliseconds. A column that ends in one of these words holds that unit.
duration:
  1: millisecond | milliseconds | ms
  1000: second | seconds
  60000: minute | minutes
  3600000: hour | hours
sort: >-
  ordered by | sorted by | order by | sort by | order them by | sort them by | order the results by |
  sort the results by | in order of | in the order of | ordered in order of
sorted: ordered | sorted | order them | sort them
direction:
  asc: >-
    ascending | asc | ascending order | increasing | increasing order |
    lowest first | smallest first | from lowest to highest | from low to high |
    from smallest to largest
  desc: >-
    descending | desc | descending order | decreasing | decreasing order |
    highest first | largest first | from highest to lowest | from high to low |
    from largest to smallest
  asc name: alphabetical order | alphabetically | ascending alphabetical order
  desc name: reverse alphabetical order | reversed alphabetical order | descending alphabetical order
order_of: of | by
in: in

# Conditions
of: of | for | among | across | from
relative: that | which | who
copula: is | are | was | were
negative_copula: isn't | aren't | wasn't | weren't
with: with | having | whose | where | for which | in which
has: >-
  have | has | had | do have | contain | contains | include | includes | containing | placed | made | have placed |
  has placed | own | owns | use | uses | using | are using | is using
linked: >-
  used by | used in | used for | owned by | associated with | linked to | ever used by | have been used in |
  have been used by
has_not: >-
  without | do not have | does not have | did not have | don't have | doesn't have | didn't have | have not had |
  has not had | never had | have never had | not having | have not placed | has not placed | have never placed |
  never placed | did not place | haven't placed | do not contain | does not contain |
  do not own | does not own | do not use | does not use
none: "no | zero"
any: a | an | any | some | at least one | one or more | at least a single
belongs: of | for | from | in | by | at | on | belonging to | belong to | belongs to | placed by | made by
except: excluding | except | except for | outside | outside of | apart from
compare:
  gt: "> | above | over | more than | greater than | higher than | larger than | bigger than | exceeding | exceeds"
  lt: "< | below | under | less than | fewer than | lower than | smaller than"
  gte: ">= | at least | no less than | no fewer than | greater than or equal to"
  lte: "<= | at most | no more than | less than or equal to | up to"
  eq: "= | exactly | equal to | equals"
comparative:
  gt: greater | higher | larger | bigger | more
  lt: lower | smaller | less | fewer
than: than
or_beyond:
  gte: or more | or above | or higher | or greater | and above | and over
  lte: or less | or fewer | or below | or lower | and below | and under
unequal: "!= | <> | other than | different from"
equal_to: "of | = | equal to | equals"
between: between
range_and: and
the_average: average | the average
empty: empty | blank | missing | null | not set
missing: missing | a missing | an empty | a blank
text_test:
  contains: contains | contain | containing | includes | that contains | has the substring | having the substring
  starts_with: starts with | start with | starting with | begins with | beginning with | that starts with
  ends_with: ends with | end with | ending with | ending in | ends in | that ends with
within: in its | in their | in the
text_noun: the word | the substring | the letter | the text | the string | substring
called: named | called | titled
place:
  in: in | located in | based in | living in | live in | lives in
  from: from
  for: for | of
  by: by
the: the

# Numbers
magnitude:
  1000: k | thousand
  1000000: million
  1000000000: billion

# Periods. Their own words, and the numerals, are in fidara_tools/periods/words.yaml.
when:
  in_period: in | during | for | on | from | within | of
  gte: since | on or after | starting
  gt: after
  lt: before | prior to
  lte: until | through | up to | on or before
happened: placed | made | recorded | dated | occurred | happened | took place
over: over
range_from: from | between
range_to: to | through | until | and | -

# How catalogues name things. These are compared with the words of names, in the singular.
abbreviation:
  number: "no | num | nbr"
  quantity: qty
  amount: amt
  description: descr
  firstname: fname
  lastname: lname | surname
  country: nation
  gender: sex
  organization: organisation
  color: colour
uncounted: staff | stock | inventory | equipment | data | people | personnel
# Records that a business likes to rank, and those that it does not.
party_record: customer | client
ranked_record: customer | client | product | supplier | vendor
plain_record: address | invoice | order
# Columns that sort rows into a few kinds.
kind: country | region | status | type | category | segment | channel | department | method | rating | continent
table_affix: ref | tbl | dim | fact | list | data
unit_suffix: million | thousand | usd | eur | gbp | day | km | kg
key_suffix: id | key | fk
date_suffix: at | on | date | time | datetime | timestamp
# A date column's word, then its verb where that is more than an added -ed.
participle: >-
  due due | paid paid | payment paid | sold sold | sale sold | sent sent | birth born | born born | built built |
  shipping shipped | delivery delivered | creation created | cancellation cancelled | registration registered
flag_prefix: is | has
flag_negation: in | un | non
record_name: name
full_name: full name
record_id: id
record_number: number | code | reference
year_column: year
# Columns that are added up when they are asked for with no aggregate.
amount: total | amount | quantity | subtotal | revenue | sale
# Other columns whose "average per customer" may be the mean of the customers' totals.
per_record_total: cost | profit | spend | fee | freight | tax | value | hour
# Money words never stand for a longer name: "cost" is not "shipping cost".
money: >-
  total | amount | revenue | sale | cost | profit | margin | income | value | spend | balance | fee | pay | tax |
  discount | rate | salary | earning | turnover | money
# Records that are sums of money themselves, so that "payments by month" could be their number or their amount.
money_record: >-
  sale | payment | expense | refund | donation | purchase | deposit | withdrawal | charge | payout | commission |
  revenue | cost | fee | salary | budget | earning | credit | discount
# Records that last, and records that happen. Only the second kind belongs to a period by its own date.
lasting_record: >-
  customer | client | account | contact | partner | party | company | organization | supplier | vendor | buyer |
  seller | user | member | subscriber | employee | staff | person | student | teacher | patient | doctor | driver |
  tenant | product | store | shop | branch | warehouse | subscription | contract | membership | project
event_record: >-
  order | invoice | bill | quote | quotation | receipt | transaction | transfer | shipment | delivery | return |
  booking | reservation | rental | ticket | issue | visit | appointment | call | message | post | comment | review |
  request | claim | trip | entry | move | note | event | session
beginning: >-
  created | create | creation | added | since | joined | join | hired | hire | signup | registered | registration |
  opened | start | started | founded | launched | launch
rate_or_amount: discount | margin | markup | commission | tax | vat | interest | share
minor_unit: cent | pence | minor
# Statuses that people also say of anything not yet finished, and those that they never mean by them.
unfinished: open | unpaid | outstanding | unresolved | unfinished
not_under_way: >-
  draft | closed | paid | settled | done | complete | completed | finished | resolved | shipped | delivered | fulfilled |
  cancelled | canceled | void | voided | rejected | refunded | returned | reversed | expired | archived | deleted |
  won | lost | merged | written off | abandoned
# Last words that say too little to stand for their column.
vague: name | id | number | count | date | time | year | month | day | at | on | by | to | from | of | in
# What follows these in a name is not what the column holds: an "amount in currency" is no currency.
preposition: in | per
# Columns in which the best has the lowest number, so that "top" and "highest" could mean either end.
standing: rank | ranking | position | place | priority
place_column:
  continent: continent
  country: country | nation
  city: city | town
  area: region | territory
  other: state | province | district | county | location
not_a_name: >-
  excel | pdf | csv | word | json | sql | english | dollars | euros | pounds | usd | eur | gbp | monday | tuesday |
  wednesday | thursday | friday | saturday | sunday | spring | summer | autumn | fall | winter | h1 | h2
compass: north | south | east | west | central | northeast | northwest | southeast | southwest | midwest
continent: africa | antarctica | asia | europe | north america | oceania | south america
country: usa | us | uk | uae | czech republic | turkey | england | scotland | wales
