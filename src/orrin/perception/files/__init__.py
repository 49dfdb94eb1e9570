"""Watched folders and files."""
