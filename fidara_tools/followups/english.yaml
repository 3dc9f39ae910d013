# The English words of follow-ups, beside those of the direct planner. Phrases are separated by `|`.

# A cue says how the change beside it is meant.
cue:
  only: >-
    only | just | solely | filter to | filter on | filter by | filter for | filter | filtered to | limit to |
    limit it to | limit that to | limited to | restrict to | restrict it to | narrow to | narrow it to |
    narrow down to | narrow it down to | narrow that to | narrow that down to | focus on | zoom in on | keep |
    filter it to | filter that to | filter down to | drill into | drill down into | cut it to | only the ones |
    just the ones
  instead: >-
    instead | rather | switch to | switch it to | change to | change it to | change that to | make it | make that |
    i meant | i mean | swap to | use | back to | go back to
  also: >-
    also | add | add in | include | including | incl | plus | with | along with | alongside | bring back | put back |
    throw in | also show
  split: >-
    split | break down | break it down | break that down | break this down | break them down | broken down |
    breakdown | break out | break it out | break that out | broken out | split out | slice | drill down | break
  without: >-
    without | excluding | exclude | excl | except | except for | not | minus | remove | drop | leave out | take out |
    ignore | ignoring | apart from | other than | get rid of | hide | filter out | not including | not counting |
    don't include | dont include | do not include | don't count | everything except | everything but | all but |
    all except | everyone except | everyone but | outside | skip | omit | lose | forget | clear
  former: instead of | rather than
  versus: >-
    vs | vs . | versus | against | compare | compare with | compare to | compared with | compared to |
    compare against | compares to | compares with | compare it with | compare it to | compare that with |
    compare that to | compare this with | compare this to | in comparison to | relative to | next to |
    was it higher | was it lower | was it better | was it worse | is that higher than | is that lower than |
    is that better than | is that worse than | is that more than | is that less than | is that up on | up or down on |
    was that better than | was that more than | is that up or down on | up or down from
  # These say that the message is about the last answer.
  about: >-
    what about | how about | wat about | and | but | same | same thing | same again | same question | again | that |
    this | it | that's | here
  they: >-
    they | them | their | theirs | those | these | of those | of these | of them | among those | among them |
    out of those | out of these | for those | for them | for these | from those | from them | that customer | he |
    she | his | her | of that | of this | of it | was that | were those | is that | was it | on that | from which |
    for which | to which | at which | are they | were they | on them | on those | on these |
    any of it | any of that | any of them | any of those
  # These may as well bring in a new question.
  next: now | ok | okay | then | so | next | actually | sorry | oops | hmm | thanks | thank you | great | cool | nice | good | alright | right | yes | wait
  fresh: new question | different question | another question | start over | separately | unrelated | new topic | something else
  list: list | list out | list of
  who: who | who's
  show: show | show me | see | let me see | display | pull up
and_their: and their | with their
# These ask for a part of the last figure, and not for another figure of the same period.
part_of_it: how much of that | how much of it | how much of this | how much of those | how much of them | of which
# These follow the change that they are about.
cue_after:
  only: only | alone
  instead: instead
  also: too | as well | also | back in | included | next to it | alongside | column | as a column
  without: excluded | removed | out | left out
# Words that add nothing.
noise: >-
  , | . | ? | ! | : | - | the | please | pls | plz | can you | could you | can i | can we | could i | give me |
  give | get | get me | let's see | lets see | i want | i need | i'd like | i want to see | how much | we | us |
  do | do it | run | put | make | tell me | what is | what's | whats | what was | what were | what are | what | is |
  was | were | are | does | did | how does | how did | how do | how is | how's | how was | look | look like |
  looks like | look at | ones | one | which | a | an | our | for | numbers | figures | results | data | view | of |
  there | me | up | then | though | again please | altogether | down
# Words that tie a noun to its superlative: "which region had the most".
glue: is | was | are | were | has | had | have | did | the | his | her | their | our | my | one | of those | of these | of them | brought in | made | sold | spent | bought
single: one
several: ones
which: which | what | who
whose: whose | whose accounts | whose customers | whose accounts are they | whose customers are they
for_whom: >-
  to who | to whom | who to | for who | for whom | who for | which customer for | who was that for | who is that for | who were those for |
  who are those for | who was it for | who's it for | who is it for | from who | from whom | who from | who was that from
mine: mine | my own | my ones
before_name: in | for | from | at | to | of | on | by | based in | located in
list_glue: ", | and | or | , and | , or | & | + | /"
name_glue: "& | and | of | - | . | '"

# Periods
all_time: >-
  all time | all-time | of all time | all years | all dates | any date | any time | ever | all periods | since the beginning |
  whole history | all history | lifetime
period_noun: period | date | dates | time | time period | date range | timeframe | time frame | year | month | quarter
earlier: previous | prior | preceding
before: before | before that | before it | earlier | prior | previous | ago
same_period: >-
  same period | same time | same month | same quarter | same week | same months | same day | this time | same period of |
  same period in | same time in
last_year: last year | a year ago | a year earlier | the year before | year before | previous year | the previous year | prior year | the prior year | a year before
any_period: period
whole: whole | full | entire | all of | the whole of | the full | the whole | the entire
yearly_change: year over year | year on year | yoy | y / y
stepwise_change:
  month: month over month | month on month | mom
  quarter: quarter over quarter | quarter on quarter | qoq
  week: week over week | week on week | wow
trend:
  growth: growth | growth rate | change | % change | percent change | percentage change | difference | % growth
  percent: percentage | percentages | percent | %
  rate: >-
    percentage of sales | percent of sales | % of sales | percentage of revenue | percent of revenue | % of revenue
  share: >-
    share | shares | share of total | percent of total | percentage of total |
    % of total | share of the total | percentage of the total | percent of the total | % of the total | % share
  running: cumulative | running total | cumulatively
as: as | as a | as an | in | in a | on a | into a | to a

# Groups and figures
group: by | per | for each | in each | within each | each | group by | grouped by | group it by | group them by | group that by | across | into
grain_alone:
  day: daily
  week: weekly
  month: monthly | over time | trend | the trend | monthly trend | trend over time | month by month
  quarter: quarterly
  year: yearly | annually | annual | year by year
total: >-
  total | totals | in total | overall | grand total | altogether | all together | combined | sum | sum it up | add it up |
  add them up | sum them up | total it | total them | overall total | one number | no grouping | no breakdown | ungroup
grouping_noun: grouping | split | groups
worth: >-
  how much | by dollars | by value | total value | worth | how much are they worth | add up to | they add up to | come to | in dollars |
  worth in total | total worth | value | in money | what do they come to | total amount | dollar value | in $
still_owed: >-
  left on it | left on them | left on that | left on those | left to pay | still owed | still owing | still due | still to pay
units_of_each: how many of each did we sell | how many of each did i sell | how many of each sold | how many units each
count: how many | count | count them | number of them | how many are there | how many is that | total count | total number
rows: >-
  show them | show me them | list them | see them | show those | show me those | list those | show these |
  list these | which ones | which are they | who are they | what are they | details | detail | the rows |
  the records | list | show them all | list them all | show them to me | name them | which ones are they |
  which ones are those | a list of them | see those | pull them up | full list | who are those | what are those |
  which orders | show me which | who were they | what were they | list em | show me the list | give me the list
all: all | every | any | all the | all of the | all our | across all
everything: everything | everyone | everybody | all | all of them | company wide | company-wide | whole company
filter_noun: filter | filters | restriction | condition
no: "no"
limit_noun: limit

# Ranks and order
extreme:
  desc: top | highest | biggest | largest | most | greatest | max | leading
  asc: bottom | lowest | smallest | least | fewest | min
  desc good: best | strongest | best performing | best selling | top selling | top performing
  asc good: worst | weakest | worst performing | worst selling
  first: first
  desc date: latest | newest | most recent
  asc date: oldest | earliest
# Figures of which less is better, so that "best" could mean either end.
burden: credit | cost | costs | expense | expenses | discount | overdue | receivables | credited | refund | refunds | debt | late | returns | balance
sort: >-
  sort | sort by | sorted by | sorted | order by | ordered by | sort it by | sort them by | sort that by | sort those by |
  order them by | order it by | rank by | ranked by | rank them by | rank them | sort them | sort it | sort on
direction:
  asc: >-
    ascending | asc | lowest first | smallest first | low to high | lowest to highest | smallest to largest |
    from lowest to highest | from low to high | least first | cheapest first | increasing | in ascending order | smallest to biggest
  desc: >-
    descending | desc | highest first | largest first | biggest first | high to low | highest to lowest |
    largest to smallest | from highest to lowest | from high to low | most first | decreasing | in descending order | biggest to smallest
  asc name: alphabetically | alphabetical | a-z | a to z | in alphabetical order
  desc name: z-a | z to a
  asc date: oldest first | earliest first | chronologically | oldest to newest
  desc date: newest first | latest first | most recent first | newest to oldest
  reverse: reverse | reversed | reverse the order | flip it | other way round | other way around | reverse order
sort_key:
  name: name
  date: date
  amount: amount | value | total | size

view:
  pie: pie | pie chart | piechart | donut | donut chart | pie graph
  bar: bar | bars | bar chart | bar graph | barchart | column chart
  line: line chart | line graph | line | trend line
  area: area chart
  table: table | grid | plain table
  chart: chart | graph | plot | visualize | visualise

# Before any noun, these point to an earlier answer.
pointer: >-
  they | them | their | theirs | its | those | these | same | instead | his | her | that one | for that | of that |
  was that | is that | how many are | how many were | how many is | which ones | which are | which were | on that |
  on it | any in stock | any left | any available | any on hand | from that | in that | with that | about that
# What these stand for is read as its name would be.
pronoun:
  thing: it | its | that one | this one | that order | that invoice | that product | that item
  person: he | she | him | his | her | that customer | that account | that client | that rep | that supplier
  any: they | them | their | those | these | those customers | these customers | those accounts | those products
  each: each | each of them | each one | each of those | each of these | they each
owner: their | its | his | her
# Their first word stands for the last answer's record.
any_of_it: any in | any left | any available | any on hand
any_for_it: any | anything
ours: our | my | i
