"""Whether the terminal gets colour. Output that is piped never does."""

import os


def colour_choice() -> bool | None:
    """The `color` argument of `typer.echo`, where None means only on a terminal."""
    return False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None
