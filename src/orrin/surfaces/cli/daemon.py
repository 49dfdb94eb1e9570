"""`orrin run`: the agent, its backend and its terminal, in one process."""

import gc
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
from typing import TYPE_CHECKING, NoReturn

from orrin.base.errors import DamagedError, HomeInUseError, InputError
from orrin.base.home import Home
from orrin.base.text.display import printable

# The rest is imported where it is used, so that a signal during that slow part is already handled.
if TYPE_CHECKING:
    from orrin.agent import Orrin
    from orrin.surfaces.cli.terminal import Terminal

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_EXIT_WITHIN = 1.7


class Shutdown:
    """How the process comes to its end. It handles the stop signals from the moment it is made."""

    def __init__(self, last_act: Callable[[], None] = lambda: None) -> None:
        """`last_act` is done even when a slow exit is cut short."""
        self.asked = threading.Event()
        self.is_restart = False
        self._last_act = last_act
        for number in _STOP_SIGNALS:
            signal.signal(number, self.stop)

    def stop(self, *_: object) -> None:
        self.is_restart = False
        threading.Thread(target=self._stop_in_time, daemon=True).start()

    def restart(self) -> None:
        self.is_restart = True
        self.asked.set()

    def exit(self, status: int = 0) -> NoReturn:
        """Skips the interpreter's own shutdown, which aborts if a thread is inside the encoder."""
        self._last_act()
        os._exit(status)

    def _stop_in_time(self) -> None:
        """Whatever was acknowledged is committed, so a slow exit can safely be cut short."""
        self.asked.set()
        time.sleep(_EXIT_WITHIN)
        self.exit()


def serve(paths: Sequence[Path], port: int | None, *, open_browser: bool) -> None:
    shutdown = Shutdown()
    try:
        _serve(shutdown, paths, port, open_browser)
    except DamagedError as error:
        print(f"orrin: {printable(str(error))}", file=sys.stderr, flush=True)
        manager = os.environ.get("ORRIN_SERVICE")
        if manager or shutdown.asked.is_set():  # otherwise the user has only just typed the command
            from orrin.upkeep.alarms import sound_alarm

            sound_alarm(Home.default(), f"Orrin has stopped: {error}")
        shutdown.exit(0 if manager == "launchd" else error.exit_status)  # launchd retries any other


def _serve(shutdown: Shutdown, paths: Sequence[Path], port: int | None, open_browser: bool) -> None:
    gc.disable()  # until `go_live`: collecting while importing adds a fifth to the start
    with ExitStack() as stack:
        agent = stack.enter_context(_claim(Home.default()))
        if port is None and "port" in agent.settings.model_fields_set:
            port = agent.settings.port
        listener = stack.enter_context(listen(port, usual=agent.settings.port))
        bound_port = listener.getsockname()[1]
        for path in paths:
            agent.watch(path)
        agent.channels.offer_desktop()
        agent.upkeep.when_damaged(shutdown.asked.set)
        go_live(
            stack,
            agent,
            listener,
            shutdown,
            lambda: _restart(bound_port),
            open_browser=open_browser,
        )
        shutdown.asked.wait()
    if shutdown.is_restart:
        _restart(bound_port)
    shutdown.exit()


def go_live(
    stack: ExitStack,
    agent: "Orrin",
    listener: socket.socket,
    shutdown: Shutdown,
    when_stuck: Callable[[], None],
    *,
    open_browser: bool,
    demo: bool = False,
) -> "Terminal":
    from orrin.surfaces.cli.terminal import Terminal
    from orrin.surfaces.web.backend import Backend

    # A cycle makes many short database calls, and after each must win back the interpreter lock.
    sys.setswitchinterval(0.0005)
    if demo:
        agent.feed.mark_as_demo()
    terminal = Terminal(agent)
    logging.getLogger("orrin").addHandler(terminal)
    backend = Backend(agent, listener, shutdown.stop, None if demo else shutdown.restart)
    gc.freeze()  # what was imported lives as long as the process, so is not worth scanning
    gc.enable()
    # First, so that a service which cannot start on a full disk sounds no alarm at each try.
    agent.home.announce(listener.getsockname()[1])
    agent.start(restart=when_stuck)
    backend.start()
    stack.callback(backend.stop)

    watched = ", ".join(watch.path for watch in agent.status().watches)
    terminal.say(f"Watching {watched or 'only this machine; `orrin discover` finds more'}")
    # Redirected output ends up in log files, so it gets a link that works only once.
    terminal.say(f"Open {backend.link if sys.stdout.isatty() else backend.one_time_link()}")
    terminal.start()
    if open_browser and has_desktop():
        threading.Thread(
            target=webbrowser.open, args=(backend.one_time_link(),), daemon=True
        ).start()
    return terminal


def listen(port: int | None, usual: int = 0) -> socket.socket:
    """A port that was asked for must be had. The usual one gives way to any that is free."""
    try:
        return socket.create_server(("127.0.0.1", usual if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise InputError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None


def has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _claim(home: Home) -> "Orrin":
    from orrin.surfaces.cli.connecting import reach
    from orrin.surfaces.cli.remote import RemoteOrrin

    agent = reach(home)
    if isinstance(agent, RemoteOrrin):
        raise HomeInUseError(f"Orrin is already running on {home.path}; `orrin stop` ends it")
    return agent


def _restart(port: int) -> None:
    command = ["-m", "orrin", "run", "--no-browser", f"--port={port}"]
    os.execv(sys.executable, [sys.executable, "-P", *command])
