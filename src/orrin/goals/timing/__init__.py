"""Time phrases: finding them in a request, reading them, and resolving them to a schedule."""
