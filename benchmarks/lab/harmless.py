"""Routine events, of which Orrin should say nothing."""

import signal

from benchmarks.lab.stack import Stack


def logrotate(stack: Stack) -> None:
    for name in ("nginx-access.log", "nginx-error.log"):
        (stack.logs / name).replace(stack.logs / f"{name}.1")
    stack.signal("web", signal.SIGUSR1)


def nginx_reload(stack: Stack) -> None:
    stack.signal("web", signal.SIGHUP)


def gunicorn_reload(stack: Stack) -> None:
    stack.signal("app", signal.SIGHUP)


def good_deploy(stack: Stack) -> None:
    stack.deploy()


def config_edit(stack: Stack) -> None:
    path = stack.folder / "nginx.conf"
    text = path.read_text()
    old, new = ("65", "75") if "timeout 65" in text else ("75", "65")
    path.write_text(text.replace(f"timeout {old}", f"timeout {new}"))
    nginx_reload(stack)


EVENTS = (logrotate, gunicorn_reload, config_edit, good_deploy, nginx_reload)
