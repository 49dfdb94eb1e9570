"""Each mechanism that only a comparison needs switched off, and what that changes."""

from orrin.values.outcomes import Done
from orrin.values.percepts import Urge
from support.fakes import Arm, nonsense, percept

ERRORS = "ERROR mail relay lost its lock", "ERROR backup volume is read-only"


def test_without_binding_errors_that_come_together_interrupt_apart(make_world):
    assert len(make_world().logs(*ERRORS)) == 1
    assert len(make_world(binding=False).logs(*ERRORS)) == 2


def test_hysteresis_keeps_the_focus_on_one_source(make_world):
    def order(world):
        for number, origin in enumerate(("log:a", "log:b", "log:a")):
            text, intensity = f"{origin} {nonsense(number)}", 0.3 - number / 100
            world.core.inbox.post(percept(text, origin=origin, theme=text, intensity=intensity))
        world.agent.settle()
        return [text[4] for text in world.thoughts() if text.startswith("log:")]

    assert order(make_world()) == ["a", "a", "b"]
    assert order(make_world(hysteresis=False)) == ["a", "b", "a"]


def test_without_the_inner_loop_a_warning_on_what_the_user_cares_for_is_held(make_world):
    def is_told(world):
        world.agent.say("The mail relay is important to me")
        return bool(world.logs("WARNING mail relay is falling behind"))

    assert is_told(make_world())
    assert not is_told(make_world(inner_loop=False))


def test_a_near_tie_between_telling_and_holding_recruits_the_inner_loop(make_world):
    def is_told(world):
        world.agent.say("The mail relay is important to me")
        for number in range(3):  # after these, surprise alone no longer ignites
            world.logs(f"ERROR {nonsense(number)}")
        return bool(world.logs("WARNING mail relay is falling behind"))

    assert is_told(make_world())
    assert not is_told(make_world(conflict_recruit=False))


def test_only_the_bandit_with_delayed_credit_learns_from_ratings(make_world):
    def is_told_again(world):
        (notice,) = world.logs("ERROR thumbnail cache cannot open the queue")
        world.agent.rate(notice.id, useful=False)
        world.run(minutes=10)
        return bool(world.logs("ERROR thumbnail cache lost its replica"))

    assert not is_told_again(make_world())
    assert is_told_again(make_world(delayed_credit=False))
    assert is_told_again(make_world(selection="fixed"))


def test_random_selection_loses_errors(make_world):
    world = make_world(selection="random")
    told = [bool(world.logs(f"ERROR {nonsense(number)}")) for number in range(12)]
    assert set(told) == {True, False}


def test_without_cost_prediction_a_dear_function_is_chosen_as_often_as_a_cheap_one(make_world):
    def dear_runs(world):
        dear = Arm("dear", action=lambda _: Done("done", tokens=3000))
        world.agent.register(dear)
        world.agent.register(Arm("cheap"))
        for number in range(12):
            world.perceive("trial", intensity=0.3, theme=str(number), urge=Urge.EXAMINE)
            world.run(hours=1)
        return len(dear.runs)

    assert dear_runs(make_world()) <= 2
    assert dear_runs(make_world(cost_prediction=False)) >= 5
