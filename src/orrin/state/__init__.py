"""Answers to questions about how things stand: from incidents, logs and the host."""
