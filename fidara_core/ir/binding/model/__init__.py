"""Values, grains and shared state, with the rules that need nothing else: units, blanks and namesakes."""
