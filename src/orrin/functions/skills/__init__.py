"""Writing skills, and skills as arms of the bandit."""
