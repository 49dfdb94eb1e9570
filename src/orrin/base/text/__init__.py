"""Small tools for text that every layer may use."""
