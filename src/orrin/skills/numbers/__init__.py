"""Numbers in logs: noticing them, writing extractors, and watching what those read."""
