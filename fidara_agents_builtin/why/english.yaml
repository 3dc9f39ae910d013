# The words of a question about a change. What is left of it must be a question that the direct planner reads.
why: >-
  why | how come | explain why | tell me why | can you explain why | can you tell me why |
  what drove | what is driving | what's driving | what caused | what is causing | what's causing | what explains |
  what is behind | what's behind | what was behind | reason for | reasons for | what is the reason for
# Alone, these ask how a figure was worked out.
explain: explain | can you explain
lead: and | but | so | ok | okay | please
filler: did | does | do | is | are | was | were | has | have | had | the | our | this | that
pronoun: it | that | this | they | so | that happen | this happen
direction:
  down: >-
    drop | dropped | dropping | fall | fell | fallen | falling | decline | declined | declining | decrease | decreased |
    decreasing | dip | dipped | shrink | shrank | shrunk | shrinking | slump | down | go down | went down | gone down |
    going down | lower | low
  up: >-
    rise | rose | risen | rising | grow | grew | grown | growing | growth | increase | increased | increasing | jump |
    jumped | spike | spiked | climb | climbed | up | go up | went up | gone up | going up | higher | high
  either: change | changed | changing | move | moved | different | difference
degree: so | so much | so sharply | sharply | that much
of: in | of
than: >-
  than | than it was | than they were | vs | versus | against | compared to | compared with | relative to |
  in comparison to | in comparison with | from
# It may stand before one of those, as in "when compared with".
before_than: as | when
from: from | between
to: to | and
previous: >-
  before | the period before | the previous period | the month before | the previous month | the quarter before |
  the previous quarter | the week before | the previous week
year_before: >-
  the year before | the previous year | a year ago | a year earlier | the year earlier | the same period last year |
  the same quarter last year | the same month last year | the same period a year ago | the same quarter a year ago |
  the same month a year ago
# A record's status tells its age, so recent periods always differ in it.
status_column: status | state | stage
quantity_column: quantity | qty | units | stock qty | product uom qty
item_table: product | item | article | sku | variant | service
