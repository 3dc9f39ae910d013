"""How large a prompt is, judged without the model's own tokenizer."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fidara_core.api.turn import Prompt

# Prose takes about four bytes a token, and identifiers, JSON and Chinese about three.
BYTES_PER_TOKEN = 3
# A chat template's role markers, and the acknowledgement that may follow a part.
TOKENS_PER_PART = 16
# Tokenizers first split a text into words, numbers and runs of signs, and seldom join two of those.
_PIECE = re.compile(r"[^\sA-Za-z0-9]?[A-Za-z]+|[0-9]+|[!-/:-@\[-`{-~]+")


def estimate_tokens(text: str) -> int:
    """The tokens in a text, erring on the high side."""
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def prompt_size(prompt: "Prompt") -> int:
    """The figure that is held against a model's `context_tokens`."""
    return sum(estimate_tokens(text) + TOKENS_PER_PART for text in (prompt.instructions, *prompt.parts))


def fewest_tokens(prompt: "Prompt") -> int:
    """Errs on the low side: a server that counts fewer has not read it all."""
    return int(0.95 * sum(len(_PIECE.findall(text)) for text in (prompt.instructions, *prompt.parts)))
