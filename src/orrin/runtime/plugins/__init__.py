"""Finds plug-ins, runs each in a process of its own, and stands in for them in the loop."""
