"""Finds the sentence that answers a question, without a language model."""
