"""Wiring, and the two ways of driving the workers: in turn, or each on a thread."""
