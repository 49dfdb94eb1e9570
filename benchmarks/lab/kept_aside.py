"""The faults kept aside. Reading them spoils their score for whoever tunes Orrin."""

import signal
from contextlib import contextmanager

import redis

from benchmarks.lab.faults import cause


@contextmanager
def edited(stack, server, name, *edits):
    """Within the block, the server runs with these replacements in one of its files."""
    path = stack.folder / name
    original = text = path.read_text()
    for old, new in edits:
        if old not in text:
            raise RuntimeError(f"{name} lacks {old!r}")
        text = text.replace(old, new)
    path.write_text(text)
    stack.signal(server, signal.SIGHUP)
    yield
    path.write_text(original)
    stack.signal(server, signal.SIGHUP)


@cause("authenticat", "noauth", "requirepass", "redis password")
def redis_wants_password(stack):
    with redis.Redis("127.0.0.1", stack.ports["redis"]) as cache:
        cache.config_set("requirepass", "rotated")
        # Those already connected would stay logged in, as this client does.
        cache.client_kill_filter(_type="normal", skipme=True)
        yield
        cache.config_set("requirepass", "")


@cause("proxy_pass", "shop.sock")
def proxy_to_missing_socket(stack):
    edit = (f"http://127.0.0.1:{stack.ports['app']};", "http://unix:shop.sock;")
    with edited(stack, "web", "nginx.conf", edit):
        yield


@cause("sequence", "orders_id_seq", "nextval", "maximum value")
def order_numbers_run_out(stack):
    stack.sql("SELECT setval('orders_id_seq', 2147483647)")
    yield
    stack.sql("SELECT setval('orders_id_seq', (SELECT coalesce(max(id), 1) FROM orders))")


@cause("shop.py was changed", "deploy", "2.14.", "pg_sleep", "slow quer", "slow statement")
def deploy_slows_queries(stack):
    # The sleep stands for a costly join, without the load on the machine.
    stack.deploy("FROM products", "FROM products CROSS JOIN pg_sleep(3)")
    yield
    stack.deploy()


@cause("no password", "fe_sendauth", "password authentication", "pg_hba")
def postgres_wants_password(stack):
    rule = "host shop shop 127.0.0.1/32 scram-sha-256\n"
    with edited(stack, "postgres", "data/pg_hba.conf", ("# TYPE", f"{rule}# TYPE")):
        yield


@cause("limit_req", "limiting requests", "rate limit", "rate-limit")
def rate_limit_too_strict(stack):
    zone = "limit_req_zone $binary_remote_addr zone=visitors:1m rate=60r/m;"
    edits = [
        ("    server {", f"    {zone}\n    server {{"),
        ("location / {", "location / {\n            limit_req zone=visitors;"),
    ]
    with edited(stack, "web", "nginx.conf", *edits):
        yield


@cause("misconf ", "rdb", "snapshot", "background sav", "persist")
def redis_cannot_save(stack):
    # As a container's bind mount of a missing file leaves it.
    dump = stack.folder / "dump.rdb"
    dump.unlink(missing_ok=True)
    dump.mkdir()
    with redis.Redis("127.0.0.1", stack.ports["redis"]) as cache:
        cache.bgsave()
        yield
        dump.rmdir()
        cache.save()


@cause("permission denied", "privilege", "revoke")
def grant_lost(stack):
    stack.sql("REVOKE SELECT ON products FROM shop")
    yield
    stack.sql("GRANT SELECT ON products TO shop")


@cause("worker_connections", "connection limit")
def nginx_out_of_connections(stack):
    # Room for the listener, the master's channel and a visitor, but not for the app as well.
    with edited(stack, "web", "nginx.conf", ("worker_connections 512", "worker_connections 3")):
        yield


PLANS = {
    "aside-1": [
        [redis_wants_password],
        [proxy_to_missing_socket],
        [order_numbers_run_out],
        [deploy_slows_queries],
        [redis_wants_password],
    ],
    "aside-2": [
        [postgres_wants_password],
        [rate_limit_too_strict],
        [redis_cannot_save, grant_lost],
        [nginx_out_of_connections],
    ],
}
