"""Approving a remedy from a channel."""

import time

import pytest

from orrin.actions.types import Declaration
from orrin.two_way import buttons
from orrin.two_way.permissions import NOT_FROM_A_CHANNEL
from support.service import Service


@pytest.fixture
def shop(world, tmp_path):
    shop = Service()
    shop.runs = tmp_path / "runs"
    command = "sh", "-c", f"echo ran >> {shop.runs}"
    world.agent.actions.add(Declaration(name="restart-web", command=command, target=shop.url))
    world.run(minutes=1)
    yield shop
    shop.stop()


@pytest.fixture
def approve(world, shop, phone):
    world.agent.channels.allow_remedies("ntfy")
    shop.status = 502
    world.run(minutes=2)
    assert "Shall I run restart-web?" in phone.texts()[0]
    return phone.buttons(0)["Approve"]


def test_with_no_opt_in_there_is_no_button_and_no_word_will_do(world, shop, phone, ask):
    shop.status = 502
    world.run(minutes=2)
    assert ("Shall I run" in phone.texts()[0], "Approve" in phone.buttons(0)) == (True, False)
    assert ask("Run restart-web") == NOT_FROM_A_CHANNEL
    ask("yes")
    world.run(minutes=1)
    assert not shop.runs.exists()


def test_the_button_runs_it_once(world, shop, approve, press, until):
    assert press(approve) == "I am running restart-web."
    until(shop.runs.exists)
    assert press(approve) == "That button has been used already."
    assert shop.runs.read_text() == "ran\n"


def test_it_is_refused_once_the_incident_is_over(world, shop, approve, press):
    shop.status = 200
    world.run(minutes=10)
    shop.status = 502
    world.run(minutes=2)
    assert "no longer on offer" in press(approve)
    assert not shop.runs.exists()


def test_it_is_refused_once_the_opt_in_is_withdrawn(world, shop, approve, press):
    world.agent.channels.allow_remedies("ntfy", allowed=False)
    assert "may no longer approve" in press(approve)
    assert not shop.runs.exists()


def test_a_press_that_waited_for_orrin_is_refused(world, shop, phone, approve, until, monkeypatch):
    monkeypatch.setattr(buttons, "APPROVAL_HOLDS_FOR", 2)  # the server's clock cannot be moved
    world.agent.close()
    phone.press(approve)
    time.sleep(3.1)
    world.open()
    assert "so I ran nothing" in until(lambda: phone.texts()[1:])[0]
    assert not shop.runs.exists()
    monkeypatch.setattr(buttons, "APPROVAL_HOLDS_FOR", 300)
    phone.press(approve)
    until(shop.runs.exists)
