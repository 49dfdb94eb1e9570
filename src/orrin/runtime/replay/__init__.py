"""Runs a past log or table through the real loop, on the file's own timestamps."""
