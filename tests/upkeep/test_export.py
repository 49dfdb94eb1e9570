import csv
import json
import stat
from pathlib import Path

TEXTS = ['=HYPERLINK("x")', "-5 is the freezer's setting", 'Grüße; "a",\n=b 部', "[1, 2]"]


def lines(folder, table):
    text = (folder / "tables" / f"{table}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.split("\n")[:-1]]


def sheet(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_an_export_is_whole_private_and_safe_in_a_spreadsheet(world, tmp_path):
    agent = world.agent
    for text in TEXTS:
        agent.remember(text)
    agent.say("Remind me in 20 minutes to stretch")
    (notice,) = world.logs("ERROR the gateway refused the connection")
    (world.home / "config.toml").write_text("port = 1")
    exported = agent.upkeep.export(tmp_path / "out")
    folder = Path(exported.path)

    memories = lines(folder, "memories")
    assert [each["text"] for each in memories[:4]] == TEXTS
    assert memories[0]["time"] == "2027-03-01T09:00:00+01:00"
    assert len(memories) == exported.rows["memories"] == agent.status().memories
    decisions = {each["id"]: each["record"] for each in lines(folder, "decisions")}
    assert decisions[notice.decision]["scores"][0]["function"] == "notify"
    shown = [row["text"] for row in sheet(folder, "memories")[:4]]
    assert shown == [f"'{TEXTS[0]}", f"'{TEXTS[1]}", *TEXTS[2:]]
    goal = sheet(folder, "goals")[0]
    assert (goal["text"], goal["state"], goal["due"][11:16]) == ("to stretch", "open", "09:20")
    assert sheet(folder, "notices")[0]["text"] == notice.text
    assert f"2027-03-01: {TEXTS[1]}" in (folder / "told.txt").read_text(encoding="utf-8")
    assert (folder / "config.toml").read_text() == "port = 1"
    assert not any(stat.S_IMODE(p.stat().st_mode) & 0o077 for p in (folder, *folder.rglob("*")))


def test_an_export_into_a_watched_folder_is_not_read_back(world, home):
    world.agent.upkeep.export(world.notes)
    world.agent.settle()
    assert [memory.origin for memory in world.agent.recall("locker")] == ["user"]
