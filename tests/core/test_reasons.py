"""The plain sentence of a decision, and taking a rating back."""

import pytest

from orrin.notices.operations import NoticeOperations
from orrin.values.decisions import TERMS

FIRST = "ERROR thumbnail worker failed to resize an image for albums"
ALIKE = "ERROR thumbnail worker failed to resize an image for videos"


def after_a_poor_rating(world):
    (notice,) = world.logs(FIRST)
    world.agent.rate(notice.id, useful=False)
    world.restart(days=2)
    return notice


def test_a_held_notice_names_the_rating_everywhere(world):
    after_a_poor_rating(world)
    assert world.logs(ALIKE) == []
    (held,) = world.agent.notices(held=True)
    sentence = "Held back because you rated a similar error from 1 March not useful."
    assert str(world.agent.why(held.decision)).startswith(f"{sentence}\n")
    assert world.agent.feed.now().reasons == {held.id: sentence}
    for question in ("Why did you hold that back?", "Why didn't you tell me about the thumbnail?"):
        assert world.agent.say(question).text.startswith(f"{sentence}\n")


def test_a_mute_is_named_and_no_rating_is_blamed(world):
    after_a_poor_rating(world)
    world.agent.incidents.mute("database")
    world.logs("ERROR database is corrupt")
    (held,) = world.agent.notices(held=True)
    assert world.agent.why(held.decision).reason == "Held back because you had muted it."


def test_a_rating_of_something_else_is_no_reason(world):
    after_a_poor_rating(world)
    (notice,) = world.logs("FATAL database is corrupt")
    decision = world.agent.why(notice.decision)
    assert decision.reason.startswith("Told you because it was out of the ordinary")
    assert all(TERMS[term] in str(decision) for term in decision.scores[0].terms)


@pytest.mark.parametrize("is_rated_again", [False, True])
def test_a_cleared_rating_holds_nothing_back(world, is_rated_again):
    notice = after_a_poor_rating(world)
    assert world.agent.use(NoticeOperations).clear_rating(notice.id).useful is None
    if is_rated_again:
        world.agent.rate(notice.id, useful=False)
    assert bool(world.logs(ALIKE)) is not is_rated_again


def test_a_failure_in_the_question_is_no_question_about_holding_back(world):
    after_a_poor_rating(world)
    world.logs(ALIKE)
    world.logs("FATAL the backup didn't run")
    assert world.agent.say("Why did you tell me the backup didn't run?").text.startswith("Told you")


def test_a_reminder_names_its_goal(world):
    world.agent.say("Remind me in 1 minute to stretch")
    world.run(minutes=2)
    assert world.agent.why().reason.startswith("Reported because goal 1 had come due")
