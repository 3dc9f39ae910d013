"""Figures for a sentence that a model writes, and a check that its "rose" and "fell" agree with them."""

from fidara_tools.quoting.directions import Quoted, with_true_directions
from fidara_tools.quoting.foreign import AMOUNT_WORDS
from fidara_tools.quoting.quotes import quote, quote_cell, quote_difference

__all__ = ["AMOUNT_WORDS", "Quoted", "quote", "quote_cell", "quote_difference", "with_true_directions"]
