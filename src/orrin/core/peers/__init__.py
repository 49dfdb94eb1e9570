"""Observers of the loop. Each proposes candidates, which must win like any other."""
