import gzip
import io
import os
import sys
import tarfile
import zipfile
from random import Random

import httpx
import pytest

from orrin.checks.types import CheckOrder, JobEvent
from support.live import eventually

DUMP = gzip.compress(Random(0).randbytes(50_000))


def archive(kind):
    file = io.BytesIO()
    (zipfile.ZipFile(file, "w") if kind == "zip" else tarfile.open(fileobj=file, mode=kind)).close()  # noqa: SIM115
    return file.getvalue()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


def land(world, path, content=DUMP):
    path.write_bytes(content)
    os.utime(path, (world.clock.time(),) * 2)


def check(world, target):
    return world.agent.checks.add(CheckOrder(target=str(target), every="1 hour"))


@pytest.mark.parametrize("target", ["", "db-*.sql.gz"])
def test_a_backup_that_stops_is_told_and_so_is_its_return(world, folder, target):
    assert check(world, folder / target).detail == "it holds no file yet"
    for day in range(2):
        land(world, folder / f"db-{day}.sql.gz")
        world.run(hours=24)
    assert world.told() == []
    world.run(hours=4)
    assert "has not been updated in 26 hours: db-1.sql.gz was last written" in world.told()[0]
    land(world, folder / "db-3.sql.gz")
    world.run(hours=1)
    assert [each.incident for each in world.agent.notices()] == [1, 1]


FLAWED = [
    ("db-2.sql.gz", gzip.compress(b""), "is an empty archive"),
    ("db-2.sql.gz", gzip.compress(b"pg_dump: error: no such database"), "only an error message"),
    ("db-2.sql.gz", gzip.compress(b"-- a dump of no tables"), "has only 4"),
    ("db-2.sql.gz", DUMP[:30_000], "is cut short"),
    ("db-2.sql.gz", b"", "is empty"),
    ("db-2.tar.gz", archive("w:gz"), "is an empty archive"),
    ("db-2.tar", archive("w"), "is an empty archive"),
    ("db-2.zip", archive("zip"), "is an empty archive"),
    ("error.txt", b"could not connect", None),
    ("backup.log", b"could not connect\n" * 9000, None),
    ("db-2.out", b"could not connect", None),
]


@pytest.mark.parametrize(("name", "content", "flaw"), FLAWED, ids=range(len(FLAWED)))
def test_what_is_no_backup_passes_neither_a_check_nor_a_goal(world, folder, name, content, flaw):
    land(world, folder / "db-1.sql.gz")
    world.agent.say(f"Tell me if no new file has landed in {folder} by tomorrow at 12:00")
    world.restart(hours=26, minutes=30)
    land(world, folder / name, content)
    check(world, folder)
    world.run(hours=1)
    of_check, of_goal = sorted(world.agent.notices(), key=lambda each: not each.incident)
    assert (flaw or "has not been updated") in of_check.text
    assert (flaw or "No new file") in of_goal.text


def test_a_file_that_is_written_over_is_held_against_its_own_past(world, folder):
    land(world, file := folder / "db.sql.gz")
    check(world, file)
    world.run(hours=2)
    land(world, file, gzip.compress(DUMP[:900]))
    world.run(hours=2)
    assert "has only 9" in world.told()[0]


def test_files_of_any_size_may_land_where_sizes_vary(world, folder):
    check(world, folder)
    for number, size in enumerate((90_000, 4000, 700_000, 300)):
        land(world, folder / f"scan-{number}.pdf", b"x" * size)
        world.run(hours=3)
    assert world.told() == []


def test_a_path_that_does_not_exist_yet_is_accepted_and_said_not_to(world, tmp_path):
    place = tmp_path / "not" / "yet"
    assert check(world, place).detail == "it does not exist yet"
    world.agent.watch(place)
    world.run(hours=20)
    assert world.told() == []
    assert (f"{place}: it does not exist yet",) in [w.trouble for w in world.agent.status().watches]
    place.mkdir(parents=True)
    assert world.logs("ERROR the queue is stuck", to=place / "app.log")


def run(world, seconds=5, status=0, **options):
    world.agent.checks.report_job(JobEvent(name="sync", event="start", **options))
    world.run(seconds=seconds)
    world.agent.checks.report_job(JobEvent(name="sync", event="finish", status=status, **options))


def test_a_jobs_pace_is_learned_but_not_from_runs_by_hand(world):
    for pause in (60, 60, 7000, 3595, 3595, 3595):
        run(world)
        world.run(seconds=pause)
    assert world.told() == []
    world.run(hours=2)
    assert world.told()[0].startswith("Job sync is late: it last ran on 2027-03-01 at 12:58")
    run(world)
    assert world.told()[1].startswith("Over after")


def test_a_job_on_a_cron_schedule_is_not_late_at_the_weekend(world):
    world.restart(days=4)  # Friday at 09:00
    run(world, every="0 9 * * 1-5")
    world.restart(days=2, hours=23)
    world.run(minutes=110)
    assert world.told() == []
    world.run(minutes=20)
    assert "is late" in world.told()[0]


def test_a_job_that_takes_far_too_long_is_told_while_it_runs(world):
    for seconds in (100, 120, 90):
        run(world, seconds)
    world.agent.checks.report_job(JobEvent(name="sync", event="start"))
    world.run(minutes=5)
    assert world.told() == []
    world.run(minutes=2)
    assert "is taking far too long: it has run for over 6 minutes" in world.told()[0]


def test_the_command_passes_a_jobs_output_and_status_through_and_tells_of_failure(shell):
    script = (
        "import sys; print('a\\tb'); print('password=hunter2 refused', file=sys.stderr); exit(3)"
    )
    done = shell.run("job", "sync", "--", sys.executable, "-c", script)
    assert (done.returncode, done.stdout, done.stderr) == (
        3,
        "a\tb\n",
        "password=hunter2 refused\n",
    )
    (notice,) = shell.json("notices")
    assert notice["text"].startswith("Job sync failed: exit status 3")
    assert "password=[secret] refused" in notice["text"]
    assert shell.run("job", "sync", "--", "no-such-program").returncode == 127
    assert shell.run("job", "sync", "--", "sh", "-c", "kill -9 $$").returncode == 137


def test_a_job_runs_even_if_orrin_cannot(shell):
    shell.home.write_text("no folder")
    done = shell.run("job", "sync", "--", "echo", "done")
    assert (done.returncode, done.stdout) == (0, "done\n")
    assert "was not recorded" in done.stderr


def test_a_ping_address_needs_no_token_and_is_good_for_its_job_alone(shell):
    daemon = shell.start()
    old, address = (shell.run("checks", "ping", "sync").stdout.strip() for _ in range(2))
    with httpx.Client(trust_env=False) as script:
        assert script.get(old).status_code == 404
        assert script.get(f"{address}/start").status_code == 200
        assert script.post(f"{address}/2", content=b"disk full").status_code == 200
        (notice,) = eventually(lambda: daemon.get("notices"))
        assert notice["text"] == "Job sync failed: exit status 2\n  disk full"
        script.get(address)
        eventually(lambda: len(daemon.get("notices")) == 2)
        secret = address.rpartition("/")[2]
        as_token = {"Authorization": f"Bearer {secret}"}
        assert script.get(f"{daemon.url}/api/checks", headers=as_token).status_code == 401
    assert not any(secret.encode() in file.read_bytes() for file in shell.home.glob("orrin.db*"))


def test_a_bare_word_that_names_a_folder_is_not_taken_for_a_process(shell):
    (shell.folder / "backups").mkdir()
    assert "write ./backups" in shell.run("checks", "add", "backups").stderr
    assert shell.json("checks") == []
