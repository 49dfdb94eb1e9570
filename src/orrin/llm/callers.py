"""The allowlist: those on whose behalf an LLM may be called."""

ANSWER = "answer"
GOAL = "goal"
BRIEF = "brief"
INCIDENT = "incident"
SKILL = "skill"
TEST = "test"
FINE_TUNING = "shaping"

ALLOWED = frozenset({ANSWER, GOAL, BRIEF, INCIDENT, SKILL, TEST, FINE_TUNING})
