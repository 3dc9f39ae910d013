# Questions that the chat offers. Word them as a user would type them; no two may be alike.
help: What can I ask?
health: How are we doing?
health_month: How did we do last month?
health_quarter: How did we do last quarter?
health_year: How did we do last year?

# Offered questions. Fields hold labels as they are: outside English, {rows} and {records} are in the singular.
how_many: how many {rows} are there?
list: list the {rows}
trend: monthly {figure} over the last 12 months
when: "{question} {period}"  # "Revenue by region last quarter"
why: why did {figure} change {period}?
by: "{figure} by {label}"
top: top 5 {rows} by {figure}
by_month: "{figure} by month"
growth: "{figure} growth by month"

# Parts of an offered question. They begin with a small letter, which is raised where it comes first.
number: number of {rows}
total: total {label}
average: average {label}
lowest: lowest {label}
highest: highest {label}
median: median {label}
owned: "{table} {column}"  # "supplier country". Most languages need "{column} ({table})".
filtered: "{filter} {records}"  # "overdue invoices". Most languages need "{records} ({filter})".

# The period of an offered question, as it follows that question.
year_of_months: over the last 12 months
last_week: last week
this_week: this week
last_month: last month
this_month: this month
last_quarter: last quarter
this_quarter: this quarter
last_year: last year
this_year: this year
in_year: in {year}
