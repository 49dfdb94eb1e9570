"""Lines and numbers that come from programs, and not from watched files."""
