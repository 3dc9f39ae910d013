more_items: {other: "{count} more"}  # the last item of a list that is cut short: "a, b and 5 more"

# Requests that are turned down
not_found: There is no such item. It may have been deleted.
admins_only: Only an administrator may do this.
rate_limited: {one: "That is too many questions at once. Try again in {count} second.", other: "That is too many questions at once. Try again in {count} seconds."}
no_share: This link does not exist, or has been revoked.
message_or_choice: Send either a message or a choice.
message_too_long: A message may have at most {limit:,} characters.
no_files_taken: This chat takes no files.
file_type_not_taken: "This chat takes only these kinds of file: {extensions}."
mixed_files: These files are of different kinds. Send each kind in a message of its own.
no_such_agent: There is no agent of that name.
reads_no_files: "{name} cannot read a file. Remove the file, or ask about it in a plain message."
no_such_choice: That is not one of the options.
bad_timezone: That is not the name of a time zone. One looks like Europe/Paris.
bad_argument: "{name} is not valid: {reason}."
the_request: The request
item_number: no. {number}  # the place of an item in a list
input_missing: it is missing
input_extra_forbidden: there is no such field
input_literal_error: it must be {expected}
input_string_pattern_mismatch: it is empty, or not in the expected form
input_string_too_short: it is empty or too short
input_string_too_long: it can have at most {max_length} characters
input_too_short: it needs at least {min_length}
input_too_long: it can have at most {max_length}
input_greater_than_equal: it must be {ge} or more
input_less_than_equal: it must be {le} or less
input_no_letter: it needs a letter or a digit
input_other: it is the wrong kind of value
still_running: That answer is not ready yet.
no_rows: That message has no such result.
not_replayable: That answer cannot be run again, saved or shared.
not_drillable: The rows behind this figure cannot be listed.
pie_unsuited: A pie chart needs up to eight parts that make a whole, so this is shown another way.
view_unsuited: That kind of chart does not suit this result, so it is shown another way.
not_liftable: That default cannot be taken off this answer.
not_editable: This answer cannot be changed by hand.
changed_by_hand: "{question} (changed by hand)"
verified_holds_rows: This plan holds a value that was taken from someone's rows, so it cannot serve everyone. Ask the question again with the value typed out.

# Triage
greeting: Hello! Ask me about your data, and I will look it up.
declined: I can only help with the data in this app. Try asking about that.
refused_bypass: I can't do that. I only show the data that your own access allows.
refused_change: I can't make that change. I can look data up for you.
refused_harmful: I can't help with that.

# Turns that fail
unavailable: That isn't available with your access.
unavailable_restricted: "That isn't available with your access. Restricted: {labels}."
unsure: I couldn't work out how to answer that from your data. Try other words, or one thing at a time.
no_agent: Nothing that is installed can answer that.
no_match: No {label} matches “{typed}”. Check the spelling, or try a part of the name.
too_many_rows: That needs more than {limit} rows, and a part of them would give a wrong figure. Narrow it, for example to a shorter period or to one group, and I will work it out.
cut_fetch: I could not get all the rows that this needs from the app, and a part of them would give a wrong answer. Narrow it, for example to a shorter period or to one group, and I will try again.
query_failed: The app could not run the query for this question. Try again, or ask in a simpler way.
app_unavailable: The app could not be reached. Your message is kept, so try again in a moment.
session_expired: Your session has ended. Sign in to the app again.
bad_catalogue: The app's description of its data is not valid, so nothing was read. An administrator will find the cause in the server's log.
model_failed: "{cause} Your message is kept, so you can try again."
model_rubbish: The language model's reply could not be used. Your message is kept, so try again.
model_may_not_see: That would show the language model a value from your data, which is switched off here. Ask it as a new question, with the value typed out.
store_unavailable: The chat's storage cannot be used just now. Try again in a moment.
crashed: Something went wrong while answering. Your message is kept, so try again.
timed_out: That took too long and was stopped. Your message is kept, so try again.
stopped: Stopped.
too_many_jobs: You already have {limit} jobs running in the background. Wait for one to end, or cancel it.
access_kept_changing: What you may see kept changing while this was being worked on. Please try again.
only_reports_are_public: Only a report can have a public link.
too_many_links: This report already has {limit} public links. Revoke them before you make another.
interrupted: The server stopped before this was answered. Your message is kept, so try again.
withheld: What you can read has changed since this was answered, so it is hidden. Run it again to see what you may see now.
rows_changed: Only the first rows of this answer were kept, and the data has changed since. Run it again to see all its rows.
app_busy: Too many questions are waiting for the app just now. Try again in a moment.
withheld_choice: An option that you chose

# Asks
several_matches: Which {label} do you mean by “{typed}”?
all_of_these: All of these
all_and_more: {other: "All of these and {count} more"}
all_namesakes: All of these and any others of that name
left_out: "{name} – normally left out"
left_out_as: "{name} – normally left out: {notes}"

# Steps
step_reading: Reading your question
step_querying: Fetching the data
step_page: Looking at your screen

# What stands in the chat for a click
asked_drill: Show the records
asked_drill_of: Show the records behind {name}
asked_why: Why did it change?
asked_why_of: "Why did it change: {name}?"
why_of: "Why it changed: {question}"
not_explainable: The change in this figure cannot be explained.
without_default: "{question} (with a default taken off)"
rows_behind: "Rows behind a figure of: {question}"
asked_lift: "Without the default: {note}"

# Results
blank: (blank)
"yes": "Yes"
"no": "No"
unreadable_column: Some values of {label} could not be read, and are left out.
unreadable_values: Some values could not be read, and are left out.
nothing: No rows match.
rows: {one: "Found {count} row.", other: "Found {count} rows."}
first_rows: {other: "Here are the first {count} rows. There are more, so narrow the question to see them all."}
figure: "{label}: {value}."
no_figure: "{label}: no value."
unmatched: "{label}: none, as no rows match."

# Headlines. {label} is the app's name of a figure, of any gender and number, and {group} a name or a period.
group_figure: "{label} {link} {group}: {value}."
highest: "{label} {was} highest {link} {group}: {value}."
lowest: "{label} {was} lowest {link} {group}: {value}."
and_lowest: "The lowest was {link} {group}: {value}."
rose_most: "{label} rose most {link} {group}, by {value}."
fell_most: "{label} fell most {link} {group}, by {value}."
rose_least: "{label} rose least {link} {group}, by {value}."
fell_least: "{label} fell least {link} {group}, by {value}."
size_and_rate: "{size} ({rate})"
rose: "{label} rose by {size}, from {earlier} to {later}."
fell: "{label} fell by {size}, from {earlier} to {later}."
held: "{label} stayed at {later}."
rose_to: "{label} rose by {size}, to {later}."
fell_to: "{label} fell by {size}, to {later}."
held_to: "{label} stayed at {later}."
rose_between: "{label} rose by {size}, from {earlier} in {first} to {later} in {last}."
fell_between: "{label} fell by {size}, from {earlier} in {first} to {later} in {last}."
held_between: "{label} ended at {later} in {last}, the same as in {first}."
none_earlier: "{label}: {later}. There is none in the earlier period to compare with."
none_later: "{label}: none in this period, against {earlier} in the earlier one."
none_in_either: "{label}: none in either period."
none_in: "There is none in {period}."
none_seen_in: "There is none that you can see in {period}."
none_between: "There is none from {first} to {last}."
in_period: "{period}: {sentence}"
largest_part: "The largest part of that change, {size}, came from {group}."
more_than_all: "{group} alone moved by more than that, {size}, while others went the other way."
of_earlier_level: "{sentence} of its earlier level."
it_rose: That is up by {value}.
it_fell: That is down by {value}.
it_held: That is no change.
others_tie: "{sentence} Others changed by just as much."
in_unit: "In {unit}: {sentence}"
highest_at: "{label} {was} highest for this record: {value}."
lowest_at: "{label} {was} lowest for this record: {value}."
all_negative: "{label} {was} below zero in every case."
all_positive: "{label} {was} above zero in every case."
nearest_zero: "The nearest to zero was {link} {group}: {value}."
nearest_zero_tied: "The nearest to zero was {value}, in a tie."
highest_tied: "{label} {was} highest at {value}, in a tie."
lowest_tied: "{label} {was} lowest at {value}, in a tie."
among_shown: "{sentence} That is among the rows shown."
part_period: "{period} (part period)"
days_from_to: "{first} to {last}"
period_running: "{period} is still running."
period_cut: "{period} is only partly covered: {days}."
running_against_part: "{period} is still running, so {days} is compared with {earlier}."
running_against_whole: "{period} is still running, and is compared with the whole of the earlier period."
leap_day_left_out: "{day} has no day to be compared with, so the earlier figures and their total leave it out."
part_as_whole: "{period} is a part period, but counts here like a whole one."
data_begins: "The data begins on {day}."
data_begins_in: "{period} is only partly covered, as the data begins on {day}."
data_ends_in: "{period} is only partly covered, as the data ends on {day}."
data_begins_in_earlier: "The earlier period is only partly covered, as the data begins on {day}."
periods_left_out: Periods with no rows are left out, as there would be too many to list.
tie_kept: "There is a tie for first place by {by}, so all that tie are included."
tie_cut: "The ranking by {by} cuts a tie at place {place}: others with the same value are left out."
own_rows_only: "A {node} counts only what is filed directly under it, not what is under its subgroups."
groups_overlap: "The groups overlap wherever the same thing counts under more than one {by}, so adding up their {figure} gives no true total."
week_of: the week of {day}
week: Week of {day}
quarter: Q{quarter} {year}
no_value: –
points: points
percentage_points: percentage points
snapshot_date: This is the snapshot of {day}, the latest by then.
own_snapshot_date: "“{label}” is the snapshot of {day}."
averaged_over: "“{label}” takes one figure for each {each}."
averaged_count: "“{label}” takes one figure for each {each}, {number} in all."
each_having: "{each} with matching {rows}"  # "customer with matching invoices"
matched: I took “{typed}” to mean {matched}.
dashboard: {other: "Here are {count} results."}
no_such_file: There is no such file.
file_gone: This answer reads a file that you do not have. A file stays with its owner, and is deleted with its chat.
file_changed: The file was changed meanwhile. Try again.
file_quota: Your files would take more than {megabytes} MB. Delete a file, or a chat that has files.
file_withheld: This version holds data that was read with an access that you no longer have. Refresh it, or go back to an earlier version.

# Schedules, and the page behind a mail's link that stops one
no_timers: Schedules are not available in this app.
timer_busy: This is running just now, or has just been changed. Try again in a moment.
stop_title: Stop these messages?
stop_text: This pauses the schedule that sent you this link. You can resume it in the chat.
stop_button: Stop them
stop_done: The schedule is paused. You can resume it in the chat.
stop_gone: This schedule no longer exists, so it sends nothing.
