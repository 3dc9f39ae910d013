attach: Attach a spreadsheet
attach_a_file: Attach a spreadsheet first, with the paper clip beside the message box.
described: "{file} I can fill it from the app, add formulas and totals, import its rows, or answer questions about it."  # {file} is a whole sentence
file:
  one: "“{name}” has {count} row, with the columns {columns}."
  other: "“{name}” has {count} rows, with the columns {columns}."
file_of_tables: {other: "“{name}” has {count} tables: {tables}."}
table: {one: "{name} ({count} row)", other: "{name} ({count} rows)"}
unsure: I could not work out what to do with the file. Try naming its columns, as in “fill Revenue for last year” or “add a total row”.
read_only: The app lets you make no such change, so the file cannot be imported.
review: Nothing is saved until you press Apply.
needs_attention: It cannot be applied as it is. The card says why.
review_undo: This puts back what your last change replaced. Nothing is saved until you press Apply.
nothing_to_undo: The file is as you attached it, so there is nothing to undo.
cell_set: "In row {row}, “{column}” is now “{text}”."
cell_emptied: "In row {row}, “{column}” is now empty."
no_row_has: No row has “{text}”, so I changed nothing. Give the row's number.
several_rows_have: Several rows have “{text}”, so I changed nothing. Give the row's number.
which_rows: The sheet shows {shown:,} of its {all:,} rows, and hides the others. Which shall I import?
which_year: Which year is “{text}” in?
which_record: Which record is “{text}”?
leave_out: None of these
decide_later: Leave the rest for now
left_for_now: The rows stay marked in the sheet, where you can settle them at any time.
unmatched: "Not found in the app, so not compared: {names}."
left_out_of_figures: They are left out of these figures.
not_applied: "I did not apply: {words}."
step_reading: Reading the file
step_filling: Filling the sheet
step_changing: Changing the sheet

# With no model
which_job: "{file} What shall I do with it?"
which_job_instead: "{file} With no language model set, I can do these with it."
job_import: Import its rows
job_fill: Fill it from the app
job_total: Add a total row
job_compare: Compare it with the app
job_refresh: Refresh what was filled
needs_model: That cannot be worked out from this sheet's headers alone. It needs a language model, and none is set.
which_table: Which table?
which_action: What are these rows?
as_create: New {records} ({count} of {of} columns match)
as_update: Changes to existing {records} ({count} of {of} columns match)
by_action: "{records}, by {action}"  # {action} is the app's name for a way of saving them
which_column: Which column holds “{field}”?
which_target: Which column names the record to change ({field})?
lacks_column: "{label} needs “{field}”, and no column is left to give it. Add one, and attach the file again."
no_field_matches: "No other column's header matches a field of {label}. Name the columns as the app does, and attach the file again."
columns_matched: "Columns: {columns}. Open the file to correct them."
which_key: What does “{column}” hold?
key_option: "{label} ({count} of {of} found)"
not_a_key: Ignore this column
unknown_key: Nothing that you can see in the app matches “{column}”, so the figures cannot go by it. Shall I go on without it?
no_key: No column holds names or periods that match what you can see in the app.
which_figure: What goes in {columns}?
which_new_figure: Which figure shall I add?
which_to_set_against: Which of the app's figures shall I set against {columns}?
which_to_compare: Which of the sheet's figures shall I compare?
which_to_fill: Which column does it go in?
not_read: I cannot read “{words}” without a language model, so none of it is applied.
new_column: A new column
for_every_row: “{value}” in every row
leave_empty: Leave it as it is
nothing_chosen: No column is left to fill, so the file is as it was.
no_figures: The sheet has no column of numbers to compare.
no_figure_fits: The app has no figure for such records.
sum_of: "{column} (sum over {records})"
number_of: Number of {records}
which_period: For which period?
last_year_by_quarter: Last year, by quarter
last_year_by_month: Last year, by month
all_time: All time
cannot_split_by_month: That period cannot be split by month. Name whole years, as in “fill in revenue in 2025 by month”.
cannot_split_by_quarter: That period cannot be split by quarter. Name whole years, as in “fill in revenue in 2025 by quarter”.
cannot_split_by_year: That period cannot be split by year. Name whole years, as in “fill in revenue in 2025 by year”.
column_exists: The sheet already has a column “{column}”, with no empty cell. Empty it or rename it first.
