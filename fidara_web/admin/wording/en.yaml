metrics: the metric “{name}”
filters: the filter “{name}”
tables: the table “{name}”
columns: the column “{name}”
funnels: the funnel “{name}”
predictions: the prediction “{name}”
verified: the verified question “{name}”
tiles: part of the dashboard “{name}”
schedules:
  one: "{count} schedule"
  other: "{count} schedules"
alerts:
  one: "{count} alert"
  other: "{count} alerts"
favorites:
  one: "{count} favorite"
  other: "{count} favorites"
not_found: There is no such definition.
bad_name: A name is letters, digits and underscores, such as net_revenue or low_stock.
reserved_name: That name is reserved. Choose another.
bad_filter_name: A filter is named after its table, as in invoices.overdue.
no_subject: There is no such table, column or metric.
only_columns_hide: Only a column can be hidden.
unworkable: "This cannot be worked out. {reason}"
too_many: There are {limit} of these already. Delete one first.
one_plan: Only an answer that came from one plan can be verified.
replaces_own: This replaces {what}, which is kept as an earlier version.
replaces_unseen: This replaces a definition of that name that your access or today's catalogue cannot run. It is kept as an earlier version.
replaces_operators: This replaces {what} of the overlay file for everyone, until you delete yours.
word_taken: “{word}” already means {what}.
changes: It changes the figures of {what}.
breaks: It stops {what} from working.
revives: It brings back {what}, built on an earlier definition of this name.
also_deletes: It also deletes {what}, which cannot work without it. All are kept as earlier versions.
uncovers: The overlay file's definition of that name applies again.
export_heading: |
  # The metrics, filters and wording that admins defined in Fidara. This is an overlay: name it in
  # FIDARA_SEMANTICS_FILE, or merge it into the file that is named there.
  # An overlay holds no funnels, predictions or verified questions.
export_left_out: |
  # Left out, because your access or today's catalogue cannot run them: {count}.
no_question: There is no such question.
default_on: a default on {column}  # a rule that leaves some rows out
