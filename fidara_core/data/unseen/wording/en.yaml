scope_note: Limited to {note}.
scope_unworded: Limited to the {rows} that your access allows.
going_by: "{sentence}, going by the {rows} that you can see."
goes_by: This goes by the {rows} that you can see.
any_rows: records
no_match: No {label} that you can see matches “{typed}”. Check the spelling, or try a part of the name.
differences_left_empty: A figure that is set against your sheet is left empty where it may rest on records outside your access.
mine_is_visible: I took your {rows} to be all those that you can see, whoever their “{column}” is.
none_is_mine: "None of the {rows} is yours: none has you as its “{column}”."
none_visible_is_mine: "None of the {rows} that you can see is yours: none has you as its “{column}”."
no_budget: There are no {rows} for {periods}.
no_seen_budget: There are no {rows} that you can see for {periods}.
time_until: the time {until}
budget_is_whole: The {rows} are for the whole of {period}, and not for a part of it.
thin_budget: There are fewer {rows} for {periods} than for the rest.
nothing_to_compare: So there is nothing to compare with.
like_for_like: That time is left out of both sides.
same_months: Those months are left out of both periods.
in_both_periods: "{label} for matching months"  # a column's heading, where two periods are compared
where_budgeted: "{label} where budgeted"  # a column's heading: "Revenue where budgeted"
left_out_amount: "{label} left out of the comparison: {amount}."
left_out: "{label} there is left out of the comparison."
no_part: those with no {label}  # stands for a name in `no_budget`: "those with no region (May 2026)"
not_like_for_like: So the figures that are compared may not cover the same months.
budget_runs_on: The {rows} here run to the end of {last}, which is still to come, so they cover more time than has passed.
no_field: Your access leaves nothing to compare with, so I cannot tell {labels}.
unknown: "{label} (not known with your access)"  # the heading of a column that is left empty
outside_left_empty: A figure is left empty where the records behind it are outside your access.
zeros_left_out: Those with no {rows} that you can see are left out, and not counted as zero.
none_seen: The records found may still have {rows} that you cannot see.
no_rows_seen: That does not show that there are none.
one_sided: "“{label}” rests in part on only the {rows} that you can see, so it is not the overall figure."
