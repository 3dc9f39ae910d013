step_drafting: Reading the change
step_checking: Checking it with the app
read_only: I can't make changes here. I can look data up for you.
no_model: Changing records from a message needs a language model, and none is set.
unsupported: "I can't make that change. Here I can: {actions}."
create: "add a record ({label})"
update: "change a record ({label}: {fields})"
bulk: I change records that you name, up to {limit} at a time. For more, attach a spreadsheet that lists them.
mixed: That takes several kinds of change. Ask for them one at a time.
unclear: I couldn't tell what to change. Name the record, the field and its new value.
approve: A message never saves anything. To save a change, press Apply on its card.
which_target: Which {label} should be changed? Say its name along with the change.
which: Which {label} do you mean by “{typed}”?
missing: "What should I put for: {fields}? Type it here, or use the form."
missing_option: What should {label} be?
use_form: Open a form
cancel: Cancel
cancelled: Nothing was changed.
no_amount: "{label} has no value yet, so it cannot be raised or lowered. Say what it should be."
taken_as: I took “{typed}” to mean {name}.
review: Nothing is saved until you press Apply.
review_undo: This puts back what your last change replaced. Nothing is saved until you press Apply.
fill_in: Fill in what is missing. Nothing is saved until you press Apply.
not_ready: I checked the change as you asked for it, and it needs your attention.
unchanged: "{name} already has that value, so there is nothing to change."
has_twin: "This looks like {name}, which is already in the app, so I held it back."
one_document: I add one record with its lines at a time, and up to {limit} lines.
none_written: "I don't know which one you mean ({label}). If its card is still waiting, apply that first. Otherwise say its name or number."
which_written: Which {label} do you mean?
taken_as_written: I took that to mean {name}.
