"""Goals: what is to be done, the plan for it, and the Executive that carries it out."""
