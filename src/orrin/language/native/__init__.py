"""The native language model: a small transformer that learns from what Orrin reads."""
