scope_note: Limited to {note}.
scope_unworded: Limited to the {rows} that your access allows.
going_by: "{sentence}, going by the {rows} that you can see."
goes_by: This goes by the {rows} that you can see.
any_rows: records
no_match: No {label} that you can see matches “{typed}”. Check the spelling, or try a part of the name.
differences_left_empty: A figure that is set against your sheet is left empty where it may rest on records outside your access.
