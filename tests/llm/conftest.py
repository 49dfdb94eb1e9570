import socket
from dataclasses import replace

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from orrin.llm.endpoints import PROFILES
from support.providers import FakeProvider


class Keychain(KeyringBackend):
    priority = 1
    viable = False  # or keyring would find it in every other test

    def __init__(self):
        self.kept = {}

    def get_password(self, service, name):
        return self.kept.get((service, name))

    def set_password(self, service, name, secret):
        self.kept[service, name] = secret

    def delete_password(self, service, name):
        del self.kept[service, name]


@pytest.fixture(autouse=True)
def _sealed(monkeypatch):
    """No test here can find a real key, know a provider's real address, or look up a host."""
    for name, profile in PROFILES.items():
        monkeypatch.delenv(profile.key_variable, raising=False)
        if profile.address:
            monkeypatch.setitem(PROFILES, name, replace(profile, address=f"http://{name}.invalid"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring, "get_keyring", fail.Keyring)
    look_up, strays = socket.getaddrinfo, []

    def on_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            strays.append(host)
            raise socket.gaierror(host)
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)
    yield
    assert strays == []


@pytest.fixture
def keychain(monkeypatch):
    keychain = Keychain()
    monkeypatch.setattr(keyring, "get_keyring", lambda: keychain)
    return keychain


@pytest.fixture
def provider():
    with FakeProvider() as provider:
        yield provider


@pytest.fixture
def other():
    with FakeProvider() as provider:
        yield provider


@pytest.fixture
def connect(make_world, provider):
    def make(name="compatible", **settings):
        return make_world(llm_provider=name, llm_base_url=provider.url, **settings)

    return make


@pytest.fixture
def world(connect):
    return connect()
