"""Observed regularities: "B follows A within five minutes"."""
