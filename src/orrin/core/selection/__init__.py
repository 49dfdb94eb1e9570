"""Choosing one function a cycle, and learning from how it turns out."""
