"""Renaming and filing: noticing a habit, writing its rule, and carrying it on with approval."""
