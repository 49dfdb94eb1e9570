"""What a cycle can do. Each function has a spec, a precondition and a `run`."""
