"""The installed command, and the Skills room in real Chromium."""

import json
import pty
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.live import eventually

EXAMPLES = "Name;Nachname\nAda Byron;Byron\nJosé Muñoz;Muñoz\nCy Wu;Wu\n"
STUCK = "def run(x):\n    n = 0\n    while x == 'spin':\n        n += 1\n    return str(int(x))\n"


@pytest.mark.parametrize("has_daemon", [False, True])
def test_a_skill_is_learned_from_a_file_and_run_over_another(shell, tmp_path, has_daemon):
    if has_daemon:
        shell.start()
    (tmp_path / "examples.csv").write_text(EXAMPLES, encoding="utf-16")
    (tmp_path / "people.csv").write_text("id,name\n1,Grace Hopper\n2,Eve =1+1\n3,Al B Cole\n")
    learned = shell.run("skills", "learn", "surname", "examples.csv", "--on", "people.csv")
    assert "Unsure of “Al B Cole”" in learned.stdout
    assert shell.run("skills", "run", "surname", "people.csv", "-o", "out.csv").returncode == 0
    lines = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[:2] == ["id,name,Nachname", "1,Grace Hopper,Hopper"]
    assert not lines[2].split(",")[2].startswith("=")
    assert "exists" in shell.error("skills", "run", "surname", "people.csv", "-o", "out.csv")
    assert "no skill named" in shell.error("skills", "show", "../x")
    assert shell.json("skills", "disable", "surname")["skill"]["state"] == "disabled"


@pytest.mark.parametrize("has_daemon", [False, True])
def test_at_a_terminal_it_asks_first_and_saves_once(shell, tmp_path, has_daemon):
    if has_daemon:
        shell.start()
    (tmp_path / "examples.csv").write_text(EXAMPLES)
    usual = [f"Gus {'e' * (n % 40 + 1)}{'x' * (n // 40)}".title() for n in range(1500)]
    (tmp_path / "people.txt").write_text("\n".join([*usual, "Al Bo Cole"]))
    arguments = "skills", "learn", "surname", "examples.csv", "--on", "people.txt"

    def asked(terminal):
        process = shell.spawn(*arguments, stdin=terminal, stdout=subprocess.PIPE)
        assert any("Unsure of “Al Bo Cole”" in line for line in process.stdout)
        return process

    ours, theirs = pty.openpty()
    with open(ours, "w") as keyboard, open(theirs) as terminal:
        with asked(terminal) as process:
            print(end="\x04", file=keyboard, flush=True)  # a background job would ignore Ctrl-C
            assert process.wait() == 1
        assert shell.json("skills", "list") == []
        with asked(terminal) as process:
            print("Bo Cole", end="\n\n", file=keyboard, flush=True)
            assert "version 1, passed on 4 examples" in process.stdout.read()
    assert shell.json("say", "run surname on Di Van Dyke")["text"] == "Van Dyke"


def test_an_output_file_is_in_the_form_that_was_asked_for(shell, tmp_path):
    (tmp_path / "examples.csv").write_text(EXAMPLES)
    (tmp_path / "people.tsv").write_text("name\tnote\nAl Cole\tfine,=1+1\n")
    shell.run("skills", "learn", "surname", "examples.csv")
    shell.run("skills", "run", "surname", "people.tsv", "-o", "out.csv")
    written = (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
    assert written == 'name,note,Nachname\nAl Cole,"fine,=1+1",Cole\n'
    shell.run("skills", "run", "surname", "people.tsv", "-o", "out.json", "--json")
    assert json.loads((tmp_path / "out.json").read_text())[0]["output"] == "Cole"
    assert "name it .csv" in shell.error("skills", "run", "surname", "people.tsv", "-o", "a.xlsx")


def test_the_loop_keeps_cycling_while_a_skill_is_stopped(shell, tmp_path):
    shell.environment |= {"ORRIN_CYCLE_SLEEP": "0.05", "ORRIN_IDLE_SLEEP": "0.05"}
    daemon = shell.start()
    daemon.http.post("/api/skills/stuck/add", json={"source": STUCK, "examples": [[["1"], "1"]]})
    before = daemon.get("status")["cycles"]
    assert "it was stopped" in daemon.say("run stuck on spin")["text"]
    assert daemon.get("status")["cycles"] > before + 3
    (tmp_path / "rows.txt").write_text("07\nseven\n\n08\n")
    result = shell.run("skills", "run", "stuck", "rows.txt")
    assert (result.stdout, result.returncode) == ("7\n\n\n8\n", 1)
    assert "failed on 1 row, from line 2" in result.stderr


def test_the_room_previews_approves_compares_and_rolls_back(shell, page, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    for number in (11, 25, 37, 48, 59):
        (folder / f"IMG_00{number}.txt").write_text(str(number))
    daemon = shell.start("--watch", folder)
    for number in (11, 25, 37):
        (folder / f"IMG_00{number}.txt").rename(folder / f"trip-{number}.txt")
    eventually(lambda: daemon.get("proposals"), seconds=120)
    problems, room = [], page.locator("#room")
    page.on("pageerror", lambda error: problems.append(error.message))
    page.goto(daemon.link)

    def press(name, then, role="button"):
        page.get_by_role(role, name=name, exact=True).click()
        expect(room).to_contain_text(then, timeout=30_000)

    press("Skills", "IMG_0048.txt → trip-48.txt", role="link")
    assert Axe().run(page).violations_count == 0
    page.get_by_label("IMG_0059.txt").uncheck()
    press("Move them", "Now at trip-48.txt")
    expect(room).to_contain_text("Now at IMG_0059.txt")
    assert (folder / "trip-48.txt").exists()
    press("Move back IMG_0048.txt", "undone")
    assert (folder / "IMG_0048.txt").exists()

    for tail in ("", "<img src=x>"):
        given = {"source": f"def run(x): return x + '{tail}'", "examples": [[["a"], f"a{tail}"]]}
        given["columns"] = ["Word", "Echo"]
        daemon.http.post("/api/skills/echo/add", json=given).raise_for_status()
    page.reload()
    press("echo", "Version 2", role="link")
    press("Compare", "+def run(x): return x + '<img src=x>'", role="link")
    assert Axe().run(page).violations_count == 0
    press("Roll back", "version 1")
    expect(page.get_by_role("heading", name="Changes")).to_have_count(0)
    page.get_by_label("Word").fill("hello")
    press("Run", "hello → hello")
    press("Disable", "You turned it off")
    press("Approve", "active")
    page.get_by_role("button", name="Add an example").click()
    for label in ("Word", "Output"):
        page.get_by_role("dialog").get_by_label(label).fill("bee")
    press("Learn again", "bee → bee")
    press("Skills", "Teach a skill", role="link")
    page.get_by_label("Name").fill("echo")
    page.get_by_role("button", name="Another example").click()
    for number, word in enumerate(("ant", "bee", "crow", "dove"), 1):
        page.get_by_label(f"Input {number}").fill(word)
        page.get_by_label(f"Output {number}").fill(word.upper())
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Replace echo?")
    assert daemon.get("skills/echo")["skill"]["version"] == 3
    press("Replace the skill", "dove → DOVE")
    press("Disable", "You turned it off")
    page.get_by_role("button", name="Add an example").click()
    page.get_by_role("dialog").get_by_role("textbox").first.fill("eel")
    page.get_by_role("dialog").get_by_label("Output").fill("EEL")
    press("Learn again", "eel → EEL")
    eventually(lambda: daemon.get("skills/echo")["skill"]["state"] == "disabled")
    press("Skills", "Teach a skill", role="link")
    page.get_by_label("Name").fill("lower")
    for number, word in enumerate(("Ant", "BEE", "Crow"), 1):
        page.get_by_label(f"Input {number}").fill(word)
        page.get_by_label(f"Output {number}").fill(word.lower())
    press("Learn", "Crow → crow")
    press("Learning", "A skill that you asked for passed its check", role="link")
    assert problems == []
