"""The immutable values that stages and surfaces exchange."""
