"""`orrin run`: the agent, its backend and its terminal, in one process."""

import logging
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from orrin.errors import HomeInUseError, InputError
from orrin.home import Home

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_EXIT_WITHIN = 1.7


def serve(paths: Sequence[Path], port: int | None, *, open_browser: bool) -> None:
    stopping = threading.Event()

    def stop(*_: object) -> None:
        threading.Thread(target=_stop_in_time, args=(stopping,), daemon=True).start()

    for number in _STOP_SIGNALS:
        signal.signal(number, stop)
    # A cycle makes many short database calls, and after each must win back the interpreter lock.
    sys.setswitchinterval(0.0005)
    with ExitStack() as stack:
        _start(stack, paths, port, stop, open_browser=open_browser)
        stopping.wait()


def _start(
    stack: ExitStack,
    paths: Sequence[Path],
    port: int | None,
    stop: Callable[[], None],
    *,
    open_browser: bool,
) -> None:
    # Imported here, so that a signal during the slow part of starting is already handled.
    from orrin.cli.connecting import reach
    from orrin.cli.remote import RemoteOrrin
    from orrin.cli.terminal import Terminal
    from orrin.web.backend import Backend

    home = Home.default()
    agent = reach(home)
    if isinstance(agent, RemoteOrrin):
        raise HomeInUseError(f"Orrin is already running on {home.path}; `orrin stop` ends it")
    stack.enter_context(agent)
    if port is None and "port" in agent.settings.model_fields_set:
        port = agent.settings.port
    listener = stack.enter_context(_listen(port, usual=agent.settings.port))
    for path in paths:
        agent.watch(path)

    agent.channels.offer_desktop()
    terminal = Terminal(agent)
    logging.getLogger("orrin").addHandler(terminal)
    bound_port = listener.getsockname()[1]
    agent.start(restart=lambda: _restart(bound_port))
    backend = Backend(agent, listener, stop)
    backend.start()
    stack.callback(backend.stop)
    agent.home.announce(bound_port)

    watched = ", ".join(watch.path for watch in agent.status().watches)
    terminal.say(f"Watching {watched or 'only this machine; add more with `orrin watch PATH`'}")
    # Redirected output ends up in log files, so it gets a link that works only once.
    terminal.say(f"Open {backend.link if sys.stdout.isatty() else backend.one_time_link()}")
    terminal.start()
    if open_browser and _has_desktop():
        threading.Thread(
            target=webbrowser.open, args=(backend.one_time_link(),), daemon=True
        ).start()


def _listen(port: int | None, usual: int) -> socket.socket:
    """A port that was asked for must be had. The usual one gives way to any that is free."""
    try:
        return socket.create_server(("127.0.0.1", usual if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0, usual)
        raise InputError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser over the thought stream."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _restart(port: int) -> None:
    command = ["-m", "orrin", "run", "--no-browser", f"--port={port}"]
    os.execv(sys.executable, [sys.executable, "-P", *command])


def _stop_in_time(stopping: threading.Event) -> None:
    """Whatever was acknowledged is committed, so a slow exit can safely be cut short."""
    stopping.set()
    time.sleep(_EXIT_WITHIN)
    os._exit(0)
