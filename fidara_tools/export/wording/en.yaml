total: Total
partial: "{period} (part period)"
namesake: "{name} (#{key})"
notes: Notes
note: Note
incomplete: {other: "Incomplete: these are only the first {count} rows. Narrow the question to get all."}
both_ends: The first and last {half} of {count} rows.
cited_rows: "{shown} of {count} rows: the first, the last, and those that the text cites."
read_as: Read as
default_applied: Default applied
name_matched: Name matched
taken_as: “{typed}” was taken as {matched}
rows: Rows
complete: "{count}, complete"
as_of: As of
access: Access
may_see: What {name} may see
made_from: Worked out from
results: Results
not_answered: Not answered
sources: Sources
question: Question
answer: Answer
sheet: Sheet
cut_to_fit: " … [cut to fit a cell; the CSV export holds all of it]"
too_many_for_excel: This answer has more rows than an Excel sheet can hold. Export it as CSV.
no_result: This answer has no such result.
no_rows: This answer has no rows to export.
no_pdf: "PDF export is not installed on this server. Its operator can add it with `pip install 'fidara[pdf]'` and the Pango library. Word export works without it."
file_incomplete: INCOMPLETE  # ends the name of a file: one word

# The names of Excel sheets: at most 14 characters, with none of [ ] : * ? / \ ' !
tab_answer: Answer
tab_rows: rows  # after another sheet's name: "Answer rows"
tab_chart: chart data
