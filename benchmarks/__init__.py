"""Measurements of the shipped paths with default settings. docs/benchmarks/ has the results."""
