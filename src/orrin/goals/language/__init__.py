"""Goals in the user's words."""
