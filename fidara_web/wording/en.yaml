# HTTP errors
not_found: There is nothing at this address.
method_not_allowed: This address does not take that method.
too_large: The request is larger than 1 MiB.
unreadable: The body could not be read.  # the body of an HTTP request
not_json: "The body is not valid JSON: {fault}."
not_an_object: The body must be a JSON object.
not_multipart: Send the file as multipart/form-data, in a field named file.
file_too_large: A file may be at most {megabytes} MB.
bad_sort: "sort must be one of: {names}."  # `sort` is the name of a parameter, and stays
internal: Something went wrong on our side. Please try again.
unauthorized: Your session has ended or was not recognised. Sign in to the app again.
app_unavailable: The app could not be reached. Try again in a moment.
restarting: The chat is restarting. Try again in a moment.
admins_only: Only an admin may do this.
no_favorite: There is no such favorite.
no_plan: This answer has no plan.
no_row: This answer has no such row.
link_gone: This link does not exist, has expired, or has been revoked.
