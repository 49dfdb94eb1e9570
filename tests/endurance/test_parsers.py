"""The fuzzer's targets on a few seeded inputs, and what it has found."""

from datetime import UTC

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.endurance import parsers
from orrin.base.text.secrets import mask_secrets
from orrin.senses.tables.times import Spelling


def texts(pieces):
    piece = st.sampled_from(pieces.split("|")) | st.text(max_size=3)
    return st.lists(piece, min_size=1, max_size=10).map(" ".join).filter(str.strip)


MESSAGES = texts(
    "remind me|tell me if|my|is|what|where|when|did I|forget|cancel|snooze|goal|find out|to|at|in"
    '|every|day|ago|last|weeks|0|31|9999|99999999999|app.log|mentions|disk|%|?|,|"|not|actually'
)
CELLS = texts('2027-03-01|1/2/27|31.12.9999|Mar|09:00|25:61|PM|+99:99|1e999|1,234.5|(|)|-|"|,|;|\n')


@settings(max_examples=300)
@given(MESSAGES)
def test_any_message_can_be_read(text):
    parsers.message(text)


def test_any_message_gets_a_reply_and_no_fault(world):
    @given(MESSAGES)
    def say(text):
        assert world.agent.say(text).text

    say()
    world.run(minutes=1)
    assert world.agent.status().faults == []


@given(CELLS)
def test_any_cell_gives_finite_values_or_a_refusal(text):
    parsers.table(text)


@pytest.mark.parametrize(
    "fields", [r'"msg": "no room \ud83d"', r'"name": "\ud83d", "msg": "no room"']
)
def test_half_an_emoji_in_a_json_line_does_not_stop_the_log(world, fields):
    world.log.write_text(f'{{"level": "error", {fields}}}\n')
    world.agent.settle()
    assert "no room" in world.told()[0]


@given(st.lists(texts("password|is|key|=|:|token|hunter2abc4567|Bearer|://a:b@|--|İ|ok")))
def test_lines_are_masked_together_as_they_are_alone(lines):
    lines = [line.replace("\n", "") for line in lines]
    assert mask_secrets("\n".join(lines)) == "\n".join(map(mask_secrets, lines))


def test_a_secret_on_the_next_line_of_a_command_is_masked():
    assert "hunter2" not in mask_secrets("curl \\\n -u ada:hunter2 localhost")


def test_a_space_missing_after_a_unit_of_time(world):
    world.agent.say("Remind me in 2 hoursand 15 minutes to stretch")
    (goal,) = world.agent.goals.all()
    assert round((goal.next - world.clock.now()).total_seconds() / 60) == 135


def test_a_time_with_absurdly_many_digits_is_no_time():
    assert Spelling().read("99-04-01 02:00" + "9" * 30, UTC) is None
