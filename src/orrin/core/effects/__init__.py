"""What Orrin has done in the world, and what that is worth."""
