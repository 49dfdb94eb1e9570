import re

import pytest

from support.live import eventually
from support.ntfy import NtfyPhone, NtfyServer
from support.telegram_server import TelegramServer


@pytest.fixture(scope="session")
def ntfy(tmp_path_factory):
    server = NtfyServer(tmp_path_factory.mktemp("ntfy"))
    yield server
    server.stop()


@pytest.fixture
def until(world):
    """Step the workers while a real service takes its time."""

    def until(check):
        return eventually(lambda: world.agent.settle() or check())

    return until


@pytest.fixture
def phone(world, ntfy):
    phone = NtfyPhone(ntfy)
    world.agent.channels.add(phone.url, two_way=True)
    return phone


@pytest.fixture
def answer(until):
    def answer(phone, act):
        """What Orrin posts next, after `act`."""
        before = len(phone.texts())
        act()
        return until(lambda: phone.texts()[before:])[0]

    return answer


@pytest.fixture
def ask(phone, answer):
    return lambda text: answer(phone, lambda: phone.write(text))


@pytest.fixture
def press(phone, answer):
    return lambda action: answer(phone, lambda: phone.press(action))


@pytest.fixture
def telegram():
    server = TelegramServer()
    yield server
    server.stop()


@pytest.fixture
def pairing_code(world, telegram):
    return re.search(r"start=(\w+)", world.agent.channels.add(telegram.url, two_way=True).note)[1]


@pytest.fixture
def chat(telegram, pairing_code, until):
    telegram.write(f"/start {pairing_code}")
    until(telegram.texts)
    telegram.sent.clear()
    return telegram
