# Every English word that the direct planner knows, by the part that it plays.
# A part is a list of phrases, or a map from a meaning to its phrases. Phrases are separated by `|`.

# Frame
polite: >-
  please | pls | can you | could you | would you | can u | hey | hi | hello | ok | okay | just | quick question |
  quickly | do you know | so | um | morning | good morning | afternoon | good afternoon | hey there | hi there |
  remind me | also | and | now | can you please | could you please
opener:
  list: list | list out | list me | list of | a list of | give me a list of | show me a list of
  what: what is | what are | what's | whats
  show: >-
    show | show me | show us | give | give me | get | get me | find | find out | return | display | tell me |
    provide | report | calculate | compute | i want | i need | i want to see | i want to know | i would like |
    i'd like | i would like to see | i'd like to see | let me see | can i see | breakdown of | what was | what were |
    who is | who are | who was | who were | which is | which are | which were | who's | pull | pull up | bring up |
    look up | lookup | search for | fetch | see | view | check | can i get | can i have | could i get |
    i need to see | i need to know | i'd like to know | let's see | chart | plot | graph | break down |
    a breakdown of | a table of | a chart of | chart of | a graph of | graph of | is there | are there | were there |
    do we have | have we got | did we have | did we get | where are | what about | whats | what're | gimme | need |
    i'm looking for | looking for | send me | where's | can you pull | i'd like a list of | i need a list of |
    what are all
  amount: how much | how much is | how much was | how much are | how much were
  about: >-
    tell me about | tell me more about | tell me everything about | what do we know about | what do you know about |
    details of | details for | details on | details about | info on | info for | info about | information on |
    information about | information for | overview of | an overview of | summary of | a summary of | summary for |
    profile of | everything about | everything on | open | where is | where's | contact details for |
    contact details of | contact info for | contact information for | what's happening with | how big is |
    how big was | what's the status of | what is the status of | whats the status of | status of | status on |
    what's the story with | what's going on with | any update on
  compare: compare | comparison of | a comparison of | how does | how did | how do
  rank: rank | ranking of
  which: which | what | which of | are any of | are any | is any of | do any of | have any of | did any of | did any | has any | have any
command: >-
  add | create | delete | remove | drop | update | edit | change | set | cancel | archive | approve | reject |
  send | email | call | export | import | print | download | upload | pay | refund | ship | close | mark | merge |
  insert | hold | block | void | post | draft | review | return to | complete | transfer | help
determiner: >-
  the | a | an | all | all the | all of the | our | all our | all of our | their | its | the corresponding | any |
  of our | of the | company | the company's | overall | our overall | the overall | our current | the current |
  the whole | the entire
mine: my | all my | all of my | of my | my own | any of my
my_team: my team | my team's | my direct reports | my reports | my whole team | the team | my guys | my people
team: team | team's | direct reports
on_team: "on | in"
reports_to: reports to | report to | reporting to | works for | works under | work for
history: history
about_it: contact details | contact info | details | info | information | profile | overview | summary
each: each | every | each of the | each of our
each_of_mine: each of my
pause: ", | . | ? | ; | : | !"
ending: ". | ? | ! | please | , please | pls | thanks | , thanks | thank you | , thank you | for me please"
after_a_noun: "of | for | and | ,"
thanks: ", | thank | you"
again: again
particular: the | our | all | my
last_words: like | look like | looking like | looking | then | though | anyway | for me | overall | in days
and: and | , and | as well as | , as well as | along with | , along with | and also | , and also | but | , but
or: or | , or
either: either
not: not | never | not yet
filler: >-
  are there | is there | were there | was there | there are | there were | do we have | did we have | have we got |
  we have | we had | exist | in total | in all | altogether | overall | of all time | all time | on record |
  in the database | in the system | are listed | are recorded | did we make | did we get | did we receive |
  were made | were placed | ever | do we have in total | do we sell | do we carry | do we offer | do we stock |
  came in | come in | have come in | breakdown | figures | numbers | list | report | we've got | company wide |
  company-wide | across the company | for the company | for the whole company | all-time | lifetime |
  are in the system | do we work with | do we use | we've had | we've ever had | we have ever had | we ever had |
  list them | list them all | show them | so far in total | for me | to date in total | exactly | roughly |
  did we do | have we had | got | in our system | we have got | on file | at all | to date overall | combined | all together | for the business | for us |
  to our name | on the books | in the app | handled | processed | taken | we own | in the catalog |
  in the catalogue | in our catalog | as one total | with us | from us | we got | we received | we carry | we sell |
  we stock | on any line | that came in | including subcategories | subcategories included | with subcategories
now: >-
  right now | now | currently | at the moment | at present | still | yet | as of today | as of now |
  actually | already
each_filler: >-
  in each | for each | of each | in each one | for each one | correspond to each | corresponding to each | does each have | does each one have | it has |
  they have | does it have | do they have

# Figures
count: >-
  how many | number of | count of | count | count the number of | total number of | total count of | no . of | # of
count_after: count | counts
and_its_worth: >-
  and for how much | and how much | and how much for | and how much were they | and what were they worth |
  and what are they worth | and their value | and their total value | and the total | and total value | and value |
  and total | and sum | and amount
distinct: distinct | different | unique
aggregate:
  sum: total | sum of | sum | total of | combined | summed
  avg: average | avg | mean | average of
  min: minimum | min | lowest | smallest | earliest | minimum of | minimum value of | minimum values of
  max: >-
    maximum | max | highest | largest | biggest | greatest | latest | maximum of | maximum value of |
    maximum values of | biggest single | largest single | highest single
  median: median | median of
# These pick by time, so of a number they are not its highest or lowest.
by_time: earliest | latest
share: share of | percentage share of | percent of total | percentage of total
share_after: share | mix
portion: >-
  what percentage of | what percent of | what % of | what share of | what proportion of | what fraction of |
  how much of | percentage of | percent of | % of
heading: from | to | out of
means: via | through | over | using
as_well: with their | with its | including their | including its | plus | together with
verb_ending: to | for
comes_from: >-
  comes | come | came | is coming | came in | come in | comes in | were placed | are placed | was placed | got |
  get | were | was from | was to | were to | went to | goes to |
  ended up
percent: "% | percent | pct"
growth: growth in | growth of
growth_after: growth | growth rate
trend: trend of | trend in | trend for | the trend in | the trend of
running: cumulative | running total of

# Groups
group:
  per: per
  by: by | grouped by | broken down by | split by | broken out by | split out by | split across
  each: for each | in each | for every | in every | of each | of every | from each | by each | using each | on each | at each
does: does | did | do | has | have | is | are | was | were
# Verbs that add nothing to the thing that is asked for.
have: >-
  have | use | own | had | got | get | make | made | place | placed | receive | received | take | taken | give |
  given | give away | generate | generated | bring in | brought in | do | done | manage | handle | look after |
  cover | hold | carry | book | booked | issue | issued | add | added | gain | gained | sign | signed | sign up |
  signed up | process | processed | land | landed | win | won | close | wrote | write | raise | raised | log |
  logged | put in | send | sent | see | saw | pick up | picked up | bring on | brought on | onboard | onboarded |
  gave
adding: add | added
we: we | the company | the business | we've
i: i | i've
us: us | to us | from us | with us
me: me | to me | from me | with me
anything: anything | something | at all | money | any money | before
cash: money | cash
times: times
who: who | who's
how_much: how much | by what percent | by what percentage | by how much
grain:
  day: day | date
  week: week
  month: month
  quarter: quarter
  year: year
  fiscal_quarter: fiscal quarter
  fiscal_year: fiscal year | financial year
grainly:
  day: daily | each day | every day | day by day
  week: weekly | each week | every week | week over week | week on week | week by week
  month: >-
    monthly | each month | every month | month over month | month on month | month by month | over time | trend |
    trends | trending | changed over time | trended | mom | trend over time | month-by-month | month to month
  quarter: quarterly | each quarter | every quarter | quarter over quarter | quarter on quarter | quarter by quarter
  year: yearly | annual | annually | each year | every year | year by year | year to year | year after year

# Ranks and order
top:
  desc: >-
    top | best | top performing | top-performing | best performing | best-performing | strongest | leading |
    most valuable | biggest spending
  asc: bottom | worst | worst performing | worst-performing | lowest performing | weakest
# A quality's meaning is its direction, then the nouns of the figures that it can be about.
# Where the catalogue has one from each side of a slash, the user is asked.
quality:
  desc sales revenue / units_sold: >-
    best selling | best-selling | bestselling | top selling | top-selling | highest selling | most sold
  asc sales revenue / units_sold: worst selling | worst-selling | lowest selling | least sold | slowest selling
  desc sales revenue: >-
    top grossing | highest grossing | top earning | highest earning | top spending | highest spending |
    highest paying | top paying
  desc profit margin: most profitable
  asc profit margin: least profitable
  desc units_sold rental: most popular
  asc units_sold rental: least popular
  desc rental: most rented
  asc rental: least rented
  desc order rental: busiest
  asc units_sold: slowest moving | slowest-moving | slow moving | slow-moving
  desc units_sold: fastest moving | fastest-moving | fast moving
# The same, said as a noun. The first word is the noun of the things that are ranked. `top` must be said first.
ranked_noun:
  product desc sales revenue / units_sold: best sellers | bestsellers | best-sellers | top sellers
  customer desc sales revenue: top spenders | biggest spenders | big spenders | top buyers | biggest buyers
  customer desc receivable top: debtors
  customer desc sales revenue top: spenders | buyers
  customer desc receivable: biggest debtors | top debtors | largest debtors
does_best:
  desc: >-
    did best | did the best | performed best | performed the best | performs best | is doing best | is doing the best |
    are doing best | is performing best | was best | was the best | is the best | is best
  asc: >-
    did worst | did the worst | performed worst | performed the worst | performs worst | is doing worst |
    is doing the worst | is performing worst | was worst | was the worst | is the worst
leaderboard: leaderboard | ranking | rankings | league table | performance | ranked
how_is: how am | how is | how are | how did | how has | how have | how was | how were | how's | show me how | tell me how
doing: doing | trending | tracking | developing | do | did | has done | is doing | are doing | done | perform | performed | performing | been doing | going | looking | been
rank_by: by | in terms of | based on | ranked by
most:
  desc: most | highest | largest | greatest | biggest | maximum | max | top | best
  asc: least | fewest | lowest | smallest | minimum | min | worst
judging: best | worst
longest:
  desc: longest
  asc: shortest
most_many: most | fewest | least
amount_of: amount of | value of
commonest:
  desc: most common | most frequent
  asc: least common | least frequent
# A superlative's meaning is its direction, then the columns that it can be about. `@date` is the table's own date.
superlative:
  desc age @oldest: oldest | eldest
  asc age: youngest
  desc price: most expensive | priciest
  asc price: cheapest | least expensive
  desc salary wage: highest paid | best paid | highest-paid | best-paid
  asc salary wage: lowest paid | worst paid | lowest-paid
  desc weight: heaviest
  asc weight: lightest
  desc height: tallest
  desc length duration millisecond second minute: longest
  asc length duration millisecond second minute: shortest
  desc population: most populous | most populated
  desc total amount: largest | biggest | highest value | highest-value | largest single | biggest single
  asc total amount: smallest
  desc @date: latest | newest | most recent | recent | last
  asc @date: earliest | first | longest serving | longest standing | longest-serving | longest-standing | very first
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
    shortest first | ascending | asc | ascending order | increasing | increasing order | lowest first | smallest first |
    from lowest to highest | from low to high | from smallest to largest | fewest first | low to high |
    lowest to highest
  desc: >-
    longest first | descending | desc | descending order | decreasing | decreasing order | highest first | largest first |
    from highest to lowest | from high to low | from largest to smallest | biggest first | most first | best first |
    high to low | highest to lowest
  desc @date: newest first | latest first | most recent first
  asc @date: oldest first | earliest first
  asc name: alphabetical order | alphabetically | ascending alphabetical order
  desc name: reverse alphabetical order | reversed alphabetical order | descending alphabetical order
order_of: of | by
in: in

# Conditions
of: of | for | among | across | from | on
of_whole: of
but: but
relative: that | which | who | that's | thats | who's | whos
copula: is | are | was | were
negative_copula: isn't | aren't | wasn't | weren't
with: with | having | whose | where | for which | in which
has: >-
  have | has | had | do have | contain | contains | include | includes | containing | placed | made | have placed |
  has placed | own | owns | use | uses | using | are using | is using | generated | generates | brought in | brings in |
  generate | holds | hold | supply | supplies | produce | produces | earn | earns | bring in | got | gets | saw | handled | handles | processed | manages | brought us | looks after | look after | covers | gave | gives | has had | have had | makes |
  has been in | appears in | appeared in | appear in | have appeared in | has appeared in | acted in | starred in
linked: >-
  used by | used in | used for | owned by | associated with | linked to | ever used by | have been used in |
  have been used by
has_not: >-
  without | do not have | does not have | did not have | don't have | doesn't have | didn't have | have not had |
  has not had | never had | have never had | not having | have not placed | has not placed | have never placed |
  never placed | did not place | haven't placed | do not contain | does not contain |
  haven't had | hasn't had | hasn't placed | didn't place | have not made | haven't made | hasn't made |
  do not own | does not own | do not use | does not use
none: "no | zero"
any: a | an | any | some | at least one | one or more | at least a single
belongs: >-
  of | for | from | in | by | at | on | belonging to | belong to | belongs to | placed by | made by | across |
  among | out of | into
# What else may stand before a name that was found in the data.
tied: >-
  to | with | under | via | through | rated | starring | featuring | supplied by | sold by | sold to | handled by |
  managed by | assigned to | owned by | located in | based in | live in | come from | came from | comes from | containing
except: >-
  excluding | except | except for | outside | outside of | apart from | not including | not counting | leaving out |
  leave out | ignoring | exclude | minus | without counting | but not the | excl | ignore | skip | omit | not the |
  leaving aside | but not | w / o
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
  gte: + | or more | or above | or higher | or greater | and above | and over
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
# A wish for the figure in money. The meaning is the currency, if one is named.
in_money:
  USD: in dollars | by dollars | in usd | in $ | by $ | in dollar terms | by dollar value | dollar value | by dollar amount
  EUR: in euros | by euros | in eur
  any: by value | in value | in money | by money | value wise | worth
for_whom: >-
  who placed it | who placed them | who from | who for | who was it for | who were they for | who is it for |
  who was it from | who were they from | who they were from | who they are for
whose: >-
  who owns them | who owns it | who handles them | who looks after them | who covers them | who manages them |
  whose they are | whose they were | who sold them | who has them
anyone: anyone | anybody | any of them
rate: rate | rates | ratio | percentage | %
only: only | just
stocked: >-
  do we have | have we got | do we still have | are there | do we have on hand | are on hand | do we have available
most_of: most of | the most of | most | the most
possessive: their | its
# How a sentence opens that only says why the next one is asked.
aside: >-
  i'm | i am | i have | i've | i need to | i want to | we're | we are | we have | we've | we need to | my boss |
  the board | a customer | just
# What a pronoun becomes, where `@` is the name that it stands for.
stands_for:
  "@": they | them | he | she | him
  "@'s": their | his | her
  in @: there
# Words that the loose grammar passes over.
glue: >-
  what | what's | whats | is | are | was | were | be | been | do | does | did | have | has | had | got | get | we |
  we've | us | our | the | a | an | any | all | are there | is there | were there | that is | that are | that were |
  that have | in | of | for | on | at | from | through | via | with us | to us | come | came | comes | coming |
  sitting | stuck | showing | marked | marked as | show | show me | give me | give out | gave out |
  tell me | list | split | break down | pull | look | looks | look like | looking | here | really | i need |
  i want | can i see | ( | ) | - | do we have | so far | which | being | ever | altogether | in total |
  overall | so | just | about | how's | how is | how are | how was |
  what about | can you | please | see | make | made | did we do | figure | result | summary | report | breakdown |
  chart | current | currently | right now | then | ok | that was
towards: to | into
present: current | currently | right now | at the moment | at present
in_all: in total | altogether | all together | in all
split_after: split | breakdown
net_terms: net
key_noun: numbers | figures | results
of_mine: of mine | across my book | in my book | in my territory | across my territory
habitually: usually | typically | normally | mostly | tend to
once:
  1: once | only once | just once | one time
  2: twice
demonym:
  Germany: german
  France: french
  Netherlands: dutch
  Spain: spanish
  Italy: italian
  Belgium: belgian
  Austria: austrian
  Switzerland: swiss
  Sweden: swedish
  Poland: polish
  United Kingdom: british
  United States: american
  Canada: canadian
  Mexico: mexican
  Brazil: brazilian
  China: chinese
  India: indian
  Japan: japanese
  Australia: australian
article: a | an
# Before a name alone, these show that it leans on an earlier question.
leaning: and | just | only | also | now | what about
coming: coming | falling | come | comes | fall | falls | becoming
# The settled and the unsettled, for a question about when something is due.
unsettled: unpaid | outstanding | open
both: both
formerly: before | previously | in the past | at some point
# These ask for the figure of a verb such as "sell" as a quantity.
in_units: in units | by units | by quantity | by qty | in quantity
often: often | frequently | times
achieved: hit | reach | achieve | make | meet | attain | do | get to
currency_word:
  $: dollars | usd | bucks
  €: euros | eur
  £: pounds | gbp
# Other spellings of a stored name.
same_name:
  United States: us | usa | u . s . | america | states
  United Kingdom: uk | britain | great britain
closing: end of | at end of | at the end of | as of the end of | as at the end of | as of end of | at the close of
year_end: year end | year-end | at year end | at year-end | as of year end | at the end of the year | end of year
did: did | have done | has done
older_than: older than
old: old | ago
# Anything can bring money in: a rep, a customer or a product.
earning: bring in | brought in | brings in | generate | generated
came_in: came in | come in | has come in | was taken | was booked | has been booked | been booked
busiest: busiest
located: in | from | live in | lives in | located in | based in | come from | comes from | belong to | on | have
total: total | totals
priced: priced | listed | costing | cost | priced at | listed at | selling for | sell for | rent for | renting for
longest_serving: >-
  has been here longest | has been here the longest | been here longest | been here the longest | has been with us longest |
  has been with the company longest | has been with the company the longest | been with the company longest |
  been with the company the longest | been with us longest | been with us the longest | has been with us the longest
pieces: pairs | pieces | boxes | packs
bought_from: do we buy from | do we get from | do we source from | do we purchase from
as_a_rate: in percent | as a percentage | in percentage terms

# Comparisons
versus: >-
  vs | vs . | versus | v | against | compared to | compared with | compare to | compare with | compares to |
  in comparison to | relative to | next to | side by side with | alongside
compared_to: to | with | and
# What a period is set against. A unit must be that of the period itself.
earlier:
  previous: the previous period | the prior period | the period before | previous period | prior period | last | the one before
  previous day: the day before | the previous day
  previous week: the week before | the previous week | previous week | the prior week | prior week
  previous month: the month before | the previous month | previous month | the prior month | prior month
  previous quarter: the quarter before | the previous quarter | previous quarter | the prior quarter | prior quarter
  last_year: >-
    the year before | the previous year | previous year | the prior year | prior year | a year earlier | a year ago |
    a year before
same_span: >-
  same period | same time | same month | same quarter | same week | same point | this time
that: that | it
year_on_year: year over year | year on year | yoy
moved: >-
  go up | gone up | go down | gone down | up or down | go up or down | grow | grown | increase | increased |
  decrease | change | changed | up | down
# A direction, then what is ranked. With two, the user is asked.
mover:
  desc growth: fastest growing | fastest-growing | grew fastest | grew the fastest | is growing fastest | is growing the fastest
  desc change growth: >-
    grew the most | grew most | has grown the most | increased the most | improved the most | have grown the most |
    is up the most | are up the most | went up the most | increased most
  asc change growth: >-
    declined the most | dropped the most | fell the most | shrank the most | decreased the most | declined most |
    fell most | dropped most | is down the most | are down the most | dropped off the most | fell off the most
# "The biggest drop in revenue"
big_move:
  desc: biggest increase | largest increase | biggest rise | biggest gain | biggest jump
  asc: biggest drop | largest drop | biggest decline | largest decline | biggest fall | biggest decrease | largest decrease
side_of_plan:
  gt: >-
    beat | exceeded | are over | is over | were over | was over | are above | is above | were above | over | above |
    exceed | came in over | is ahead of | are ahead of
  lt: >-
    missed | are under | is under | were under | was under | are below | is below | were below | are behind |
    is behind | under | below | behind | miss | missing | fell short of | fall short of | came in under |
    is short of | are short of
variance: variance | variance to | variance from | variance against | variance vs | attainment | performance
on_plan: >-
  are we on | am i on | were we on | did we hit | did we meet | did we make | did we beat | are we hitting |
  are we meeting | how are we doing against | how are we doing vs | how did we do against | how did we do vs |
  how are we tracking against | how are we tracking to | are we on track against | performance against | performance vs |
  am i hitting | are we over | are we under | are we above | are we below | are we ahead of | are we behind |
  what % of | what percent of | what percentage of | how far are we from | how are we doing compared to
reached: >-
  have we achieved | did we achieve | have we hit | did we hit | have we reached | did we reach | did we make |
  have we made
# Said of records that fell or rose since the period before.
went:
  lt: >-
    are down | is down | were down | was down | went down | have gone down | dropped | have dropped | declined |
    have declined | fell | shrank | are declining | is declining | are shrinking | dropped off | have dropped off
  gt: are up | is up | were up | was up | went up | have gone up | grew | have grown | increased | are growing | is growing

# Verbs. A meaning is who does it (`us`, or `them` for customers), then the nouns of its figure.
figure_verb:
  us sales revenue: >-
    sell | sells | sold | selling | bring in | brought in | brings in | gross | grossed | book | booked |
    do in sales | close | closed | generate | generated
  we sales revenue: make | made | makes | earn | earned | earns | take in | took in | take | took
  us collection payments_received payment: collect | collected | get paid | receive in payments | take in payments
  us invoiced billing: invoice | invoiced | bill | billed
  us credited: credit | credited | credit back | credited back | refund | refunded
  us receivable: owed
  them sales revenue: spend | spent | spends | spending | buy | bought | buys | purchase | purchased | order | ordered
  them collection payments_received payment: pay | paid | pays
  them receivable: owe | owes | owing
# The nouns of the records that a verb leaves behind, and of the figure that counts its objects.
record_verb:
  order sales revenue: order | ordered | ordering | buy | bought | buys | buying | purchase | purchased
  sales revenue: sell | sold | sells | selling
  payment: pay | paid
  invoice: invoiced | billed
  rental: rent | rented | rents | rented out
units_verb:
  units_sold quantity_sold: sell | sold | sells | buy | bought | buys | order | ordered | purchase | purchased
# "Who supplies it" asks for a supplier. `@owner` is whoever the record belongs to.
role_verb:
  supplier vendor: supplies | makes | provides
  actor: acted in | acts in | stars in | starred in | appears in | appeared in | is in | was in | plays in | in
  "@owner": looks after | handles | manages | owns | covers | is responsible for
# Said with a "not" and no period, these mean "not yet in full" rather than "never".
settling: pay | paid
did_not: >-
  haven't | hasn't | didn't | don't | doesn't | have not | has not | did not | do not | does not | never | have never |
  has never | not | aren't | isn't | weren't | wasn't | were never | was never | are not | havent | hasnt | didnt
been: been | ever | ever been | yet | yet been
but_not: >-
  but not | and not | , but not | but nothing | but haven't | but didn't | but not at all | but never |
  but haven't ordered | but have not ordered | but not yet | but have not | but did not | and nothing |
  , but nothing | but no longer
when_asked: when did | when was | when is | when's | when was the last time
lapse: in | for | in over | for over | in more than | for more than | in at least | for at least
contents: >-
  what's on | what is on | what was on | what's in | what is in | what was in | whats on | whats in | contents of |
  what products were on | what products are on | what items were on | what items are on
name_inner: the | of | de
name_glue: "& | , | . | / | ' | - | + | and | of | the | in | on | to | for | a | de"

# Numbers
magnitude:
  1000: k | thousand
  1000000: million | m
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
  percent: pct
  average: avg
  part: partly | partially
uncounted: staff | stock | inventory | equipment | data | people | personnel
# Records that a business likes to rank, and those that it does not.
party_record: customer | client
sold_record: product | item | film | track | article
stand_in:
  status: state | stage
good_figure: revenue | sale | margin | profit | turnover | gross | net
sales_figure: sales | revenue
plan_figure: budget | target | quota
ranked_record: customer | client | product | supplier | vendor
plain_record: address | invoice | order
# Columns that sort rows into a few kinds.
kind: country | region | status | type | category | segment | channel | department | method | rating | continent
table_affix: ref | tbl | dim | fact | list | data
unit_suffix: million | thousand | usd | eur | gbp | day | km | kg
key_suffix: id | key | fk
due_date: due
# Dates that are known before they come.
set_ahead: due | expire | expiry | expiration | end | start | begin | valid | renew | renewal | mature | maturity
late: overdue
date_suffix: at | on | date | time | datetime | timestamp
# A date column's word, then its verb where that is more than an added -ed.
participle: >-
  due due | paid paid | payment paid | rental rented | sold sold | sale sold | sent sent | birth born | born born | built built |
  shipping shipped | delivery delivered | creation created | cancellation cancelled | registration registered
flag_prefix: is | has
flag_negation: in | un | non
record_name: name
full_name: full name
record_id: id
record_number: number | code | reference
record_code: sku | isbn | barcode
year_column: year
age: age | birth date | date of birth | birthday | dob | born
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
began: added | created | joined | signed up | acquired | onboarded | registered | started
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
vague: >-
  due | name | id | number | count | date | time | year | month | day | at | on | by | to | from | of | in | percent
# What follows these in a name is not what the column holds: an "amount in currency" is no currency.
preposition: in | on | per | de | del | du | d | en
# Columns in which the best has the lowest number, so that "top" and "highest" could mean either end.
standing: rank | ranking | position | place | priority
place_column:
  continent: continent
  country: country | nation
  city: city | town
  area: region | territory
  other: state | province | district | county | location
not_a_name: >-
  dso | dpo | ebitda | ebit | roi | kpi | mrr | arr | ltv | cac | nps | excel | pdf | csv | word | json | sql | english | dollars | euros | pounds | usd | eur | gbp | monday | tuesday |
  wednesday | thursday | friday | saturday | sunday | spring | summer | autumn | fall | winter | h1 | h2
compass: north | south | east | west | central | northeast | northwest | southeast | southwest | midwest
continent: africa | antarctica | asia | europe | north america | oceania | south america
country: usa | us | uk | uae | czech republic | turkey | england | scotland | wales
