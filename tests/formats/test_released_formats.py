"""Each file here is a database as a release wrote it. Add one for each new format; change none."""

import gzip
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import apsw
import pytest

from orrin import Orrin, VirtualClock
from support.world import START


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.db.gz")), ids=lambda path: path.name)
def home(request, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "orrin.db").write_bytes(gzip.decompress(request.param.read_bytes()))
    return tmp_path / "old"


def test_it_opens_whole(home):
    with Orrin(home, clock=VirtualClock(START + timedelta(hours=1))) as agent:
        assert "Lind" in agent.say("Who is my dentist?").text
        assert "30 June 2028" in agent.say("When does the lease end?").text
        (notice,) = agent.notices()
        assert (notice.useful, agent.why(notice.decision).chosen) == (False, "notify")
        assert [goal.kind for goal in agent.goals.all()] == ["reminder", "question", "explanation"]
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
