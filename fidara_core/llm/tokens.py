"""How large a prompt is, judged without the model's own tokenizer."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fidara_core.api.turn import Prompt

# Prose takes about four bytes a token, and identifiers, JSON and Chinese about three.
BYTES_PER_TOKEN = 3
# A chat template's role markers, and the acknowledgement that may follow a part.
TOKENS_PER_PART = 16


def estimate_tokens(text: str) -> int:
    """The tokens in a text, erring on the high side."""
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def prompt_size(prompt: "Prompt") -> int:
    """The figure that is held against a model's `context_tokens`."""
    return sum(estimate_tokens(text) + TOKENS_PER_PART for text in (prompt.instructions, *prompt.parts))
