"""Setting goals, the steps that pursue them, and delivering what they come to."""
