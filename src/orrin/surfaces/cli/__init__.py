"""The `orrin` command."""

import gc
import os
import sys
import warnings

import typer

from orrin.base.errors import OrrinError
from orrin.base.text.display import printable
from orrin.surfaces.cli.root import app


def main() -> None:
    # Orrin's matrices are small, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for them reads every package's metadata, and one could send users' text elsewhere.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Libraries silence their own, but their filters undo each other when threads import at once.
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    gc.disable()  # until the command is loaded: importing makes many objects and no garbage
    try:
        sys.exit(app(prog_name="orrin", standalone_mode=False))
    except OrrinError as error:
        _fail(str(error), error.exit_status)
    except typer.TyperException as error:
        _fail(error.format_message(), error.exit_code)
    except typer.Abort:
        _fail("cancelled", 1)
    finally:
        gc.freeze()  # spares the interpreter a last collection


def _fail(message: str, status: int) -> None:
    print(f"orrin: {printable(' '.join(message.split()))}", file=sys.stderr)
    sys.exit(status)
