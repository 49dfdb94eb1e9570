"""`orrin demo`: the daemon, in a throw-away home, watching a scripted shop."""

import signal
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from orrin.base.home import Home
from orrin.surfaces.cli.daemon import Shutdown, go_live, listen
from orrin.surfaces.cli.running import NoBrowser, Port

app = typer.Typer(rich_markup_mode=None)


@app.command()
def demo(port: Port = 0, no_browser: NoBrowser = False) -> None:
    """See Orrin at work on a scripted scenario. Nothing is kept."""
    scratch = TemporaryDirectory(prefix="orrin-demo-", ignore_cleanup_errors=True)
    shutdown = Shutdown(last_act=scratch.cleanup)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, shutdown.stop)
    with scratch as folder, ExitStack() as stack:
        from orrin.agent import Orrin
        from orrin.surfaces.demo import Shop

        listener = stack.enter_context(listen(port or 0))
        home = Home(Path(folder, "home"))
        home.path.mkdir()
        home.config.write_text("embeddings = false\n")  # so that nothing is downloaded
        agent = stack.enter_context(Orrin(home.path))
        shop = stack.enter_context(Shop(Path(folder, "shop"), agent))
        terminal = go_live(
            stack, agent, listener, shutdown, shutdown.stop, open_browser=not no_browser, demo=True
        )
        terminal.say("This is a demo: the loop is real, the shop is a script. Ctrl-C removes both.")
        terminal.say(f"Other commands reach it with ORRIN_DATA_HOME={home.path}")
        shop.play(lambda pause: shutdown.asked.wait(pause.total_seconds()))
        shutdown.asked.wait()
