"""What an LLM is used for. Each use has a rival that needs none."""
