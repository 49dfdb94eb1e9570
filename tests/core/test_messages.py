from datetime import timedelta

from orrin.values import origins, percepts
from support.world import START


def test_a_message_that_waited_counts_its_times_from_when_it_was_sent(world):
    world.core.inbox.post(percepts.message("Remind me in 2 hours to stretch", world.clock.time()))
    world.restart(minutes=90)
    world.run(minutes=31)
    (notice,) = world.agent.notices()
    assert (notice.text, notice.time) == ("Reminder: stretch", START + timedelta(hours=2))


def test_no_function_takes_a_message_from_a_channel_unless_it_is_admitted(world):
    world.core.registry.admit = lambda *_: []
    sent = percepts.message("My bike is red", world.clock.time(), origins.of_channel("phone"))
    world.core.inbox.post(sent)
    world.agent.settle()
    assert world.agent.say("What colour is my bike?").sources == []
