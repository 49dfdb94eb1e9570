import os
import shutil

import pytest
from hypothesis import settings

from support.live import Shell
from support.world import World

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("ORRIN_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ORRIN_DATA_HOME", str(tmp_path / "default-home"))
    monkeypatch.setenv("ORRIN_EMBEDDINGS", "0")  # loading the model is slow; tests ask for it
    monkeypatch.setenv("ORRIN_READER", "0")


@pytest.fixture
def make_world(tmp_path):
    worlds = []

    def make(**options):
        worlds.append(World(tmp_path / f"world-{len(worlds)}", **options))
        return worlds[-1]

    yield make
    for each in worlds:
        each.agent.close()


@pytest.fixture
def world(make_world):
    return make_world()


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path)
    yield shell
    shell.close()


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page()
        browser.close()
