"""The only way to a provider."""
