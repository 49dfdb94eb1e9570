"""Real processes under long, heavy or rough use, and the fuzzing of the parsers."""
