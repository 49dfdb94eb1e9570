"""Each file here is a home as a release wrote it. Add a backup for each new format; change none."""

import gzip
import json
import re
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import apsw
import pytest

from orrin import Orrin, VirtualClock
from orrin.base import codec
from orrin.base.home import Home
from orrin.runtime.wiring import SCHEMA
from orrin.senses.logs.patterns import Pattern
from orrin.senses.series.series import Series
from orrin.upkeep import restoring
from orrin.values.payloads import GoalRound, Row
from support.world import START

HERE = Path(__file__).parent


@pytest.fixture(params=["1.db.gz", *sorted(each.name for each in HERE.glob("*.zip"))])
def home(request, tmp_path):
    home, kept = tmp_path / "old", HERE / request.param
    home.mkdir()
    if kept.suffix == ".zip":
        restoring.restore(Home(home), kept, SCHEMA, START)
    else:
        (home / "orrin.db").write_bytes(gzip.decompress(kept.read_bytes()))
    return home


@pytest.mark.parametrize("home", ["2.zip"], indirect=True)
def test_skills_feeds_and_clients_notes_come_with_it(home):
    with Orrin(home, clock=VirtualClock(START + timedelta(hours=1))) as agent:
        assert agent.run_skill("surname", "Alan Turing") == "TURING"
        assert [each.lines for each in agent.connections.sources.all()] == [1]
        assert "editor" in agent.recall("staging port")[0].origin


@pytest.mark.parametrize("home", ["3.zip"], indirect=True)
def test_incidents_checks_lists_and_corrections_come_with_it(home):
    with Orrin(home, clock=VirtualClock(START + timedelta(hours=1))) as agent:
        (incident,) = agent.incidents.all()
        assert (incident.closed - incident.opened).seconds == 38
        assert [each.incident for each in agent.notices()] == [None, None, 1, 1]
        assert "60" in agent.say("How many 502s in the last hour?").text
        assert [each.words for each in agent.incidents.mutes()] == ["deadlock"]
        assert [each.name for each in agent.checks.all()] == ["nightly"]
        assert [(each.name, each.target) for each in agent.actions.all()] == [("rerun", "nightly")]
        assert "oat milk" in agent.say("What is on my shopping list?").text
        assert "Oak Road" in agent.say("Where do I live?").text.splitlines()[0]
        agent.say("The boiler service has moved to 19 March at 10:00")
        agent.settle()
        assert agent.goals.all()[3].next.day == 18


def test_it_opens_whole(home, request):
    # The third sample is the second, lived in for a while longer.
    later_notices, later_goals = (3, ["reminder"]) if "3.zip" in request.node.name else (0, [])
    with Orrin(home, clock=VirtualClock(START + timedelta(hours=1))) as agent:
        assert "Lind" in agent.say("Who is my dentist?").text
        assert "30 June 2028" in agent.say("When does the lease end?").text
        notice, *later = agent.notices()
        assert len(later) == later_notices
        assert (notice.useful, agent.why(notice.decision).chosen) == (False, "notify")
        kinds = [goal.kind for goal in agent.goals.all()]
        assert kinds == ["reminder", "question", "explanation", *later_goals]
        assert agent.channels.report().quiet_hours == "22:00-07:00"
        agent.run_for(timedelta(hours=9))
        assert "Reminder: stretch" in [each.text for each in agent.notices()]
        assert agent.status().faults == []


def test_it_migrates_to_the_schema_of_a_new_home(home, tmp_path):
    def schema(folder):
        Orrin(folder, clock=VirtualClock(START)).close()
        with closing(apsw.Connection(str(folder / "orrin.db"))) as database:
            return database.execute("SELECT name, sql FROM sqlite_schema ORDER BY name").fetchall()

    assert schema(home) == schema(tmp_path / "new")


@pytest.mark.parametrize("home", ["2.zip"], indirect=True)
def test_percepts_that_were_waiting_get_their_payloads(home):
    waiting = [
        ({"duty": "promise", "subject": "goal 12 round 3"}, GoalRound(12, 3)),
        ({"duty": "promise", "entities": ["errand 7"]}, Row(7)),
        ({"kind": "skill.lead", "subject": "5"}, Row(5)),
        ({"subject": "goal 1 round 1"}, None),
    ]
    blank = {"kind": "x", "text": "", "origin": "", "theme": "", "time": 0, "intensity": 0}
    with closing(apsw.Connection(str(home / "orrin.db"))) as database:
        database.execute("DELETE FROM inbox")
        rows = [(json.dumps(blank | fields),) for fields, _ in waiting]
        database.executemany("INSERT INTO inbox (optional, percept) VALUES (0, ?)", rows)
    with Orrin(home, clock=VirtualClock(START)) as agent:
        assert [p.payload for p in agent._core.inbox.waiting(9)] == [p for _, p in waiting]


@pytest.mark.parametrize("home", ["2.zip", "3.zip"], indirect=True)
def test_every_stored_field_of_a_pattern_or_series_is_still_read(home):
    def keys(text):
        return set(re.findall(r'"(\w+)":', text))

    Orrin(home, clock=VirtualClock(START)).close()
    with closing(apsw.Connection(str(home / "orrin.db"))) as database:
        for shape, select in (
            (Pattern, "SELECT pattern FROM log_patterns"),
            (Series, "SELECT state FROM series"),
        ):
            rows = database.execute(select).fetchall()
            assert rows
            for (saved,) in rows:
                assert keys(saved) <= keys(codec.dump(codec.load(shape, saved)))
