import pytest
from pydantic_monty import Monty

ATTEMPT = """
def attempt(row):
    try:
        return run(*row)
    except ValueError as error:
        if "unlike the examples" not in str(error):
            raise
"""


@pytest.fixture(scope="module")
def in_sandbox():
    """Runs a module's `run` on each row. None stands for a row that it refuses."""
    with Monty() as pool:

        def run(source, rows):
            with pool.checkout() as session:
                session.feed_run(source + ATTEMPT)
                return session.feed_run("[attempt(row) for row in rows]", inputs={"rows": rows})

        yield run
