rose: "{figure} rose by {change}, from {old} in {before} to {new} in {after}."
fell: "{figure} fell by {change}, from {old} in {before} to {new} in {after}."
rose_instead: "{figure} did not fall: it rose by {change}, from {old} in {before} to {new} in {after}."
fell_instead: "{figure} did not rise: it fell by {change}, from {old} in {before} to {new} in {after}."
unchanged: "{figure} was {new} in both {before} and {after}."
drivers: "What drove it most: {parts}."
minor: "The groups that stand out explain less than half of it: {parts}."
against: "What pulled the other way: {parts}."
driver: "{dimension} {name} ({effect})"
causes: "The change comes from {parts}."
also_causes: "Split another way, the change comes from {parts}."
cause: "{name} ({effect})"
even: "The change is spread evenly: no single {dimensions} stands out. The chart shows its largest parts by {dimension}."
noise: "No single {dimensions} stands out from the usual ups and downs. The chart shows the largest parts by {dimension}."
no_cause: "No single {dimensions} stands out as its cause. The chart shows the largest parts by {dimension}."
too_few_days: "There are records on too few days to tell a driver from chance. The chart shows the largest parts by {dimension}."

member: "{dimension}: {name}"
rest: Everything else
rate: Rate
mix: Mix
volume: Volume
price: Price
per_unit: Amount per unit
input_per_unit: "{amount} per unit"
part: Part
effect: Effect
level: Running total
title_drivers: What moved it
title_dimension: The change by {dimension}
title_mix: Rate and mix
title_price: Price and volume
title_inputs: Amounts per unit
compared: "{after} against {before}"

tried: "Looked by {dimensions}. Queries used: {used} of at most {budget}."
skipped: "Not looked at, for lack of queries or time, or because there are too many to fetch: {dimensions}."
overlap: Records that belong to more than one of these parts count under only one of them.
running: The period is still running, so it is compared with the same days of the earlier one.
about_mix: Rate is the change within the parts of the first chart. Mix comes from the shift in their weights.
about_price: "Volume is the change in quantity. Mix is the shift from one {dimension} to another, with those that came or went."
about_inputs: "Amounts per unit are compared within each {dimension}. Mix is the shift from one to another, with those that came or went."

which_period: Which period do you mean? I will compare it with the one before.
no_figure: Which figure do you mean? Name it, as in "why did revenue fall last month".
no_parts: I can explain a change in a total, a count, an average or a ratio. This figure cannot be split into parts that add up.
no_period: I need a period with a start and an end, such as last quarter, to compare with the one before.
no_history: I cannot tell what this figure was in an earlier period.
no_rows: One of the two periods has no records, so there is nothing to compare.
unlike_periods: Those two periods overlap or are not equally long, so I cannot compare them.
several_units: This figure is in several currencies or units. Ask about one of them.
no_dimensions: I found nothing to break this figure down by.
not_understood: Ask why a figure changed, as in "why did revenue fall last month".
