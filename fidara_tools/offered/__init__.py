"""The questions that the chat offers, between English and a user's language.

They are made in English, which the direct planner reads. Each is a few fixed forms around the catalogue's labels,
so it can be put into any language that has those forms, and back again when the user picks it.
"""

from fidara_tools.offered.forms import in_english, in_language

__all__ = ["in_english", "in_language"]
