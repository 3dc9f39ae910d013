# Column headings
period: Period
actual: Actual
forecast: Forecast
low: 80% low  # the lower bound of an 80% interval
high: 80% high

# {metric} is a label. {finished} and {needed} are one of the `finished` texts.
summary: "{metric} is forecast at {value} for {period}, with an 80% interval of {low} to {high}."
record_last: "Tried on past periods, this method was off by {error} on average; repeating the last period was off by {naive_error}."
record_seasonal: "Tried on past periods, this method was off by {error} on average; repeating the same period one season earlier was off by {naive_error}."
too_short: "There is too little history for this forecast: it needs {needed}, and has {finished}."
gaps: "{metric} has no value for some past periods, so it cannot be forecast."
no_better: "It did no better than that, so take it as a rough guide."
no_season: "The history is too short to show a seasonal pattern, so none is allowed for."
stale: "{metric} has no figures since {last}, so there is nothing recent to forecast from."
several_units: "{metric} is kept in several currencies or units, which cannot be added up for one forecast."
incomplete: "The history was cut short by the row limit, so no forecast was made."
not_installed: "Forecasts are not installed on this server. Its operator can add them with: pip install 'fidara[forecast]'"

# By day
reading_day: "{metric} by day, forecast by exponential smoothing from {finished}; the current day is forecast, not counted"
period_day: the day from {start}
finished_day: {one: "{count} finished day", other: "{count} finished days"}

# By week
reading_week: "{metric} by week, forecast by exponential smoothing from {finished}; the current week is forecast, not counted"
period_week: the week from {start}
finished_week: {one: "{count} finished week", other: "{count} finished weeks"}

# By month
reading_month: "{metric} by month, forecast by exponential smoothing from {finished}; the current month is forecast, not counted"
period_month: the month from {start}
finished_month: {one: "{count} finished month", other: "{count} finished months"}

# By quarter
reading_quarter: "{metric} by quarter, forecast by exponential smoothing from {finished}; the current quarter is forecast, not counted"
period_quarter: the quarter from {start}
finished_quarter: {one: "{count} finished quarter", other: "{count} finished quarters"}
