"""The gate to a large language model, and what stands behind it."""
