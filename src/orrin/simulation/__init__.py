"""The real loop in a simulated world."""
