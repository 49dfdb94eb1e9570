"""Files into passages. The parsers run only in a child process."""
