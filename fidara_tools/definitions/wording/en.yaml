not_found: There is no such {noun}.
too_many: There are {limit} {noun}s already. Delete one first.
taken: "This replaces the {noun} “{name}”, which is kept as an earlier version."
taken_unseen: "This replaces a {noun} of that name that your access or today's catalogue cannot run. It is kept as an earlier version."
unworkable: "This {noun} cannot be worked out. {reason}"
