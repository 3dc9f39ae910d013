step_scout: Finding the right tables
step_plan: Planning the query
step_retry: Correcting the plan
step_critique: Checking the plan
step_query: Fetching the data
unsure: I'm not sure how to answer that from your data. Try saying which records, figure and period you mean.
missing_data: I can't find that in the data that I can read.
unsure_change: No language model is set, and I cannot make that change without one. Ask the whole question instead.
as_of_today: This figure is as it stands today, so the period no longer applies.
passed_over: This builds on my last answer, and not on the message that I could not answer.
lowest_of_some: Those with nothing to count are not ranked.
which_one: Which do you mean?
which_amount: Which amount do you mean by “{word}”?
not_applied: "Note that this answer does not use {words} from your question."
read_as: I read “{typed}” as “{word}”.
read_only: I read this as “{question}”
asked_afresh: I took this as a new question, so the last answer's period and filters do not apply.
name_as: "{name} ({kind})"
by_change: By the size of the change
by_growth: By the percentage of the change
card: Here is what I have on {name}.
last_month: Last month
last_quarter: Last quarter
last_year: Last year
year_to_date: This year so far
which_value: "{label}: nothing that you can see matches “{typed}”. Do you mean one of these?"
only_largest_groups: "The whole answer has more than {most:,} rows. These are the {count:,} that rank highest by “{figure}”."
only_first_groups: "The whole answer has more than {most:,} rows. These are the first {count:,}."
no_such_code: No record that you can see matches “{typed}”.
