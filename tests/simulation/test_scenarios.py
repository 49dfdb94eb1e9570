import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError
from orrin.simulation.agenda import Agenda
from orrin.simulation.scenario import load_scenario, shipped

GOOD = """
about = "Café"
[[logs]]
name = "app"
[[subjects]]
name = "mail relay"
log = "app"
changes_on_day = [3, 6]
per_week = { error = 2 }
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
        return load_scenario(str(tmp_path / "mine.toml"))

    return load


def test_the_shipped_scenarios_load():
    assert shipped() == ["busy", "outages", "quiet", "shifting"]
    assert all(load_scenario(name.title()).subjects for name in shipped())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    assert load(GOOD.replace("\n", "\r\n"), encoding) == load(GOOD)


@pytest.mark.parametrize(("old", "new"), [(" ", "\xa0"), ("é", "e\u0301"), ("\n", "\r")])
def test_so_does_one_pasted_from_a_page_or_saved_on_a_mac(load, old, new):
    assert load(GOOD.replace(old, new)) == load(GOOD)


def test_the_user_changes_their_mind_on_each_day_named(load):
    (subject,) = load(GOOD).subjects
    assert [subject.is_wanted_on(day) for day in (2, 3, 5, 6)] == [True, False, False, True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('log = "app"', 'log = "ap"', "“ap”, which is not a log"),
        ("error = 2", "eror = 2", r"subjects\.1\.per_week\.eror"),
        ("error = 2", "error = -1", "greater than or equal to 0"),
        ('name = "app"', 'name = "../app"', r"logs\.1\.name"),
        ("[[logs]]", '[[logs]]\nname = "APP"\n[[logs]]', "used twice"),
        ("[[logs]]", "[machine]\nawake = [9, 9]\n[[logs]]", "a first and a later hour"),
        ("[[logs]]", "[[logs]", r"line 3.*: \[\[logs\]$"),
        ("[[logs]]", "[logs]", r"\[\[logs\]\], in double brackets"),
        ("changes_on_day", "Change_on_day", "did you mean changes_on_day"),
        ("changes_on_day = [3, 6]", "cpu = 0.5", "belongs in another section"),
        ("[3, 6]", "3", "in square brackets"),
        ('"app"', '"app.log"', "with no dot"),
        ("error = 2", "error = 1e-320", "0, or at least"),
        pytest.param("error = 2", f"error = {'9' * 5000}", "digits", id="a huge number"),
        ("[[logs]]", '[[subjects]]\nname = "mail-relay"\nlog = "app"\n[[logs]]', "used twice"),
        ("[[logs]]", '[[services]]\nname = "mail relay"\n[[logs]]', "used twice"),
        ("[[logs]]", '[[services]]\nname = "a"\nremedies = "reboot"\n[[logs]]', "valid boolean"),
        ("[[logs]]", '[[services]]\nname = "a"\nremedy = true\n[[logs]]', "did you mean remedies"),
        pytest.param(GOOD, "[machine]\nstorms_per_week = 1", "needs a log", id="no log"),
        pytest.param(GOOD, "\n", "it is empty", id="nothing"),
    ],
)
def test_a_mistake_is_named(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load(GOOD.replace(old, new))


def test_an_unknown_scenario_lists_the_shipped_ones():
    with pytest.raises(InputError, match="busy, outages, quiet, shifting"):
        load_scenario("noisy")


@given(st.lists(st.lists(st.integers(0, 50), max_size=5), max_size=5))
def test_the_agenda_resumes_each_process_on_time_and_in_order(waits):
    agenda, passed, resumed = Agenda(100), [], []

    def process(waits):
        for wait in waits:
            due = agenda.now + wait
            yield wait
            resumed.append((agenda.now, due))

    for each in waits:
        agenda.start(process(each))
    for until in (100, 200, 300):
        agenda.play(until, passed.append)
    assert sum(passed) == 300
    assert resumed == sorted((due, due) for _, due in resumed)
    assert len(resumed) == sum(map(len, waits))
