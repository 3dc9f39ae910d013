not_found_funnel: There is no such funnel.
too_many_funnel: There are {limit} funnels already. Delete one first.
taken_funnel: "This replaces the funnel “{name}”, which is kept as an earlier version."
taken_unseen_funnel: "This replaces a funnel of that name that your access or today's catalogue cannot run. It is kept as an earlier version."
unworkable_funnel: "This funnel cannot be worked out. {reason}"
offer_funnel: "{name} (funnel)"

not_found_prediction: There is no such prediction.
too_many_prediction: There are {limit} predictions already. Delete one first.
taken_prediction: "This replaces the prediction “{name}”, which is kept as an earlier version."
taken_unseen_prediction: "This replaces a prediction of that name that your access or today's catalogue cannot run. It is kept as an earlier version."
unworkable_prediction: "This prediction cannot be worked out. {reason}"
offer_prediction: "{name} (prediction)"
