"""The cycle, its stages and the inner loop."""
