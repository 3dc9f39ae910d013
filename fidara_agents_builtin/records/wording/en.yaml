attach: Attach a spreadsheet
attach_a_file: Attach a spreadsheet first, with the paper clip beside the message box.
no_model: "{file} Working on a file needs a language model, and none is set."
described: "{file} I can fill it from the app, add formulas and totals, import its rows, or answer questions about it."
file: "“{name}” has {rows} rows, with the columns {columns}."
file_one: "“{name}” has 1 row, with the columns {columns}."
unsure: I could not work out what to do with the file. Try naming its columns, as in “fill Revenue for last year” or “add a total row”.
read_only: The app lets you make no such change, so the file cannot be imported.
review: Nothing is saved until you apply it.
which_rows: The sheet shows {shown} of its {all} rows, and hides the others. Which shall I import?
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
