"""`orrin native`, and the page."""

import shutil
import subprocess
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

from orrin import InputError, OrrinError
from orrin.native import files
from support.live import eventually
from support.prose import prose

TEXT = prose(20, seed=900) + "Café crème, déjà vu: “très bien”, naïve façade.\n" * 3


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "a.txt").write_text(TEXT, encoding=encoding, newline=newline)
    assert files.read_text(tmp_path / "a.txt") == TEXT


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"", "it is empty"), (bytes(range(256)) * 9, "not text"), (None, "larger than 16 MiB")],
    ids=["empty", "binary", "large"],
)
def test_a_file_that_cannot_be_used_is_refused_before_anything_is_stored(world, content, reason):
    file = world.home.parent / "a.txt"
    file.write_bytes(b"a" * (files.LARGEST_FILE + 1) if content is None else content)
    with pytest.raises(InputError, match=reason):
        world.agent.native.train(file, 1)
    assert (world.agent.native.status().files, world.agent.native.status().runs) == ([], [])


@pytest.mark.parametrize("minutes", [0, -1, float("nan"), 1e9])
def test_the_minutes_must_make_sense(world, minutes):
    with pytest.raises(InputError, match="minutes"):
        world.agent.native.train(minutes=minutes)


def test_measuring_covers_every_byte_and_changes_nothing(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_PART", 700)
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    before = taught.stored_bytes()
    taught.open()
    first, second = (taught.agent.native.evaluate(tmp_path / "a.txt") for _ in range(2))
    assert first == second
    assert first.bytes == len(TEXT.encode())
    assert taught.stored_bytes() == before


def test_training_and_measuring_in_a_fresh_home(shell, tmp_path):
    shell.environment["ORRIN_NATIVE_NICENESS"] = "0"
    (tmp_path / "a.txt").write_text(prose(40))
    (tmp_path / "b.txt").write_text(prose(10, seed=1))
    assert "no native model yet" in shell.error("native", "eval", "b.txt")
    run = shell.json("native", "train", "a.txt", "--minutes", "0.05")
    assert run["outcome"] == "improved"
    assert shell.json("native", "eval", "b.txt")["bits_per_byte"] < 3
    assert "a.txt" in shell.run("native", "status").stdout


def test_with_a_daemon(shell, trained, page, tmp_path):
    shutil.copytree(trained.home, shell.home)
    (tmp_path / "a.txt").write_text(prose(2000, seed=1))
    (tmp_path / "b.txt").write_text(prose(10, seed=2))
    daemon = shell.start()
    assert shell.json("native", "eval", "b.txt")["bits_per_byte"] < 1
    assert len(shell.json("native", "sample", "--length=20")["text"]) == 20

    page.goto(daemon.link)
    box = page.get_by_label("Message", exact=True)
    box.fill("My neighbour borrowed the wheel")
    expect(page.locator(".offer")).to_have_text("barrow", timeout=30_000)
    box.press("Tab")
    expect(box).to_have_value("My neighbour borrowed the wheelbarrow")
    box.press("Tab")
    expect(page.get_by_role("button", name="Send")).to_be_focused()
    page.get_by_role("link", name="Learning").click()
    expect(page.get_by_role("img", name="Learning curve")).to_be_visible(timeout=30_000)

    command = shell.spawn("native", "train", "a.txt", stderr=subprocess.PIPE)
    process = psutil.Process(daemon.process.pid)

    def trainers():
        return [each for each in process.children() if each.nice() >= 10]

    eventually(trainers, 60)
    assert daemon.say("Hello")["text"]
    assert not any("torch" in each.path for each in process.memory_maps())
    assert shell.run("native", "stop").returncode == 0
    assert command.communicate(timeout=60)[1] == "orrin: training stopped: you stopped it\n"
    eventually(lambda: not process.children(), 60)


def test_training_ends_with_a_daemon_that_is_killed(shell):
    shell.environment["ORRIN_NATIVE_NICENESS"] = "0"
    daemon = shell.start()
    daemon.http.post("/api/native/teach", json={"file": "a", "text": prose(200)})
    daemon.http.post("/api/native/training", json={"minutes": 1}).raise_for_status()
    (child,) = eventually(psutil.Process(daemon.process.pid).children)
    eventually(lambda: any("torch" in each.path for each in child.memory_maps()), 60)
    daemon.kill()

    def has_ended():
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    eventually(has_ended)
    assert not any(shell.home.glob("native/*"))


def test_what_a_run_took_of_the_machine_can_be_read_after_it(world):
    world.agent.remember("Plums are ripe in August")
    with pytest.raises(OrrinError):
        world.agent.native.train(minutes=1)
    gauge = world.features.native.footprint
    world.clock.sleep(15)
    assert 0 < gauge.read().cpu < 1
    world.clock.sleep(15)
    assert gauge.read().cpu < 0.01
