import pytest


@pytest.fixture
def ask(world):
    """Writes the notes that it is given, and returns the text of the reply."""

    def ask(question, **notes):
        for name, text in notes.items():
            world.write(f"{name}.md", text)
        world.agent.settle()
        return world.agent.say(question).text

    return ask
