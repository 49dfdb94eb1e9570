"""The gate to a large language model, and what stands behind it."""

COMMANDS = {
    "llm": "Choose an LLM, and see what was sent to it.",
}
