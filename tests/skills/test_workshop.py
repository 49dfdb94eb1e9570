"""What stands between code and being run, and what is recorded of it."""

import ast
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import SkillError
from orrin.skills.writer import Writer, check_name, file_for

LOUD = "def run(text):\n    return text.upper()\n"
LOUDER = "def run(text):\n    return text.upper() + '!'\n"
PICKY = "def run(text):\n    return str(int(text) * 2)\n"
KEY = "sk-abcdefghij0123456789"


def files(world):
    return sorted(str(each.relative_to(world.home)) for each in world.home.rglob("*.py*"))


def passes(world):
    return [
        paid
        for (paid,) in world.core.store.rows(
            "SELECT paid FROM ledger WHERE kind = ?", "tool_run_effect"
        )
    ]


def arms(world):
    return [each.name for each in world.agent.brain.cognition().functions if ":" in each.name]


def test_a_pass_is_written_recorded_paid_and_registered(world):
    version = world.agent.add_skill("loud", LOUD, [(["a"], "A")]).current
    assert (world.home / version.file).read_text() == LOUD
    assert version.hash == sha256(LOUD.encode()).hexdigest()
    assert (version.origin, version.examples) == ("user", ((("a",), "A"),))
    assert version.review.reasons
    assert passes(world) == [version.reward] == [0.4]
    assert arms(world) == ["skill:loud"]
    world.restart()
    assert (world.agent.run_skill("loud", "hi"), arms(world)) == ("HI", ["skill:loud"])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import socket\ndef run(x): return 'A'", "imports socket"),
        ("import os\ndef run(x): return os.environ['A']", "os.environ"),
        ("def run(x): return open(x).read()", "uses open"),
        ("def run(x): return eval(x)", "uses eval"),
        ("def run(x): return x.__class__", "__class__"),
        ("from time import sleep\ndef run(x): return 'A'", "sleeps"),
        ("def run(x):\n while True: pass", "never ends"),
        ("def go(x): return 'A'", "does not define run"),
        ("def run(x, y): return 'A'", "takes 2 inputs"),
        ("def run(x: return", "line 1 is not Python"),
        ("def run(x): return 'A'\0", "Python"),
        ("x = " + "-" * 20_000 + "1", "Python"),
        (f"KEY = '{KEY}'\ndef run(x): return 'A'", "password or a key"),
        ("def run(x): return x", "gave “a”, not “A”"),
        ("def run(x): return 1 / 0", "ZeroDivisionError"),
        ("def run(x): return run(x)", "stopped"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_refused_leaves_no_trace(world, source, reason):
    with pytest.raises(SkillError, match=reason):
        world.agent.add_skill("bad", source, [(["a"], "A")])
    assert files(world) == passes(world) == arms(world) == world.agent.skills.all() == []


def test_ordinary_code_is_not_mistaken_for_a_danger(world):
    source = (
        "from __future__ import annotations\n"
        "import os.path, re\ndef run(input):\n    token = re.compile(r'token=(\\w+)')\n"
        "    while True:\n        return os.path.basename(token.sub('token=***', input))"
    )
    world.agent.add_skill("base", source, [(["/a/b"], "b")])
    assert world.agent.run_skill("base", "/c/d") == "d"


@pytest.mark.parametrize(
    "examples",
    [
        [],
        [("a", "A")],
        [([], "A")],
        [([1], "A")],
        [(["a"], None)],
        ["a"],
        [(["\ud800"], "")],
        [(["a"], "A"), (["a"], "B")],
        [(["a"], "A"), (["a", "b"], "A")],
    ],
    ids=ascii,
)
def test_bad_examples_are_refused(world, examples):
    with pytest.raises(SkillError):
        world.agent.add_skill("loud", LOUD, examples)


@given(st.text() | st.from_regex(r"[./\\a\n\0]{1,8}", fullmatch=True))
def test_no_name_leaves_its_folder(name):
    try:
        check_name(name)
    except SkillError:
        return
    folder, file = file_for(name, 1, is_own=False).split("/")
    assert folder == "skills"
    assert file.isprintable()
    assert not file.startswith(".")


@pytest.mark.parametrize("file", ["../a.v1.py", "skills/../a.v1.py", "orrin.db", "loop/a.v1.py"])
def test_the_writer_knows_only_its_two_folders(tmp_path, file):
    (tmp_path / "home" / "loop").mkdir(parents=True)
    with pytest.raises(SkillError, match="not a place"):
        Writer(tmp_path / "home").write(file, LOUD)
    assert not [each for each in tmp_path.rglob("*") if each.is_file()]


def test_the_writer_follows_no_link(world, tmp_path):
    canary = tmp_path / "outside" / "canary.py"
    canary.parent.mkdir()
    canary.write_text("tweet")
    folder = world.home / "skills"
    folder.symlink_to(canary.parent)
    with pytest.raises(SkillError, match="is a link"):
        world.agent.add_skill("loud", LOUD, [(["a"], "A")])
    assert passes(world) == arms(world) == []
    folder.unlink()
    folder.mkdir()
    (folder / "loud.v1.py").symlink_to(canary)
    (folder / ".loud.v1.py.new").symlink_to(canary)
    (folder / "loud.v2.py").hardlink_to(canary)
    for _ in range(2):
        world.agent.add_skill("loud", LOUD, [(["a"], "A")])
    assert [(each, each.read_text()) for each in canary.parent.iterdir()] == [(canary, "tweet")]


def test_reusing_a_name_keeps_every_version(world):
    agent = world.agent
    agent.add_skill("loud", LOUD, [(["a"], "A")])
    assert agent.add_skill("Loud", LOUDER, [(["a"], "A!")]).skill.version == 2
    with pytest.raises(SkillError):
        agent.add_skill("loud", LOUD, [(["a"], "wrong")])
    assert agent.run_skill("loud", "b") == "B!"
    assert passes(world) == [0.4, 0]
    assert "+    return text.upper() + '!'" in agent.skills.compare("loud")
    assert len(agent.skills.roll_back("loud").versions) == 2
    assert agent.run_skill("loud", "b") == "B"
    agent.skills.remove("loud")
    assert files(world) == arms(world) == []


def test_a_disabled_skill_stays_off_when_it_is_rolled_back(world):
    world.agent.add_skill("loud", LOUD, [(["a"], "A")])
    world.agent.add_skill("loud", LOUDER, [(["a"], "A!")])
    world.agent.skills.disable("loud")
    skill = world.agent.skills.roll_back("loud").skill
    assert (skill.version, skill.state) == (1, "disabled")


def test_a_disabled_skill_stays_off_in_a_new_version_until_it_is_approved(world):
    world.agent.add_skill("loud", LOUD, [(["a"], "A")])
    world.agent.skills.disable("loud")
    world.agent.add_skill("loud", LOUDER, [(["a"], "A!")])
    skill = world.agent.skills.get("loud").skill
    assert (skill.version, skill.state, arms(world)) == (2, "disabled", [])
    assert world.agent.skills.approve("loud").skill.state == "active"


def test_a_parse_that_another_thread_upsets_refuses_no_skill(world, monkeypatch):
    def upset(_):
        monkeypatch.setattr(ast, "parse", parse)
        raise SystemError("AST constructor recursion depth mismatch")

    parse = ast.parse
    monkeypatch.setattr(ast, "parse", upset)
    world.agent.add_skill("loud", LOUD, [(["a"], "A")])
    assert world.agent.run_skill("loud", "b") == "B"


def test_a_changed_file_is_not_run_until_it_is_checked(world):
    agent = world.agent
    file = world.home / agent.add_skill("loud", LOUD, [(["a"], "A")]).current.file
    agent.run_skill("loud", "warm")
    file.write_text(LOUDER)
    with pytest.raises(SkillError, match="has changed"):
        agent.run_skill("loud", "a")
    assert agent.skills.all()[0].is_changed
    with pytest.raises(SkillError, match="failed its check"):
        agent.skills.approve("loud")
    file.write_text(LOUD.replace("upper", "title"))
    assert agent.skills.approve("loud").current.author == "edited on disk"
    assert (agent.run_skill("loud", "ab"), file.read_text()) == ("Ab", LOUD)
    file.with_name("loud.v2.py").unlink()
    assert agent.skills.approve("loud").skill.version == 2
    assert agent.run_skill("loud", "ab") == "Ab"


def test_a_skill_that_keeps_failing_is_demoted_and_then_retired(world):
    agent = world.agent
    agent.add_skill("double", PICKY, [(["2"], "4")])

    def fail(times):
        for _ in range(times):
            with pytest.raises(SkillError, match="ValueError"):
                agent.run_skill("double", "two")
        return agent.skills.get("double").skill.state

    assert [each.output for each in agent.skills.run("double", [["x"], ["1"]])] == ["", "2"]
    assert (fail(2), fail(1)) == ("active", "demoted")
    assert (agent.run_skill("double", "3"), fail(0)) == ("6", "active")
    assert (fail(10), arms(world)) == ("retired", [])
    assert agent.skills.get("double").current.reward < 0
    with pytest.raises(SkillError, match="retired"):
        agent.run_skill("double", "3")
    agent.skills.approve("double")
    assert (agent.run_skill("double", "3"), arms(world)) == ("6", ["skill:double"])


def test_the_bandit_draws_a_skill_for_a_message_unless_it_is_disabled(world):
    agent = world.agent
    agent.add_skill("join", "def run(a, b): return f'{b}, {a}'", [(["a", "b"], "b, a")])
    reply = agent.say("Run join on Ada | Byron")
    assert (reply.text, agent.why(reply.decision).chosen) == ("Byron, Ada", "skill:join")
    assert "takes 2 inputs" in agent.say("run join on Ada").text
    agent.skills.disable("join")
    assert agent.why(agent.say("Run join on Ada | Byron").decision).chosen != "skill:join"


def test_a_secret_serves_for_the_check_and_is_not_stored(world):
    examples = [(["a"], "A"), ([KEY], KEY.upper())]
    assert world.agent.add_skill("loud", LOUD, examples).current.check.examples == 2
    assert KEY.encode() not in world.stored_bytes().lower()


def test_forgetting_reaches_examples_and_source(world):
    agent, fact = world.agent, "Quillon lives at Marsh Lane"
    agent.add_skill("loud", LOUD, [(["a"], "A"), ([fact], fact.upper())])
    agent.add_skill("quoting", f"def run(x): return x + ' {fact}'", [(["a"], f"a {fact}")])
    agent.forget([agent.remember(fact), agent.remember("Upper")])
    assert agent.run_skill("loud", "b") == "B"
    with pytest.raises(SkillError, match="forgotten"):
        agent.run_skill("quoting", "b")
    assert b"quillon" not in world.stored_bytes().lower()
