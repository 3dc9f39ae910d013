"""Things that a tenant's admin defines under a name, and that its users ask for by that name."""

from fidara_tools.definitions.shapes import Definition, DefinitionError, Label, Named, Saving
from fidara_tools.definitions.shelf import Shelf

__all__ = ["Definition", "DefinitionError", "Label", "Named", "Saving", "Shelf"]
