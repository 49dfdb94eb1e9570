"""Sensors. Each turns a part of the world into percepts, and posts them to the inbox."""
