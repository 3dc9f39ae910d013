# Setting one up
not_available: Schedules and alerts are not available in this app.
confirm_schedule: Here is the schedule. Nothing is sent until you create it.
confirm_alert: Here is the alert. Nothing is checked until you create it.
choose_below: I could not read all of that, so please check the settings below. Nothing is sent until you create it.
nothing_to_watch: There is no answer here that can be run again. Ask your question first, then tell me when to send it.
question_first: I could not read the question in that. Ask it by itself first, then tell me when to send it.
only_to_you: I can send this only to you. A colleague can open your link to it, and schedule it with their own access.
your_schedules: You can pause, run or delete your schedules and alerts here.
one_subject: Give either a message_id or a dashboard_id.
no_schedule: This schedule does not exist.
bad_cron: "This is not a schedule that I can read. Give five cron fields, such as 0 8 * * 1 for Mondays at 08:00."
bad_timezone: This time zone is not known. Give a name such as Europe/Berlin.
too_often: Runs must be at least {minutes} minutes apart.
too_many: You can have {limit} schedules and alerts. Delete one to add another.
needs_one_figure: This alert needs an answer with a single figure, such as a total or a count.
needs_a_period: To compare with the period before, the question must name a period, such as “yesterday” or “this month”.
needs_a_list: An alert on new rows needs a whole list of at most {limit} rows. Narrow the question first.
not_a_percentage: This figure is not a percentage, so its threshold cannot be one.
fixed_dates: This question names fixed dates, so every run covers the same ones.

# When it runs
every_minutes: {other: "Every {count} minutes"}
every_hour: Every hour
every_hours: {other: "Every {count} hours"}
every_day: Every day at {time}
every_workday: Monday to Friday at {time}
every_week: "Every week on {days}, at {time}"
every_month: Every month on day {day}, at {time}
every_month_end: On the last day of every month, at {time}
every_quarter: On the first day of every quarter, at {time}
by_cron: By the cron rule {cron}

# What an alert waits for
figure_lt: The figure is below {value}.
figure_lte: The figure is {value} or less.
figure_gt: The figure is above {value}.
figure_gte: The figure is {value} or more.
figure_eq: The figure is exactly {value}.
figure_neq: The figure is not {value}.
change_falls: The figure is down more than {value} on the period before.
change_falls_at_least: The figure is down at least {value} on the period before.
change_rises: The figure is up more than {value} on the period before.
change_rises_at_least: The figure is up at least {value} on the period before.
change_beyond: The figure is up or down more than {value} on the period before.
when_new_rows: The list has a row that it did not have at the last check.

# What a run says
column_previous: Period before
column_growth: Change
new_rows: "New since the last check: {count} of {total}."
not_checked: "This alert could not be checked. {reason} It stays on, and this is not repeated until a check has worked."
not_run: This schedule could not be run. {reason}
now_paused: It is paused until you resume it.
app_unreachable: The app could not be reached.
dashboard_gone: Its dashboard has been deleted, or is no longer shared with you.
no_figure: The answer no longer has a single figure to compare.
no_earlier_figure: The period before has no figure to compare with.
list_too_long: The list has grown past {limit} rows.

# The mail
subject_alert: "Alert: {title}"
subject_failed: "Could not be run: {title}"
mail_kind_schedule: Scheduled answer
mail_kind_alert: Alert
mail_chart: "Chart: {reading}"
mail_attached: Every row is in the attached Excel file.
mail_some_columns: "Only {shown} of the {count} columns fit here."
mail_too_large: The Excel file was too large to attach. You can export it from your inbox in the chat.
mail_open: Open the app
mail_why: "You set this up in {product}. It runs with your own access. {cadence} ({timezone})."
mail_stop: Stop these emails
mail_stop_in_chat: To stop these emails, open the chat's inbox and pause this under Schedules.
