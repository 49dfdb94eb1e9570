"""Faults caused in real nginx, gunicorn, PostgreSQL and Redis, and what Orrin tells of them."""
