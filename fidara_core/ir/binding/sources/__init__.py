"""What a step reads from: tables with their defaults and parents, and earlier steps."""
