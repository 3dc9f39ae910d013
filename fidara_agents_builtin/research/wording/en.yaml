switch: Research
switch_hint: "Deep Research: a cited report, in a few minutes"
switch_placeholder: What to research?
started: Researching. This can take a few minutes, and it goes on if you close the chat.
no_model: Research needs a language model, and none is set here.
may_not_see: Research shows the language model the rows that it finds, which is switched off here. Ask each part as a question of its own.
no_question: I could not turn that into questions about your data. Say what you want to understand, and over which period.
nothing_found: "None of the parts of this question could be answered. {reasons}"
step_outline: Planning the research
step_review: Following up on the findings
step_write: Writing the report
step_check: Checking every figure
closed: The data for it is not available to you.
no_data: No data was found for it.
unclear: It can be read in more than one way. Ask it as a question of its own.
no_match: A name in it matches no record that you can see.
no_plan: No query was found that answers it.
too_many_rows: It needs more rows than may be fetched at once.
query_failed: The app could not run its query.
model_failed: The language model gave no usable reply.
analysis_failed: The calculation could not be completed.
out_of_budget: The research ran out of its time or its model calls.
cut: "This covers only the first {count} of a ranking, so any total leaves out the rest."
not_written: The text of this report could not be written. These are the results that were found.
no_summary: The findings are below.
findings: Findings
