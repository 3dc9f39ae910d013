# Fields such as {label}, {rows} and {items} hold the app's own words. No word here may depend on their gender or case.

greeting: Hello! Ask me about your data in your own words, or start with one of these.
thanks: You're welcome.
goodbye: Goodbye!
limits: |-
  I work only with this app's data, and only with what your access allows.
  • I cannot delete records, pay anyone or write to your customers.
  • I change a record only where the app offers that, and only once you have approved it.
  • I cannot look anything up on the internet.

# What can be asked
overview: "You can ask about these:"
figures: "Figures: {items}"
records: "Records: {items}"
filters: "Filters: {items}"
ways_to_ask: Ask for a total, a list, a ranking or a trend, for any period. You can also ask what a word means, or how an answer was worked out.

# What a word means
defined: "{label}: {meaning}."
of_table: "{label} ({rows})"
formula: "{label} = {words}"
dated_by: "Date for periods: {date}"
also_called: "Other names: {items}"
columns: "Columns: {items}"
values: "Values: {items}"
unit: "Unit: {unit}"
balance_current: It is today's balance, so it cannot be read as of a past day.
balance_snapshot: It is a snapshot, so a period takes its last value rather than a sum.
undescribed: The app gives no description of it
undefined: I have no definition of “{words}”. An administrator can add one.

# How an answer was worked out
working: "This is how I worked out “{title}”:"
read_from: "Records read: {rows}"
matched: "“{typed}” = {matched}"
see_rows: Click a figure in that answer to see the rows behind it.
nothing_to_explain: I can explain an answer that has one table, chart or figure, right after it. You can also ask what a figure means, by its name.

# How the business is doing
health_previous: "For {period}, against the period before:"
health_last_year: "For {period}, against a year earlier:"
up: "{label}: {value}, up {size} from {earlier}"
down: "{label}: {value}, down {size} from {earlier}"
level: "{label}: {value}, no change"
nothing_before: "{label}: {value}, with no earlier figure to compare"
undated: "{label}: {value} as of today, whatever the period"
not_shown: "Not shown, as it could not be worked out for that period: {items}"
not_own: These are the figures of everyone, and not just your own.
no_figure: "{label}: no value"
see_below: "{label}: see below"
no_metrics: I have no key figures that I can show you, so I cannot sum up how things are going. An administrator can define some.
