"""Everything that needs PyTorch. It runs in a child process, and nothing else imports it."""
