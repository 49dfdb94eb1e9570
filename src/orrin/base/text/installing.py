"""How to add a package to the environment that Orrin runs in."""

import shlex
import sys
from importlib.util import find_spec


def install_command(package: str) -> str:
    """An environment that uv made has no pip."""
    if find_spec("pip"):
        return shlex.join([sys.executable, "-m", "pip", "install", package])
    return shlex.join(["uv", "pip", "install", package, "--python", sys.executable])
