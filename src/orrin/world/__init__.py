"""What Orrin has learned about how the world behaves."""
