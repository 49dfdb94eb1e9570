"""Watched logs."""
