"""Fakes and helpers that the tests share."""
