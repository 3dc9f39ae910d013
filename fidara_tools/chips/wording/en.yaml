# What a chip or an option is called
by: "By {name}"
by_day: By day
by_week: By week
by_month: By month
by_quarter: By quarter
by_year: By year
by_fiscal_quarter: By fiscal quarter
by_fiscal_year: By fiscal year
of_record: "{record} {name}"
of_kind: "{records}: {kind}"
namesake: "{name} (#{key})"
"yes": "Yes"
"no": "No"
top: "Top {count}"
bottom: "Bottom {count}"
first: "First {count}"

# What stands in the chat for a click
changed: "Change to: {chip}"
added: "Add: {chip}"
removed: "Remove: {chip}"

unfit: That change does not fit this answer.
