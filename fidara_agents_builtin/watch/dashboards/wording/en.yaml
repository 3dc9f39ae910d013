no_dashboard: This dashboard does not exist.
no_tile: This tile is no longer on the dashboard.
no_part: This answer has no such result.
no_filter: The dashboard cannot be filtered by this.
bad_period: This is not a period. Check that it does not end before it starts.
not_yours: Only its author can change this dashboard.
admins_only: This dashboard is published, so only an admin can change it.
unknown_role: Nobody with the role “{role}” has opened the chat yet.
nearest_role: Did you mean “{role}”?
too_many_dashboards: You can have {limit} dashboards. Delete one to add another.
too_many_tiles: A dashboard can have {limit} tiles. Remove one to add another.
too_many_filters: A dashboard can have {limit} filters. Remove one to add another.
untitled: My dashboard
about: "{topic} dashboard"

# What a tile says
hidden_title: Not available to you
hidden_tile: This tile rests on data that you do not have access to.
tile_failed: This tile could not be loaded.
tile_slow: This tile took too long to load.
period_unfit: The dashboard's period does not apply to this tile.
filter_unfit: The filter “{name}” does not apply to this tile.
all_time: All time

# What a dashboard says
opened: Here is “{title}”.
empty: “{title}” has no tiles yet. Pin an answer to add one.
tiles_hidden:
  one: One tile is not available to you.
  other: "{count} tiles are not available to you."
tile_missing: "“{title}” is missing. {reason}"
nothing_to_export: This dashboard has no rows to export.
period_line: "Period: {period}"
filter_line: "{name}: {values}"
made_for: Made for {name} on {time} ({timezone}), with their access.
no_rows: No rows match.

# By message
made: I made “{title}” and saved it with your dashboards.
several:
  one: Here is one result.
  other: Here are {count} results.
not_read: I could not answer “{question}”. Ask it by itself, and then pin the answer.
what_about: I could not tell what to put on it. Name a subject, as in “a sales dashboard”, or list the questions, as in “a dashboard with revenue by month and top 5 customers”.
which_dashboard: I could not tell which dashboard you mean. Open it first, or give its name in quotes.
which_tile: I could not tell which tile “{words}” means. Give its title, or its place, as in “the second tile”.
change_not_read: I could not read that change. Try “add revenue by month”, “remove the last tile”, “last quarter” or “add a filter for region”.
view_unsuited: That view does not suit this tile.
delete_by_hand: To delete a dashboard, open it and choose Delete in its menu.
your_dashboards: Here are your dashboards.
added: I added it to “{title}”.
changed: I changed “{title}”.
nothing_to_pin: There is no answer here that can be pinned. Ask your question first.

# A company's departments, as the {topic} of a dashboard's title.
department_sales: Sales
department_finance: Finance
department_inventory: Inventory
department_purchasing: Purchasing
department_operations: Operations
department_support: Support
department_marketing: Marketing
