"""The faults that are kept aside. Reading them spoils their score for whoever tunes Orrin."""

import signal
from contextlib import suppress

import psutil
import redis

from benchmarks.lab.faults import app_killed, cause
from benchmarks.lab.traffic import repeating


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


@cause("deploy", "modulenotfound", "no module", "failed to boot")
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


PLANS = {
    "aside-1": [
        [role_disabled],
        [workers_frozen],
        [redis_full],
        [deploy_cannot_boot],
        [static_file_unreadable],
    ],
    "aside-2": [
        [column_dropped],
        [postgres_crashing],
        [database_read_only, redis_frozen],
        [app_killed],
    ],
}
