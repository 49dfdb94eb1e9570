"""The extractive reader, which points at words in a passage. It runs only in a child process."""
