"""What a connected program, such as a coding agent, may do."""
