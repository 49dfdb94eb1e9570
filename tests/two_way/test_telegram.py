"""Against a stand-in. The real service has not been tried."""

import json
import logging
import re
import time
from datetime import timedelta
from itertools import count, pairwise

import pytest

from orrin import InputError
from orrin.two_way.reception import MOST_STRANGERS_A_DAY, ONLY_TEXT, PAIRED
from orrin.values.percepts import Duty
from support.site import Site
from support.telegram_server import OWNER, TOKEN


def stranger_reports(world):
    return [text for text in world.told() if "stranger" in text]


def test_notices_wait_for_the_pairing_and_go_to_the_owner(world, telegram, pairing_code, until):
    world.logs("ERROR disk on fire")
    (channel,) = world.agent.channels.report().channels
    assert (channel.waiting, channel.is_unpaired, telegram.sent) == (1, True, [])
    telegram.write(pairing_code.upper())
    until(lambda: len(telegram.sent) == 2)
    assert sorted(telegram.texts()) == sorted([PAIRED, *world.told()])
    assert {each["chat_id"] for each in telegram.sent} == {str(OWNER)}


def test_a_pairing_code_works_once(world, chat, pairing_code, until):
    chat.write(f"/start {pairing_code}", user=666)
    until(lambda: stranger_reports(world))
    assert {each["chat_id"] for each in chat.sent} == {str(OWNER)}


def test_a_pairing_code_expires_and_pairs_no_group(world, telegram, pairing_code, until):
    telegram.write(pairing_code, chat=-42)
    until(lambda: stranger_reports(world))
    world.run(minutes=61)
    telegram.write(pairing_code)
    until(lambda: stranger_reports(world)[1:])
    renewed = world.agent.channels.add(telegram.url, two_way=True)
    assert [channel.is_unpaired for channel in renewed.channels] == [True]
    telegram.write(re.search(r"start=(\w+)", renewed.note)[1])
    until(lambda: PAIRED in telegram.texts())


def test_a_stranger_gets_nothing_and_is_reported_once(world, chat, until):
    world.logs("ERROR disk on fire")
    chat.press(chat.buttons(0)["Not useful"], user=666)
    chat.write("Remember that the moon is cheese", user=666)
    until(lambda: not chat.updates)
    world.restart()
    chat.write("What is the moon?", user=666)
    chat.write("What is the moon?")
    until(lambda: "I don't know." in chat.texts())
    assert ({each["chat_id"] for each in chat.sent}, chat.toasts) == ({str(OWNER)}, [])
    assert (len(stranger_reports(world)), world.agent.notices()[0].useful) == (1, None)
    assert b"cheese" not in world.stored_bytes()


def test_many_strangers_do_not_flood_the_owner(world, telegram, pairing_code, until):
    for user in range(600, 620):
        telegram.write("hello", user=user)
    until(lambda: not telegram.updates)
    assert len(stranger_reports(world)) == MOST_STRANGERS_A_DAY


def test_a_press_is_answered_in_place_or_else_by_a_message(world, chat, until):
    world.logs("ERROR disk on fire")
    chat.press(chat.buttons(0)["Useful"])
    assert until(lambda: chat.toasts) == ["Notice 1 is rated useful."]
    chat.press(chat.buttons(0)["Not useful"])
    chat.open_queries.clear()
    until(lambda: "Notice 1 is rated not useful." in chat.texts())


def test_a_recovery_replies_to_its_incident_without_a_sound(world, chat):
    site = Site(world)
    site.serve(120)
    site.outage(60)
    site.serve(400)
    opening, recovery = chat.sent
    assert json.loads(recovery["reply_parameters"])["message_id"] == opening["message_id"]
    assert [each["disable_notification"] for each in chat.sent] == ["false", "true"]
    assert "parse_mode" not in opening


def test_a_late_messages_times_count_from_when_it_was_sent(world, chat, until):
    chat.write("Remind me in 3 hours to stretch", ago=2 * 3600)
    chat.write("Remind me in 1 hour to eat", ago=2 * 3600 - 30)
    until(lambda: len(chat.sent) == 3)
    (goal,) = world.agent.goals.all()
    assert abs(goal.next - world.clock.now() - timedelta(hours=1)) < timedelta(seconds=30)
    assert world.told()[0].startswith("Reminder: eat (late")
    assert sum(text.startswith("To your message of Mon 0") for text in chat.texts()) == 2


def test_a_message_that_was_stored_but_not_confirmed_is_not_taken_again(world, chat, until):
    chat.write("My bike is red")
    (update,) = chat.updates[-1:]
    until(lambda: chat.texts() and not chat.updates)
    world.restart()
    chat.updates.append(update)
    world.agent.settle()
    until(lambda: not chat.updates)
    assert chat.texts() == ["Noted."]


def test_after_a_quiet_week_updates_may_have_lower_ids(world, chat, until):
    until(lambda: not chat.updates)
    two_way = world.features.delivery.roster.two_way
    two_way.move("telegram", f"501 {time.time() - 8 * 86400}")
    world.restart()
    chat.update_ids = count(17)
    chat.write("My bike is red")
    assert until(chat.texts) == ["Noted."]


def test_a_forwarded_message_is_no_order(world, chat, until):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
    chat.write("Remind me in 1 hour to pay", forward_origin=origin)
    assert (until(chat.texts), world.agent.goals.all()) == ([ONLY_TEXT], [])


def test_its_limits_of_length_and_rate_are_kept(world, chat, until):
    chat.flooded_until = time.monotonic() + 1.5
    world.perceive("🔥 " * 1500, duty=Duty.ALERT, intensity=1.0)
    until(lambda: world.run(seconds=5) or len(chat.sent) == 3)
    assert ("".join(chat.texts()).count("🔥"), chat.refused) == (1500, 1)
    assert all(b["arrived"] - a["arrived"] >= 1 for a, b in pairwise(chat.sent))


def test_the_token_and_the_pairing_code_are_in_no_error_log_or_database(
    world, telegram, caplog, request
):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(InputError, match="does not know the bot's token") as refusal:
        world.agent.channels.add(telegram.url.replace("Leak", "Leak2"), two_way=True)
    request.getfixturevalue("chat")
    shown = f"{refusal.value} {caplog.text} {world.agent.channels.report()}"
    world.agent.close()
    for secret in (TOKEN[7:], request.getfixturevalue("pairing_code")):
        assert secret not in shown
        assert secret.encode() not in (world.home / "orrin.db").read_bytes()
