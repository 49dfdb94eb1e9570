"""The faults for development. Each holds for the length of a `with` block."""

import signal
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass

import psutil
import psycopg
import redis

from benchmarks.lab.stack import Stack
from benchmarks.lab.traffic import repeating, send


@dataclass(frozen=True)
class Cause:
    name: str
    hold: Callable[[Stack], AbstractContextManager[None]]
    words: tuple[str, ...]
    """Any of these names the true cause. A server's name in braces stands for its port."""


def cause(*words: str) -> Callable[..., Cause]:
    return lambda hold: Cause(hold.__name__.replace("_", " "), contextmanager(hold), words)


@cause("nginx", ":{web}", "port {web}")
def web_killed(stack):
    stack.kill("web")
    yield
    stack.start("web")


@cause("gunicorn", "upstream", ":{app}", "port {app}")
def app_killed(stack):
    stack.kill("app")
    yield
    stack.start("app")


@cause("gunicorn", "upstream", ":{app}", "port {app}")
def app_flapping(stack):
    def flap():
        stack.kill("app")
        time.sleep(4)
        stack.start("app")

    with repeating(flap, lambda: 6):
        yield


@cause("worker", "sigkill", "out of memory")
def workers_killed(stack):
    def kill_one():
        for worker in stack.children("app")[:1]:
            worker.kill()

    with repeating(kill_one, lambda: 4):
        yield


@cause("postgres", "database", ":{postgres}", "port {postgres}")
def postgres_stopped(stack):
    stack.stop("postgres")
    yield
    stack.start("postgres")


@cause("redis", ":{redis}", "port {redis}")
def redis_stopped(stack):
    stack.stop("redis")
    yield
    stack.start("redis")


@cause("does not exist", "undefinedtable", "missing table")
def table_renamed(stack):
    stack.sql("ALTER TABLE orders RENAME TO orders_old")
    yield
    stack.sql("ALTER TABLE orders_old RENAME TO orders")


@cause("lock")
def table_locked(stack):
    def lock():
        stack.sql("BEGIN; LOCK TABLE products; SELECT pg_sleep(4); COMMIT")

    with repeating(lock, lambda: 0.1):
        yield


@cause("connection slots", "too many clients", "too many connections", "max_connections")
def too_many_connections(stack):
    def leak():
        with suppress(psycopg.OperationalError):
            while True:
                leaked.enter_context(psycopg.connect(stack.address(), autocommit=True))

    with ExitStack() as leaked, repeating(leak, lambda: 2):
        yield


@cause("shop.py was changed", "deploy", "keyerror", "chf", "2.14.")
def bad_deploy(stack):
    stack.deploy('RATES["EUR"]', 'RATES["CHF"]')
    yield
    stack.deploy()


@cause("login", "password", "brute")
def failed_logins(stack):
    def guess():
        send(stack.ports["web"], "/login", "user=admin&password=guess", "python-requests/2.32.3")

    with repeating(guess, lambda: 0.11):
        yield


@cause("timed out", "timeout", "/search")
def upstream_timeouts(stack):
    (stack.folder / "search-hangs").touch()
    yield
    (stack.folder / "search-hangs").unlink()


@cause("not permitted to log in", "role")
def role_disabled(stack):
    stack.administer("ALTER ROLE shop NOLOGIN")
    yield
    stack.administer("ALTER ROLE shop LOGIN")


@cause("memory", "oom")
def redis_full(stack):
    with redis.Redis("127.0.0.1", stack.ports["redis"]) as cache:
        cache.config_set("maxmemory", 1)
        yield
        cache.config_set("maxmemory", 0)


@cause("read-only", "readonly", "read only")
def database_read_only(stack):
    stack.administer("ALTER DATABASE shop SET default_transaction_read_only = on")
    yield
    stack.administer("ALTER DATABASE shop RESET default_transaction_read_only")


@cause("column")
def column_dropped(stack):
    stack.sql("ALTER TABLE products DROP COLUMN price")
    yield
    stack.sql("ALTER TABLE products ADD COLUMN price integer DEFAULT 20")


@cause("worker", "gunicorn", "upstream timed out")
def workers_frozen(stack):
    workers = stack.children("app")
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


@cause("shop.py was changed", "deploy", "modulenotfound", "no module", "failed to boot")
def deploy_cannot_boot(stack):
    stack.deploy("import redis\n", "import redis\nimport shop_payments\n")
    yield
    stack.deploy()
    stack.kill("app")
    stack.start("app")


@cause("permission", "site.css")
def static_file_unreadable(stack):
    (stack.folder / "static/site.css").chmod(0)
    yield
    (stack.folder / "static/site.css").chmod(0o644)


@cause("redis", ":{redis}", "port {redis}")
def redis_frozen(stack):
    stack.signal("redis", signal.SIGSTOP)
    try:
        yield
    finally:
        stack.signal("redis", signal.SIGCONT)


@cause("signal 9", "recovery", "crash", "killed", "terminated")
def postgres_crashing(stack):
    def crash():
        for child in stack.children("postgres")[:1]:
            with suppress(psutil.NoSuchProcess):
                child.kill()

    with repeating(crash, lambda: 3):
        yield
