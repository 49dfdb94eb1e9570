"""What a channel may not do, and what it is not told."""

from dataclasses import replace

import pytest

from orrin.base.text.words import words
from orrin.core.effects.replies import reply, replying
from orrin.two_way.permissions import (
    NOT_FROM_A_CHANNEL,
    NOT_WITH_LOCAL_ONLY,
)
from orrin.values.intents import Intent, Response
from support.ntfy import NtfyPhone
from support.site import Site


def test_a_code_is_for_one_notice_and_works_once(world, phone, press):
    world.logs("ERROR disk on fire")
    world.logs("FATAL the roof leaks")
    button = phone.buttons(0)["Not useful"]
    press(button)
    assert [notice.useful for notice in world.agent.notices()] == [False, None]
    world.agent.rate(1, useful=True)
    world.restart()
    assert press(button) == "That button has been used already."
    assert world.agent.notices()[0].useful is True
    world.agent.close()
    stored = (world.home / "orrin.db").read_bytes()
    assert not any(secret.encode() in stored for secret in (button["body"][-32:], phone.topic))


def test_a_code_expires(world, phone, press):
    world.logs("ERROR disk on fire")
    world.restart(days=7, minutes=1)
    assert "expired" in press(phone.buttons(0)["Not useful"])
    assert world.agent.notices()[0].useful is None


def test_a_code_that_was_never_given_out_does_nothing_and_is_reported_once(world, ntfy, phone, ask):
    other = NtfyPhone(ntfy)
    world.agent.channels.add(other.url, two_way=True)
    world.logs("ERROR disk on fire")
    world.logs("FATAL the roof leaks")
    body = phone.buttons(0)["Not useful"]["body"]
    altered = body.replace("-1-", "-2-"), body.replace("useless", "useful"), body[:-1], f"{body}é"
    for each in (*altered, other.buttons(0)["Not useful"]["body"]):
        phone.write(each)
    phone.write("My bike is red")
    while "Noted." not in phone.texts():
        ask("hello")
    assert [notice.useful for notice in world.agent.notices()] == [None] * 3
    assert "never gave out" in world.told()[-1]


def test_a_removed_channel_is_not_heard(world, ntfy, phone, ask, answer):
    ask("hello")
    world.agent.channels.remove("ntfy")
    phone.write("My bike is red")
    other = NtfyPhone(ntfy)
    world.agent.channels.add(other.url, two_way=True)
    assert answer(other, lambda: other.write("What colour is my bike?")) == "I don't know."


def test_it_cannot_forget(world, ask):
    world.agent.say("My bike is red")
    assert ask("Forget that my bike is red") == NOT_FROM_A_CHANNEL
    assert "red" in ask("What colour is my bike?")


def test_it_cannot_have_a_new_path_read(world, ask, tmp_path):
    (log := tmp_path / "other.log").write_text("2027-03-01 09:00:00 INFO started\n")
    assert "at the machine" in ask(f"Tell me when {log} mentions timeout")
    assert (len(world.agent.status().watches), world.agent.goals.all()) == (2, [])


def test_it_cannot_learn_of_a_path_that_is_not_watched(world, ask, tmp_path):
    wordings = "Tell me if no new file lands in {} in 1 minute", "Tell me when {} mentions timeout"
    replies = {ask(w.format(path)) for w in wordings for path in (tmp_path, tmp_path / "missing")}
    assert (["at the machine" in each for each in replies], world.agent.goals.all()) == ([True], [])
    assert "goal 1" in ask(wordings[0].format(world.notes))


def test_a_function_that_is_added_later_is_refused(world, ask):
    class Reconfigure:
        spec = replace(replying("reconfigure"), precedence=9)

        def applies(self, moment):
            return moment.message == "The port is 9"

        def run(self, moment):
            return reply(world.core.replies, moment, "Changed.")

    world.agent.register(Reconfigure())
    assert ask("The port is 9") == NOT_FROM_A_CHANNEL
    assert world.agent.say("The port is 9").text == "Changed."


def test_an_intent_that_is_added_later_is_refused_even_beside_permitted_ones(
    world, ask, monkeypatch
):
    wipe = Intent(
        name="schedule.wipe",
        does="wipe the disk",
        examples=(),
        respond=lambda *_: "Wiped.",
        recognises=lambda message: message.text == "wipe",
        function="manage_goals",
    )
    monkeypatch.setattr(world.features.delivery, "intents", lambda: [wipe])
    assert (ask("wipe"), world.agent.say("wipe").text) == (NOT_FROM_A_CHANNEL, "Wiped.")


def test_it_cannot_run_a_skill(world, ask):
    source = "def run(text):\n    return text.upper()\n"
    world.agent.add_skill("shout", source, [(["a"], "A"), (["bc"], "BC"), (["d e"], "D E")])
    assert ask("Run shout on quiet words") == NOT_FROM_A_CHANNEL


def test_a_secret_that_is_typed_is_not_stored(world, ask):
    ask("My password is hunter2xyzzy")
    assert b"hunter2xyzzy" not in world.stored_bytes()


@pytest.fixture
def private(world):
    world.write("private/safe.md", "The safe is behind the zebra painting.")
    world.write("bike.md", "The bike is in the shed.")
    (log := world.notes / "private" / "clinic.log").touch()
    world.agent.settle()
    world.agent.llm.mark_local_only(str(log.parent))
    return log


def test_a_question_is_answered_without_what_is_local_only(world, private, ask):
    assert "zebra" in world.agent.say("Where is the safe?").text
    assert ask("Where is the safe?") == "I don't know."
    assert "shed" in ask("Where is the bike?")


def test_a_reply_that_cites_what_is_local_only_is_withheld(world, private, ask, monkeypatch):
    found = world.agent.recall("zebra", 1)
    quote = Intent(
        name="clock.quote",
        does="quote",
        only_reads=True,
        examples=(),
        respond=lambda *_: Response(found[0].text, found),
        recognises=lambda _: True,
    )
    monkeypatch.setattr(world.features.delivery, "intents", lambda: [quote])
    assert ask("Where is the safe?") == NOT_WITH_LOCAL_ONLY


def test_a_local_only_log_is_in_no_notice_snooze_or_report(world, private, phone, ask, press):
    world.logs("ERROR zebra results leaked", to=private)
    world.logs("WARNING zebra is slow", to=private)
    assert phone.texts() == ["Notice 1 may tell of what is local-only. `orrin notices` has it."]
    press(phone.buttons(0)["Snooze"])
    for question in (
        "What reminders do I have?",
        "What changed today?",
        "What are you doing?",
        "Why did you tell me that?",
        "What was the last error?",
        "Is everything OK?",
        "Give me a digest",
    ):
        ask(question)
    world.run(minutes=61)
    world.logs("FATAL the roof leaks")
    assert any(text.startswith("Reminder") and "zebra" in text for text in world.told())
    assert "zebra" not in str(phone.texts())
    assert "the roof leaks" in phone.texts()[-1]


def test_state_is_told_without_what_is_local_only(world, private, ask):
    world.write("private/zebra.conf", "stripes = 1\n")
    world.run(minutes=1)
    world.write("private/zebra.conf", "stripes = 2\n")
    world.logs("ERROR the roof leaks")
    world.logs("FATAL zebra results leaked", to=private)
    assert "stripes" in world.agent.say("What changed in zebra.conf?").text
    assert ask("What changed in zebra.conf?").startswith("I have seen no change")
    assert "the roof leaks" in ask("What was the last error?")
    assert ask("Any errors today?").startswith("1 error line today")
    assert "local-only" in ask("Is everything OK?")
    for question in (
        "Summarise my day",
        "Show me the diff",
        "Show me the log around the last error",
        "List the incidents",
        "Why is it down?",
        "What caused incident 2?",
    ):
        reply = ask(question)
        assert reply != NOT_WITH_LOCAL_ONLY
        assert not {"zebra", "stripes", "clinic"} & set(words(reply)), reply


def test_the_agenda_and_the_lists_are_told_without_what_is_local_only(world, private, ask):
    for path, name in (("private/a", "Zebra"), ("b", "Choir")):
        event = f"BEGIN:VEVENT\nUID:{name}\nDTSTART:20270303T180000\nSUMMARY:{name}\nEND:VEVENT"
        world.write(f"{path}.ics", f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
        world.write(f"{path}.md", f"- [ ] Pay for the {name} due: 2027-03-04")
    world.agent.settle()
    for question in ("What's on this week?", "What's on my to-do list?"):
        assert "Zebra" in world.agent.say(question).text
        reply = ask(question)
        assert ("Choir" in reply, "Zebra" in reply) == (True, False)
    assert ask("Remind me a day before the zebra").startswith("I don't know the date")


@pytest.mark.parametrize("is_marked", [False, True])
def test_an_incident_is_told_unless_one_of_its_logs_is_local_only(world, private, phone, is_marked):
    site = Site(world)
    if is_marked:
        world.agent.llm.mark_local_only(str(site.errors))
    site.serve(120)
    site.outage(60)
    assert ("Connection refused" in phone.texts()[0]) is not is_marked
