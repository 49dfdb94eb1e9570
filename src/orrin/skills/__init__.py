"""Self-written code: how it is written, reviewed, checked, kept and run."""
