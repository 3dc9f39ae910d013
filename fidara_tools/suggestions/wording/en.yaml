# A question that code could not read
quoted: "“{words}”"
unknown: I don't know what {words} means here.
mostly_unknown: I don't know several of those words.
words_do_not_fit: I could not find one sure way to read that, and I would rather not guess.
no_model: No language model is set, so I understand only everyday wording.
nearest: These come closest.
others: These questions work.
write_needs_model: Changing records from a message needs a language model, and none is set.

# What the chat cannot do
cannot_delete: I cannot delete anything. That has to be done in the app itself.
cannot_contact: I cannot call or write to other people for you. I can list them, and you can download the list.
cannot_pay: I cannot move money.
cannot_run_sql: I do not run SQL from a message. Ask in words instead.
use_download: I cannot make a file from a message. Use Export under an answer.
no_forecast: I forecast only what an administrator has set up, and none of that fits this question.
cannot_draw: I cannot draw maps. I can show a table, or a bar, line or pie chart.
cannot_browse: I know only the data in this app, and cannot look anything up elsewhere.
cannot_advise: I cannot tell you what to do. I can show the figures that the choice rests on.
