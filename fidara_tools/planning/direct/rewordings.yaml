# Other ways to say what the grammars already read. They are tried only where a message has no reading as it stands.
# Each must mean the same wherever it appears. Phrases are separated by `|`, and the longest one wins.

# The plain words, then what people write for them.
plain:
  # Short forms
  account: acct
  accounts added: accounts opened
  accounts: accts | accs
  customer: cust
  customers: custs
  revenue: rev | revs
  invoices: invs
  order: ord
  orders: ords
  product: prod
  products: prods
  warehouse: whse | wh
  warehouses: whses
  payment: pmt | pymt
  payments: pmts | pymts
  manager: mgr
  managers: mgrs
  department: dept
  balance: bal | open balance
  government: govt | gov't
  gross margin: gm
  gross profit: gp
  quarter: qtr
  quarters: qtrs | full quarters | whole quarters
  year: yr
  years: yrs | full years | whole years
  month: mth | mo
  months: mths | mos | full months | whole months
  week: wk
  weeks: wks | full weeks | whole weeks
  yesterday: yday
  previous: prev
  with: w | w /
  without: w / o
  monthly: mthly
  received: recvd | rcvd
  through: thru | till | til | up until
  between: btwn | b / w
  including: incl
  number of: num of | nr of
  number: nbr | num
  in dollars: $ | $ $ | in dollar value | in dollars and cents | dollar wise
  in units: by volume | in pieces
  by: into each | going by | down into
  than: than they did | than it did | than we did | than i did

  # Openings
  what was: >-
    where did we land on | where did we end up on | where did we finish on | where did we come in on |
    where did we finish | where did we end | how did we finish | how did we end | how did we close out | what did we do in | what did we end up with in
  with their: ", with"
  for: for each of
  who looks after: whose account is | whose customer is
  what is: where are we on | where are we at on | where are we at with | where do we stand on | where do we stand with
  show: >-
    i was wondering about | i'm curious about | i'd love to see | could i see | may i see | let me have | let's have |
    can we see | could we see | can we look at | let's look at | take a look at | i'd like to look at | run |
    put together | draw up | dig up | i'd like to have | tell us | remind me of | walk me through | break | split
  which: which single | what single | which one

  # Figures
  by value: >-
    total of | sum of | total value of | the total value of | value of | the value of | total amount of |
    the total amount of
  value: worth | val
  by age band: aging | ageing | aging report | ageing report
  average order value: >-
    average size of an order | average value of an order | average size of orders | average deal size | typical order |
    typical order size | average basket
  margin rate: margin as a percentage of sales | margin as a percent of sales | margin as a percentage of revenue
  credit: give back in credit notes | give in credit notes | give out in credit notes | issue in credit notes
  credit notes: credits
  in total: all told | all in all | in all time | over all time | over the whole relationship | all up
  ever: in the company's history | in our history | in company history | in history

  # Verbs and states
  is unpaid: >-
    hasn't been paid | haven't been paid | has not been paid | have not been paid | is not paid yet | isn't paid yet |
    we haven't been paid for
  not shipped: we haven't shipped | we still haven't shipped | we have not shipped | we have yet to ship
  their salaries: what do they earn | how much do they earn | what are they paid | what do they get paid
  we added: we opened | we signed | we won | we gained | we onboarded | we acquired
  we add: we open
  i added: i opened | i signed | i won | i gained | i onboarded
  i add: i open
  employees hired: >-
    who was hired | who were hired | who did we hire | who have we hired | who we've hired | who we hired | new hires
  partly paid: only partly paid | only partially paid | only part paid
  paid: settled
  void: voided
  cancelled: canceled | called off
  shipped: went out | gone out | sent out | dispatched | left the warehouse
  ship: go out
  unshipped: taken but not yet shipped | taken but not shipped | placed but not yet shipped
  open orders: backlog | order backlog | the backlog
  shipping date: ship date
  is due: falls due | fall due | comes due
  owed: owing
  left to pay: still outstanding | remaining
  add: bring on | onboard | sign up | sign | win | gain | acquire
  hired: taken on | recruited
  supplies: sells us
  buy: spend money on | spent money on | purchase
  what is on it: what did it consist of | what does it consist of | what was it for | what did it contain
  made: made us | earned us | brought us | earned
  had the most: >-
    was our best ever for | was the best ever for | was the best for | was best for | was the strongest for |
    was our best for | was my best for | was my strongest for | was our strongest for
  had the least: was the worst for | was worst for | was the weakest for
  who: anyone who | everyone who | anybody who | everybody who
  anyone: anybody | someone | somebody
  employees: emps
  employees who report to: people who report to | people reporting to

  # Ranks
  lowest: thinnest | slimmest | poorest | weakest
  highest: fattest | richest
  worst selling products: slowest sellers | worst sellers | slow sellers | slowest movers | slow movers
  worst month: slowest month | quietest month
  worst week: slowest week | quietest week
  worst quarter: slowest quarter | quietest quarter
  best: best single | single best
  biggest: single biggest | single largest

  # Periods
  since: since the start of | since the beginning of | from the start of | from the beginning of
  before: from before | earlier than
  last quarter: the last quarter | the quarter just ended | the quarter that just ended
  last month: the month just ended | the month that just ended
  last year: the year just ended | the year that just ended
  the past year: the last year
  the past month: the last month
  the past week: the last week
  in: >-
    look at | looking at | back in | over the course of | over the whole of | for the whole of | for all of |
    in all of

  # Whose
  my: both my | both of my
  my regions: my two regions | my three regions | my four regions
  each of my: every one of my

# Words that can be left out.
idle: >-
  we took | we've taken | we have taken | we booked | we processed | we handled | we've had | we have had |
  we have ever had | we ever had | ever had | has ever had | have ever had | we sell | we carry | we stock | we have |
  we've | came in | come in | have come in | took | take | takes | ended up | got | sitting |
  i was wondering | actually | really | exactly | basically | honestly | completely | totally | very | still | already | ever |
  on our books | on the books | on us | for us | with us | from us | for me |
  is fine | would be great | would help | will do | if you can | if possible | when you can | real quick | asap |
  thanks | thank you | please | for the board | for the board deck | for the board pack | for the board meeting |
  for the meeting | for a meeting | for my meeting | for a report | for my report | for a presentation |
  for the auditors | for my boss | including everything under it | including everything in it |
  and everything under it | side by side | which ones | the ones | ones | the | ! | , | :

# These add nothing after a name, as in "safety gear". Before one, as in "gear sales", they may be what is meant.
idle_after_a_name: gear | stuff | goods | money | data | figures | numbers
