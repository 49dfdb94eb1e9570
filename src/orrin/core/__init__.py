"""The cycle and its mechanisms. It knows no feature."""
