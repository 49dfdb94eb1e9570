from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base.answering import time_sent
from orrin.state.asking import Asked
from orrin.values.host import Disk, Reading
from support.world import START


class Machine:
    def read(self):
        return Reading(cpu=0.2, memory=0.4, disks=(Disk("/", 56 * 10**9, 200 * 10**9),))

    def busiest(self, resource):
        return f"redis (pid 7) uses 21% of {resource}"


def serve(world, seconds, checkout=201):
    for _ in range(seconds):
        lines = (
            '"GET /cart HTTP/1.1" 200 12 0.020',
            f'"POST /checkout HTTP/1.1" {checkout} 12 0.020',
        )
        world.append(*lines, to=world.notes / "access.log")
        if checkout >= 500:
            world.append("ERROR deadlock detected in orders", to=world.notes / "postgresql.log")
        world.run(seconds=1)


@pytest.fixture
def outage(make_world):
    """From 09:01:00, and 30 seconds old."""
    world = make_world(probe=Machine())
    world.append(
        "LOG: database system is ready to accept connections", to=world.notes / "postgresql.log"
    )
    world.agent.say("The site was down in May because the landlord cut the power")
    serve(world, 60)
    serve(world, 30, 502)
    return world


def unmet(world, expected):
    replies = {question: world.agent.say(question) for question in expected}
    return {
        q: r.text for q, r in replies.items() if expected[q] not in r.text or r.intent != "state"
    }


def test_around_an_incident_it_is_the_incident_and_not_the_last_thing_asked_of(outage):
    outage.agent.remember("The lease ends on 30 September.")
    outage.agent.say("When does the lease end?")
    assert unmet(outage, {"Is it fixed?": "still going on"}) == {}
    outage.agent.say("When does the lease end?")
    assert outage.agent.say("Remind me a week before it ends").intent == "schedule"


def test_an_outage_is_told_of_while_it_lasts_and_once_it_is_over(outage):
    during = {
        "status": "Requests to /checkout are failing with 502",
        "Is the site up?": "failing with 502",
        "Why is the site down?": "deadlock detected",
        "Is it fixed?": "still going on",
        "Which endpoint is failing?": "failed requests to /checkout",
        "How many 502s in the last hour?": "30 requests that got 502 since 08:01, in access.log.",
        "Any errors from postgres today?": "30 error lines today, in postgresql.log.",
        "were there any deadlocks?": "30 lines with “deadlocks” today",
        "any 404s today": "No requests that got 404 today.",
        "What was the last error?": "ERROR deadlock detected in orders",
        "Show me the log around that": "\n> ",
        "When did postgres last restart?": "last start at 09:00:0",
        "What is the response time now?": "took 20 ms",
        "How much disk is left?": "/: 56.0 GB free of 200.0 GB (72% used)",
        "What's using my memory?": "redis (pid 7)",
    }
    assert unmet(outage, during) == {}
    assert "Still open:\n- Requests to /checkout" in outage.agent.say("give me the digest").text
    assert (
        "I told you: Requests to" in outage.agent.say("Why did you tell me about the outage?").text
    )
    serve(outage, 80)
    after = {
        "Is it fixed?": "It is over.",
        "How long was it down?": "to 09:01:29, 2",
        "Is everything OK?": "No incident is open.",
        "What happened at 9:01?": "Around 09:01: 1 incident.",
        "What happened at 7:30?": "Around 07:30: 0 incidents.",
        "Summarise my day": "with 60 errors",
        "Any errors yesterday?": "No error lines yesterday.",
    }
    assert unmet(outage, after) == {}


def test_a_change_to_a_file_is_shown(world):
    world.write("nginx.conf", "workers 1;\n")
    world.run(minutes=1)
    assert "no change to nginx.conf" in world.agent.say("What changed in nginx.conf?").text
    world.write("nginx.conf", "workers 4;\n")
    world.run(minutes=1)
    assert "-workers 1;\n+workers 4;" in world.agent.say("What changed in nginx.conf?").text


@pytest.mark.parametrize("question", ["Is the boiler fixed?", "Why did the boiler fail?"])
def test_what_is_not_of_the_system_is_asked_of_memory(world, question):
    assert world.agent.say(question).intent == "question"


def test_words_are_muted_until_they_are_unmuted(world):
    assert "“deadlock”" in world.agent.say("Stop telling me about deadlocks").text
    assert world.logs("ERROR deadlock detected") == []
    assert "“deadlock”" in world.agent.say("What is muted?").text
    assert world.agent.say("Tell me about deadlocks again").text.startswith("No longer muted")
    assert world.agent.incidents.mutes() == []


@pytest.mark.parametrize(
    ("message", "source", "minutes"),
    [
        ("Mute postgres for an hour", "postgresql.log", 60),
        ("silence app.log until 3pm", "app.log", 360),
        ("be quiet for twenty minutes", "", 20),
    ],
)
def test_a_log_or_everything_is_muted_for_a_time(world, message, source, minutes):
    world.logs("LOG: ready", to=world.notes / "postgresql.log")
    world.agent.say(message)
    (mute,) = world.agent.incidents.mutes()
    found = mute.words, mute.source.rpartition("/")[2], mute.until
    assert found == ("", source, START + timedelta(minutes=minutes))


_WORDS = (
    "at around since last the 99 19:21 25:61 3pm and ago minutes years yesterday 5xx incident 7"
)


@given(st.lists(st.sampled_from(_WORDS.split()), max_size=7).map(" ".join))
def test_any_words_name_a_past_window_or_none(text):
    window = Asked.read(text, START, ["/var/log/app.log"]).window
    assert window is None or window.start <= START.timestamp()


@pytest.mark.parametrize(
    "message",
    [
        "Mute cron from 2pm to 4pm",
        "Mute cron between 2pm and 4pm",
        "mute everything except nginx for 2 hours",
        "mute cron for 2 hours starting at 3pm",
        "mute cron tomorrow",
        "mute cron for a while",
        "mute deadlocks and timeouts",
    ],
)
def test_a_mute_that_is_not_wholly_understood_is_not_set(world, message):
    assert (world.agent.say(message).intent, world.agent.incidents.mutes()) == ("mute", [])


def test_of_several_mutes_only_the_one_meant_is_lifted(world):
    for text in ("Mute cron", "Mute deadlocks", "Mute timeouts", "Unmute it"):
        world.agent.say(text)
    world.run(minutes=11)
    assert world.agent.say("Unmute it").text.startswith("Which?")
    world.agent.say("lift mute 1")
    assert [each.words for each in world.agent.incidents.mutes()] == ["deadlock"]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("yesterday at 10:10", "around 10:10 on 2027-02-28"),
        ("yesterday at 9:30", "around 09:30 on 2027-02-28"),
        ("yesterday at 3", "around 15:00 on 2027-02-28"),
        ("yesterday evening at 9:30", "around 21:30 on 2027-02-28"),
        ("this morning at 9:30", "around 09:30"),
        ("before 22:11", "from 00:00 to 22:11"),
    ],
)
def test_a_time_of_day_is_read_with_its_day_and_its_preposition(text, label):
    assert Asked.read(text, START.replace(hour=23), []).window.label == label


def test_the_busiest_process_is_found_before_the_loop_takes_the_question(make_world):
    class Timed(Machine):
        def busiest(self, resource):
            return "during" if time_sent() else "beforehand"

    assert "beforehand" in make_world(probe=Timed()).agent.say("What's using my CPU?").text


def test_no_answer_is_of_another_route_or_program_than_was_asked_about(outage):
    expected = {
        "how many 502s on /cart": "No requests that got 502 for /cart today.",
        "how many 502s on /basket": "No requests that got 502 for /basket today.",
        "how many 502s on /checkout": "30 requests that got 502 for /checkout",
        "how many errors in redis today": "I watch no log called “redis”",
        "any errors in jellyfin today": "I watch no log called “jellyfin”",
        "when did redis last restart": "I watch no log called “redis”",
        "what was the last error in nginx": "I watch no log called “nginx”",
        "how long was redis down": "I watch no log called “redis”",
    }
    assert unmet(outage, expected) == {}
    assert "I told you" in outage.agent.say("why did you tell me about the 502s").text


def test_a_start_from_before_an_outage_is_not_what_ended_it(make_world):
    world = make_world()
    serve(world, 60)
    world.append(
        "LOG: database system is ready to accept connections", to=world.notes / "postgresql.log"
    )
    serve(world, 5)
    serve(world, 15, 502)
    for _ in range(20):
        serve(world, 3)
        world.run(seconds=60)
    reply = world.agent.say("is it fixed").text
    assert ("It is over" in reply, "ready to accept" in reply) == (True, False), reply


def test_the_mute_just_set_is_changed_or_undone(outage):
    outage.agent.say("remind me at 5pm to go")
    outage.agent.say("mute postgres for an hour")
    assert "postgresql.log until 11:01" in outage.agent.say("make it two hours").text
    assert "postgresql.log until 10:01" in outage.agent.say("undo that").text
    assert "No longer muted: postgresql.log" in outage.agent.say("cancel that").text
    assert outage.agent.say("what is muted?").text == "Nothing is muted."
    assert [f"{goal.next:%H:%M}" for goal in outage.agent.goals.all()][:1] == ["17:00"]


def test_a_follow_up_changes_only_what_it_names(outage):
    say = outage.agent.say
    say("how many 502s in the last 10 minutes")
    assert say("and in the last hour?").text.startswith("30 requests that got 502 since 08:01")
    assert say("and on /cart?").text == "No requests that got 502 for /cart since 08:01."
    say("how many errors in the last hour")
    assert say("what about postgres").text.startswith("30 error lines since 08:01")


def test_why_and_since_when_go_on_from_an_incident(outage):
    for question, answer in (("why", "Likely cause"), ("since when?", "since 09:01:00")):
        outage.agent.say("is the site down")
        assert unmet(outage, {question: answer}) == {}


def test_the_first_is_of_the_day_and_the_commonest_error_names_its_own_route(outage):
    serve(outage, 1200)
    serve(outage, 30, 502)
    expected = {
        "when was the first 502": "At 09:01:00",
        "why did the site go down in the first place": "incident 2",
        "summarise my day": "60 times: ",
        "The site is working now?": "1 incident open",
    }
    assert unmet(outage, expected) == {}


def test_the_last_error_owns_to_a_later_failed_request(outage):
    outage.append('"POST /checkout HTTP/1.1" 502 12 0.020', to=outage.notes / "access.log")
    outage.run(seconds=1)
    assert unmet(outage, {"last error": "a request got 502, in access.log at 09:01:30"}) == {}


def test_it_is_no_timer_after_talk_of_an_incident(outage):
    outage.agent.say("set a timer for 30 minutes")
    before = outage.agent.goals.all()
    outage.agent.say("is everything ok")
    assert "changed nothing" in outage.agent.say("snooze it for an hour").text
    assert outage.agent.goals.all() == before


def test_what_comes_before_an_order_for_quiet_is_not_what_is_muted(outage):
    assert outage.agent.say("ok I know, shut up for 30 min").text.startswith("Muted: everything")
