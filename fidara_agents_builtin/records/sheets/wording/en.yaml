# Reading
empty_file: The file is empty.
not_a_sheet: This is not a spreadsheet that can be read. Save it as xlsx, xls, xlsb, ods, csv, tsv or txt.
broken_workbook: The workbook is damaged, or is not a spreadsheet. Open it, and save it again as xlsx or csv.
password: The workbook has a password. Save a copy without one.
too_many_rows: A sheet may have at most {rows:,} rows. Split the file, or delete stray cells far below the table.
too_many_columns: A sheet may have at most {columns:,} columns.
too_many_cells: A file may span at most {cells:,} cells. Split it, or delete stray cells far from the table.
too_large_unpacked: The workbook unpacks to more than {megabytes} MB. Split it into smaller files.
too_large_to_read: The workbook takes too much memory or time to read. Split it, or delete stray cells far from the table.
too_large_to_open: The workbook is too large to be changed or calculated here, as that needs more than {megabytes} MB of it unpacked. Split it into smaller files.
unsplittable: The text cannot be split into rows and columns. A quotation mark may have been left open.
open_quote: A quotation mark in row {row} is never closed. Close it, or save the file again from a spreadsheet.
too_many_fields: Row {row} has {found} fields, but the header has {width}. Put a value that holds the separator in quotation marks.
which_dates: The column “{column}” has dates such as {example}, which are ambiguous. Does the day or the month come first?
which_decimal: The column “{column}” has numbers such as {example}, which are ambiguous. Is the decimal mark a point or a comma?
day_first: Day first (31/12/2025)
month_first: Month first (12/31/2025)
point: A point (1,234.50)
comma: A comma (1.234,50)
how_to_settle: "{question} Say so with PUT /files/{file_id}/conventions, setting {about} to {ways}."
kind_integer: numbers
kind_decimal: numbers
kind_date: dates
kind_datetime: dates
kind_boolean: true or false
kind_string: text
odd_cells: "Some cells in “{column}” are not {kind}: {cells}."
mixed_units: The column “{column}” mixes {units}, so it is read as text.
totals_left_out: "Rows of totals are not read as data: {rows}."
several_tables: {other: "This is one of {count} tables on its sheet."}
too_many_tables: Only the first {most} tables of this sheet are read. Put the others on another sheet.
headings_read: The headings between the rows are read as the column “{column}”.
group_column: Group
guessed_encoding: The file does not state its encoding, and was read as {encoding}. If letters look wrong, save it as “CSV UTF-8”.

# Files
no_such_sheet: The file has no sheet “{sheet}”.
table_label: "“{name}” row"
further_table: "{sheet}, table {number}"
no_such_row: Row {row} is not a row of the table.
no_rows: The sheet “{sheet}” has no rows under its header.
converted: The new version is an xlsx with the original's values. To keep formats and formulas too, upload the file as xlsx.
not_calculated: "Formulas that will show their values only once the file is opened: {count}."
typed_cell: Typed into {cell}.
cell_has_formula: This cell holds a formula. Change the cells that it reads.
uploaded: Uploaded an edited copy.
restored: Went back to version {version}.

# Operations
added_column: "Added “{column}” as a formula ({formula})."
column_is_full: The column “{column}” has no empty cell. Ask for a column with another name.
renamed: Renamed “{old}” to “{new}”.
formatted: Formatted {columns}.
the_header: the header
no_header: This sheet has no header row. Add one, and upload it again.
added_totals: Added totals in row {row}, for {columns}.
totals_are_there: Row {row} already holds those totals.
nothing_to_total: No column holds figures that can be added up. Name the columns to total.
has_subtotals: The table has subtotals between its rows, which this change would spoil. Take them out first.
added_subtotals: Added subtotals by “{column}”, on a copy of the table in the sheet “{sheet}”.
subtotals_sheet: By {column}
subtotal: Subtotal ({group})
blank: blank
total_sum: Total
total_average: Total (average)
total_min: Total (lowest)
total_max: Total (highest)
total_count: Total (count)
stored_as_values: "Cells that held a number or a date as text now hold the value: {count}."
sorted: Sorted by {columns}.
sort_merged: Rows that share merged cells cannot be sorted. Unmerge them first.
sort_breaks_formula: The formula in {cell} reads a range of these rows, and a sort would change its result. Nothing was changed.
sort_breaks_lookup: The formula in {cell} looks up the nearest value in this table, and is right only in its present order. Nothing was changed.
sort_breaks_running: "{cell} is in a column that runs down the rows, but does not follow that column's formula, so a sort would spoil it. Nothing was changed."
sort_by_running: “{column}” is worked out from the order of the rows, so they cannot be sorted by it.
sort_headings: The rows stand under headings, which a sort would part them from. Nothing was changed.
runs_anew: The formulas in {columns} now run down the new order.
column_is_headings: “{column}” is read from the headings between the rows, and has no cells to change or calculate with.
changes_other_result: That would change the result of the formula in {cell}, outside the table's rows. Nothing was changed.
cannot_check_formula: The formula in {cell} reads these cells and cannot be worked out here, so its result might change. Nothing was changed.
no_room_beside: There is no free column beside the table, as {cell} is in use. Insert one in your spreadsheet program, and upload the file again.
no_room_below: There is no free row under the table, as {cell} is in use. Insert one in your spreadsheet program, and upload the file again.
hides_neighbour: That would hide or show {cell} too, which stands beside the table. Nothing was changed.
filter_is_taken: The sheet's one filter belongs to the table at {cell}. Remove it there, or format this one as an Excel table.
runs_into_neighbour: After that change, it would no longer be clear where the table ends. Nothing was changed.
total_has_hidden:
  one: "They include the hidden row."
  other: "They include the {count} hidden rows."
total_skips_hidden:
  one: "They leave out the row that the filter hides."
  other: "They leave out the {count} rows that the filter hides."
formulas_lack_numbers:
  one: "It is empty in {count} row that lacks a number to work with."
  other: "It is empty in {count} rows that lack a number to work with."
filtered: The filter shows {showing:,} of {rows:,} rows. The others are hidden, not deleted.
filter_hides_all: No row passes that filter, so nothing was changed.

# Fills
filled:
  one: "Filled {count} cell."
  other: "Filled {count} cells."
cells_kept:
  one: "{count} cell already had a value, and was left alone."
  other: "{count} cells already had a value, and were left alone."
refreshed:
  one: "Refreshed: {count} cell changed."
  other: "Refreshed: {count} cells changed."
refreshed_none: "Refreshed: nothing has changed."
refresh_note: Refreshed from the app.
edits_kept:
  one: "{count} cell that you edited was left alone."
  other: "{count} cells that you edited were left alone."
gaps_probable:
  one: "{count} name was matched by a close spelling: {names}."
  other: "{count} names were matched by a close spelling: {names}."
gaps_several:
  one: "{count} name is unclear, so its row is empty: {names}."
  other: "{count} names are unclear, so their rows are empty: {names}."
gaps_none:
  one: "{count} name matches no record that you can see: {names}."
  other: "{count} names match no record that you can see: {names}."
rows_unfilled:
  one: "{count} more row was left empty, and is marked with the reason."
  other: "{count} more rows were left empty, and are marked with the reason."
unreadable_period: This row's period cannot be read. Write it like 2025-03, Mar 2025, Q1 2025 or 2025.
unseen_rows: A figure in this row may rest on records outside your access, so it is left empty.
formulas_unseen:
  one: "It is left empty in {count} row, whose figure may rest on records outside your access."
  other: "It is left empty in {count} rows, whose figures may rest on records outside your access."
filled_from_seen: The figures go by the records that you can see.
several_values: The app has more than one value for this row.
name_probable: Taken to mean {label}.
name_several: It is not clear which record “{text}” means.
name_none: No record that you can see matches “{text}”.
name_skipped: You chose to leave “{text}” out.
ambiguous_header: The header “{column}” could be read with the day or the month first. Write it like 2025-04-03.
no_periods: No cell of “{column}” names a period. Write them like 2025-03, Mar 2025, Q1 2025 or 2025.
fill_cut: The app's result may have been cut short, so nothing was filled. Fill fewer rows or periods at a time.
fill_mixed_units: The figures are in different units ({units}), so nothing was filled. Add a column that gives each row's.
fill_many_periods: More than {most} periods can be filled at once only if they are all of one length.
fill_too_large: At most {most:,} cells can be filled at once.
too_many_names: "{table} has too many records to match a sheet's names against."
nothing_to_refresh: Nothing in this file was filled from the app, so there is nothing to refresh.
filled_elsewhere: This file was filled by someone else, or in a chat that has been deleted, so it cannot be refreshed. Empty the filled cells, and fill them again.
cannot_refresh: The fill no longer fits this file, or your access. Go back to an earlier version, and fill it again.
own_value: "{table}: {column}"
sources_sheet: Sources
source_sheet: Sheet
source_cell: Cell
source_column: Column
source_record: Record
source_period: Period
source_as_of: As of
source_query: Query

# Comparisons
comparison: "{figure} ({during}): {actual} against {planned} in “{column}”, {difference}."
comparison_of_named: "{figure} ({during}) for {names}: {actual} against {planned} in “{column}”, {difference}."
comparison_of_rows: "{figure} ({during}) for the {count:,} that can be compared: {actual} against {planned} in “{column}”, {difference}."
comparison_by_row: "{figure} ({during}) is set against “{column}”, row by row."
above: which is {by} above  # the {difference} of a comparison: the app's figure is that much above the sheet's
below: which is {by} below
level: which is the same
furthest_above: "Furthest above: {names}, by {by}."
furthest_below: "Furthest below: {names}, by {by}."
still_running: "{period} is still running, so the app's figure is not yet the whole of it."
nothing_compared: None of the sheet's figures can be compared with the app's.
taken_as: "Matched by a close spelling: {names}."
left_not_in_app: "Not compared, as no record that you can see has the name: {names}."
left_unclear: "Not compared, as it is not clear which record is meant: {names}."
left_no_period: "Not compared, as a period cannot be read: {names}."
left_unseen: "Not compared, as they may have records outside your access: {names}."
left_no_app_figure: "Not compared for periods in which the app has no figure yet: {names}."
left_not_in_sheet: "Not compared where the sheet has no figure: {names}."
no_leftovers: The app may also have figures for names that the sheet lacks. They could not be listed.
reason: Why not compared
reason_not_in_app: Name not found in the app
reason_unclear: Not clear which record is meant
reason_no_period: Period cannot be read
reason_unseen: May be outside your access
reason_no_app_figure: No figure in the app yet
reason_not_in_sheet: No figure in the sheet
difference: Difference
no_name: (blank)
all_time: all time
and_more: {other: "{names} and {count} more"}
comparison_reading: "{reading} ({during}), against “{column}” in the sheet"
leftovers_reading: Not compared, and so in no total
nothing_matched: No name in “{columns}” matches a record that you can see, so there is nothing to compare.
other_unit: The sheet's figures are in {theirs} and the app's in {ours}, so they cannot be compared.
periods_overlap: The sheet's periods overlap, so some days would count twice. Name columns whose periods do not.
repeated_row: “{name}” has several rows for one period, and this figure cannot be added up.

# Imports
step_matching: Matching names
step_checking: Checking the rows with the app ({percent}%)
needs_fields: "{label} needs {fields}, which no column gives. Name the column, or say what every row should get."
import_is_running: This file is being imported. Wait for that to end, or stop it.
rows_shown:
  one: "Only the {count} row that is shown"
  other: "Only the {count} rows that are shown"
rows_all:
  one: "The {count} hidden row"
  other: "All {count} rows"
hidden_not_imported:
  one: "{count} hidden row is left out."
  other: "{count} hidden rows are left out."
hidden_included:
  one: "This includes {count} row that is hidden in the sheet."
  other: "This includes {count} rows that are hidden in the sheet."
hidden_unknown: Any rows that your xls or xlsb file hides or filters out are included too. To leave them out, save it as xlsx and attach that.
rows_not_chosen: Some rows of this sheet are hidden. Ask for the import in the chat, or set its `rows` to "shown" or "all".
no_import: This file has no import to check.
cell_is_error: The cell holds the error {text}.
cell_is_odd: "“{text}” cannot be read: this field takes {kind}."
count_saved:
  one: "{count} row saved"
  other: "{count} rows saved"
count_skipped:
  one: "{count} row skipped"
  other: "{count} rows skipped"
count_unclear:
  one: "{count} row sent with no clear result"
  other: "{count} rows sent with no clear result"
changed_during_check: The file changed while it was being checked. Check it again.
count_ready:
  one: "{count} row ready"
  other: "{count} rows ready"
count_unmatched:
  one: "{count} name unmatched"
  other: "{count} names unmatched"
count_probable:
  one: "{count} name matched by a close spelling"
  other: "{count} names matched by a close spelling"
count_invalid:
  one: "{count} row with a problem"
  other: "{count} rows with a problem"
count_unchanged:
  one: "{count} row already up to date"
  other: "{count} rows already up to date"
count_same_batch:
  one: "{count} row repeated in the file"
  other: "{count} rows repeated in the file"
count_written:
  one: "{count} row imported before"
  other: "{count} rows imported before"
count_edited:
  one: "{count} row edited since it was imported"
  other: "{count} rows edited since they were imported"
count_exists:
  one: "{count} row already in the app"
  other: "{count} rows already in the app"
count_in_doubt:
  one: "{count} row sent before with no clear result"
  other: "{count} rows sent before with no clear result"
edits_can_update: An edited row is not added again. You can update its record from the card.
edits_are_held: An edited row is not added again. Make the change to its record in the app.
imported_before: This file seems to have been imported already.
row_problem: "Row {row}: {message}"  # {message} is a whole sentence
more_problems: Other rows have a problem too.
document_has_problems: I cannot add it until every line is in order.
card_edits_dropped: This card is made from the file, without what you changed on the earlier one.
document_rows_differ: "The rows differ in {field}, and I add one record with its lines at a time."
columns_unused: "Not imported: {columns}."
problem_column: Import problem
failed_file: "{name} (failed rows)"
