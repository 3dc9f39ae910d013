# A reading is a title and its details: "Revenue by region · Order date: last quarter (Q1 2025) · Status: shipped".
# Most fields are the app's own labels. No word here may depend on a label's gender, case or number.

# Titles of a reading. Each field is a label of any gender and number, which is neither inflected nor put in the plural.
figures_by: "{figures} by {keys}"
with_aside: "{words} ({aside})"
overall: overall {figure}  # of all rows, beside the same figure for one group
any_rows: rows
column_of: "{owner} {column}"  # a column of another table: "Customer city". Most languages need "{column} ({owner})".
period_starting: "{unit} starting"  # heads a column of first days: "Month starting"

# Details of a reading, which are parted by " · ". {rows} is a table's label: outside English it is in the singular.
defined_as: "{label} = {words}"
filter_means: "“{label}”: {meaning}"
amounts_in: amounts in {units}
dated_by: "dates: {dates}"
compared_with: compared with {against}
read_from: from {source}
showing: "showing: {columns}"
no_repeats: without repeats
combine_union: together with {step}  # {step} is another reading: "orders (status: open)"
combine_union_all: followed by {step}
combine_intersect: only those also in {step}
combine_except: without those in {step}
filled: empty periods filled in
has: with {rows}  # "Customers · with orders"
has_no: with no {rows}
only_joined: "only {rows} with {conditions}"
latest_joined: "{rows}: the latest on or before {date}"
matched_by: "{rows} matched by {role}"
other_date: "{rows} dated by {date}"
not_averaged: "{rows} with no {label} are not counted"
kept_apart: kept apart by {unit}
as_of_today: "{balance} as it stands today"
of_whole: of whole {rows}  # the amount of whole orders, not only of the lines that match
at_last_date: at its last date in the period
in_unit: "{value} in {unit}"
in_base_unit: "{value} in the base unit"
and_below: "{condition} and all below it"
filter_of: "{owner}: {filter}"
filter_not: not {filter}
lifted: "{column}: any"  # no value is left out
lifted_including: "{column}: any, including {values}"

# Rankings. {by} is a label. A `top_one` is for a limit of one: "Customers · highest revenue".
top_highest: {other: "top {count} by {by}"}
top_lowest: {other: "bottom {count} by {by}"}
top_latest: {other: "latest {count} by {by}"}
top_earliest: {other: "earliest {count} by {by}"}
top_a_to_z: {other: "first {count} by {by} (A to Z)"}
top_z_to_a: {other: "first {count} by {by} (Z to A)"}
top_one_highest: highest {by}
top_one_lowest: lowest {by}
top_one_latest: latest by {by}
top_one_earliest: earliest by {by}
top_one_a_to_z: first by {by} (A to Z)
top_one_z_to_a: first by {by} (Z to A)
order_highest: "{by} (highest first)"
order_lowest: "{by} (lowest first)"
order_latest: "{by} (latest first)"
order_earliest: "{by} (earliest first)"
order_a_to_z: "{by}"
order_z_to_a: "{by} (Z to A)"
order_then: "{first}, then {second}"
sorted_by: sorted by {order}
ties_by: then by {order}
empty_first: empty values first
any_few: {one: "at most {count} row", other: "at most {count} rows"}
place: place {place} by {order}
places: places {first} to {last} by {order}
skipping: {one: "after skipping {count} row", other: "after skipping {count} rows"}
ranked_by: "{rank} by {order}"
within_each: "{words} per {group}"  # "top 3 by revenue per region"

# Values
text: "“{text}”"
day_and_time: "{day} {time}"
nothing: nothing
"true": "yes"
"false": "no"
your_id: you
your_name: your name
case_if: "{value} if {condition}"
case_else: else {value}

# Bands of a number, and of days overdue
band_current: Current  # not yet due
band_days: "{low}–{high} days"
band_over_days: Over {low} days
band_under: Under {high}
band_between: "{low} to under {high}"
band_over: "{low} and over"

# Why an answer is not given
missing_value: Some rows have no {column}, so this answer would leave them out.
missing_base: Some {rows} have no {column}, so this answer would leave them out.
units_meet: Amounts in different units would meet. Match them by {unit} too.
units_in_children: Some {rows} have {children} in different units, which cannot be added up.
units_in_ranking: The {figure} is in more than one {unit}, so it cannot be ranked. Ask about one of them.
broken_default: "I can't answer that yet: a rule about which {rows} count is set up wrongly. An admin can see what to correct."

# Periods. {days} is a date, a month, a quarter, a year or a range. A name stands alone, after a colon.
quarter: Q{quarter} {year}
days: "{first} to {last}"
days_from: from {first}
days_until: up to {last}
all_time: all time
period_named: "{name} ({days})"
period_named_to_date: "{name} to date ({days})"
period_gte: since {days}
period_gt: after {days}
period_lt: before {days}
period_lte: up to the end of {days}
year_earlier: a year earlier
weeks_earlier: 52 weeks earlier
unit_day: day
last_day: yesterday
this_day: today
next_day: tomorrow
latest_days: {one: "last day", other: "last {count} days"}
days_before: {one: "the day before", other: "the {count} days before"}
unit_week: week
last_week: last week
this_week: this week
next_week: next week
latest_weeks: {one: "last week", other: "last {count} weeks"}
weeks_before: {one: "the week before", other: "the {count} weeks before"}
unit_month: month
last_month: last month
this_month: this month
next_month: next month
latest_months: {one: "last month", other: "last {count} months"}
months_before: {one: "the month before", other: "the {count} months before"}
unit_quarter: quarter
last_quarter: last quarter
this_quarter: this quarter
next_quarter: next quarter
latest_quarters: {one: "last quarter", other: "last {count} quarters"}
quarters_before: {one: "the quarter before", other: "the {count} quarters before"}
unit_year: year
last_year: last year
this_year: this year
next_year: next year
latest_years: {one: "last year", other: "last {count} years"}
years_before: {one: "the year before", other: "the {count} years before"}
unit_fiscal_quarter: fiscal quarter
last_fiscal_quarter: last fiscal quarter
this_fiscal_quarter: this fiscal quarter
next_fiscal_quarter: next fiscal quarter
latest_fiscal_quarters: {one: "last fiscal quarter", other: "last {count} fiscal quarters"}
fiscal_quarters_before: {one: "the fiscal quarter before", other: "the {count} fiscal quarters before"}
unit_fiscal_year: fiscal year
last_fiscal_year: last fiscal year
this_fiscal_year: this fiscal year
next_fiscal_year: next fiscal year
latest_fiscal_years: {one: "last fiscal year", other: "last {count} fiscal years"}
fiscal_years_before: {one: "the fiscal year before", other: "the {count} fiscal years before"}

# Functions. {first}, {second} and {third} are arguments; {rest} is "b, c or d", {all} "a, b and c", {any} "a, b or c".
fn_eq: "{first}: {second}"
fn_neq: "{first}: not {second}"
fn_lt: "{first}: below {second}"
fn_lte: "{first}: at most {second}"
fn_gt: "{first}: above {second}"
fn_gte: "{first}: at least {second}"
fn_between: "{first}: {second} to {third}"
fn_in: "{first}: {rest}"
fn_not_in: "{first}: not {rest}"
fn_in_period: "{first}: {second}"
fn_is_null: "{first}: empty"
fn_not_null: "{first}: not empty"
fn_is_true: "{first}: yes"
fn_is_false: "{first}: no"
fn_and: "({all})"
fn_or: "({any})"
fn_not: not ({first})
fn_copy: "{first}"
fn_case: "({cases})"
fn_coalesce: "{first} (or else {rest})"
fn_null_if: "{first} unless {second}"
fn_least: the lowest of {all}
fn_greatest: the highest of {all}
fn_named: "{first}: {rest}"
fn_not_named: "{first}: not {rest}"
fn_contains: "{first}: contains {second}"
fn_not_contains: "{first}: does not contain {second}"
fn_starts_with: "{first}: starts with {second}"
fn_ends_with: "{first}: ends with {second}"
fn_like: "{first}: fits {second}"
fn_like_exact: "{first}: fits {second} exactly"
fn_concat: "{terms}"
fn_lower: "{first} in lower case"
fn_upper: "{first} in upper case"
fn_trim: "{first}"
fn_length: the length of {first}
fn_substring: part of {first}
fn_position: the place of {second} in {first}
fn_replace: "{first} with {second} changed to {third}"
fn_to_text: "{first}"
fn_to_number: "{first}"
fn_add: "({terms})"
fn_subtract: "({first} − {second})"
fn_multiply: "{factors}"
fn_divide: "{first} ÷ {second}"
fn_ratio: "{first} as a share of {second}"
fn_modulo: the remainder of {first} ÷ {second}
fn_abs: the size of {first}
fn_sign: the sign of {first}
fn_round: "{first}, rounded"
fn_truncate: the whole part of {first}
fn_floor: "{first}, rounded down"
fn_ceil: "{first}, rounded up"
fn_power: "{first} to the power of {second}"
fn_sqrt: the square root of {first}
fn_ln: the logarithm of {first}
fn_exp: e to the power of {first}
fn_bucket: band of {first}
fn_today: today
fn_now: now
fn_to_date: "{first}"
fn_to_datetime: "{first}"
fn_start_of_day: day of {first}
fn_start_of_week: week of {first}
fn_start_of_month: month of {first}
fn_start_of_quarter: quarter of {first}
fn_start_of_year: year of {first}
fn_start_of_fiscal_quarter: fiscal quarter of {first}
fn_start_of_fiscal_year: fiscal year of {first}
fn_year: year of {first}
fn_quarter: quarter of {first}
fn_month: month of {first}
fn_week: week of {first}
fn_day: day of {first}
fn_weekday: weekday of {first}
fn_day_of_year: day of year of {first}
fn_hour: hour of {first}
fn_minute: minute of {first}
fn_second: second of {first}
fn_fiscal_year: fiscal year of {first}
fn_fiscal_quarter: fiscal quarter of {first}
fn_add_days: "{first} plus {second} days"
fn_add_months: "{first} plus {second} months"
fn_add_years: "{first} plus {second} years"
fn_add_seconds: "{first} plus {second} seconds"
fn_add_minutes: "{first} plus {second} minutes"
fn_add_hours: "{first} plus {second} hours"
fn_days_between: days from {first} to {second}
fn_months_between: months from {first} to {second}
fn_years_between: years from {first} to {second}
fn_seconds_between: seconds from {first} to {second}
fn_minutes_between: minutes from {first} to {second}
fn_hours_between: hours from {first} to {second}
fn_age_bucket: age of {first} on {second}
fn_count: number of {first}
fn_count_distinct: number of different {first}
fn_sum: sum of {first}
fn_avg: average {first}
fn_min: lowest {first}
fn_max: highest {first}
fn_median: median of {first}
fn_percentile: percentile {second} of {first}
fn_stddev: standard deviation of {first}
fn_variance: variance of {first}
fn_correlation: correlation of {first} and {second}
fn_list: list of {first}
fn_rank: rank
fn_dense_rank: rank
fn_row_number: position
fn_percent_rank: percent rank
fn_cume_dist: share of rows so far
fn_ntile: band of {first}
fn_lag: "{first} of an earlier row"
fn_lead: "{first} of a later row"
fn_first_value: first {first}
fn_last_value: last {first}
fn_running_total: running total of {first}
fn_moving_average: moving average of {first} over {second} periods
fn_share: share of {first}
fn_window_sum: total of {first}
fn_window_avg: average of {first}
fn_window_min: lowest {first}
fn_window_max: highest {first}
fn_window_count: number of rows
fn_previous: "{first}, {against}"
fn_change: change in {first} from {against}
fn_growth: growth of {first} from {against}
fn_running_balance: running balance of {first}

# The headings of figures that are worked out from others. Their first letter is raised where they stand alone.
name_previous: previous  # the figure of the earlier period
name_change: change  # as an amount
name_growth: growth  # as a percentage
name_share: share
name_running_total: running total
name_rank: rank
name_variance: variance  # actual less budget
name_attainment: attainment  # actual as a percentage of budget
