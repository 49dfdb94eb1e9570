import pytest
from pydantic_monty import Monty


@pytest.fixture(scope="session")
def in_sandbox():
    """Runs a module's `run` on each row."""
    with Monty() as pool:

        def run(source, rows):
            with pool.checkout() as session:
                session.feed_run(source)
                return session.feed_run("[run(*row) for row in rows]", inputs={"rows": rows})

        yield run
