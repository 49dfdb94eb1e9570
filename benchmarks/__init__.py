"""Measurements of the shipped paths with default settings. docs/benchmarks.md has the results."""
