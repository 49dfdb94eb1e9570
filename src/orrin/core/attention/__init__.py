"""The global workspace, and the gate between reacting and deliberating."""
