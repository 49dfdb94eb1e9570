"""Calls straight through the gate."""

from orrin.llm.results import Prompt


def ask(world, caller="answer", **fields):
    prompt = Prompt(**{"instructions": "Be brief.", "text": "Hello?", "origins": ()} | fields)
    return world.features.llm.ask_llm(caller, prompt)
