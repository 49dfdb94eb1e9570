import pytest

from orrin.agenda.operations import Plans

CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:choir
DTSTART;TZID=America/New_York:20270202T120000
DTEND;TZID=America/New_York:20270202T130000
RRULE:FREQ=WEEKLY
EXDATE;TZID=America/New_York:20270309T120000
SUMMARY:Choir at the café
END:VEVENT
BEGIN:VEVENT
UID:choir
RECURRENCE-ID;TZID=America/New_York:20270323T120000
DTSTART:20270324T080000Z
DTEND:20270324T090000Z
SUMMARY:Choir\\, early
END:VEVENT
BEGIN:VEVENT
UID:trip
DTSTART;VALUE=DATE:20270304
DTEND;VALUE=DATE:20270306
SUMMARY:Ghent
END:VEVENT
BEGIN:VEVENT
UID:off
DTSTART:20270303T100000
STATUS:CANCELLED
SUMMARY:Audit
END:VEVENT
END:VCALENDAR
"""


def coming(world, days=7):
    world.agent.settle()
    entries = world.agent.use(Plans).agenda(days=days)
    return [f"{e.start:%d}{f' {e.start:%H:%M}' * e.has_time} {e.text}" for e in entries]


def test_the_week_draws_on_reminders_facts_notes_and_calendars(world):
    world.write("home.ics", CALENDAR)
    world.write("plans.md", "# Plans\n\n- [ ] Pay the fine due: 2027-03-03\n- [ ] Some day\n")
    world.agent.say("The vet is on Friday at 3pm")
    world.agent.say("Remind me on Saturday at 10am to sow beans")
    world.agent.say("Remind me in 3 weeks to weed")
    world.agent.settle()
    reply = world.agent.say("What's on this week?")
    assert reply.intent == "agenda"
    assert reply.text.splitlines() == [
        "From Monday 1 March to Sunday 7 March:",
        "- Tue 2 Mar 18:00: Choir at the café (home.ics)",
        "- Wed 3 Mar: Pay the fine (plans.md, line 3)",
        "- Thu 4 Mar: Ghent, until Fri 2027-03-05 (home.ics)",
        "- Fri 5 Mar 15:00: The vet is on Friday at 3pm (said 2027-03-01)",
        "- Sat 6 Mar 10:00: sow beans (goal 1)",
    ]
    assert len(reply.sources) == 2
    assert world.agent.say("What do I have tomorrow?").text.count("\n- ") == 1
    assert world.agent.say("and on Sunday?").text == "Nothing on Sunday 7 March."


@pytest.mark.parametrize(
    ("encoding", "end"),
    [("utf-8-sig", "\r\n"), ("cp1252", " \n"), ("utf-8", "\r"), ("utf-16", "\r\n")],
)
def test_a_series_keeps_its_zone_and_its_exceptions(world, encoding, end):
    (world.notes / "a.ics").write_bytes(CALENDAR.replace("\n", end).encode(encoding))
    assert [each for each in coming(world, 25) if "Choir" in each] == [
        "02 18:00 Choir at the café",
        "16 17:00 Choir at the café",
        "24 09:00 Choir, early",
    ]


def test_a_calendar_is_followed_as_it_changes_and_as_time_passes(world):
    file = world.write("a.ics", CALENDAR)
    world.agent.settle()
    world.restart(days=420)
    assert coming(world) == ["25 18:00 Choir at the café"]
    file.write_text(CALENDAR.replace("Choir at the café", "Band"))
    assert coming(world) == ["25 18:00 Band"]
    file.unlink()
    assert coming(world) == []


def test_a_damaged_calendar_is_named_and_harms_no_other(world):
    world.write("a.ics", CALENDAR[:200])
    world.write("b.ics", CALENDAR)
    world.agent.settle()
    text = world.agent.say("What's on this week?").text
    assert "I cannot read a.ics" in text
    assert "Ghent" in text


def test_a_forgotten_event_stays_out(world):
    file = world.write("a.ics", CALENDAR.replace("Ghent", "Zorblax clinic visit"))
    world.agent.settle()
    world.agent.forget("Zorblax clinic visit")
    file.write_text(file.read_text() + "\n")
    assert coming(world) == ["02 18:00 Choir at the café"]


@pytest.mark.parametrize(
    ("fact", "entries"),
    [
        ("I have a job interview tomorrow at 10am", ["02 10:00"]),
        ("The insurance renews on 12 March", ["12"]),
        ("Ana's birthday is 3 March 1990", ["03"]),
        ("Ana's birthday is on the 3rd of March", ["03"]),
        ("Yoga is on Tuesdays at 7pm", ["02 19:00", "09 19:00"]),
        ("The review moved from Tuesday to Thursday", ["04"]),
        ("The fair runs from 5 to 7 March", ["05"]),
        ("Dinner with Bo is on Friday at 6", ["05"]),
        ("I visited Ana on Friday", []),
        ("The boiler was serviced on 3 March", []),
        ("The party is not on Friday", []),
        ("I meditate every morning", []),
        ("The shop closes at 6pm", []),
        ("I sat in the sun", []),
    ],
)
def test_only_what_is_dated_and_still_to_come_is_on_it(world, fact, entries):
    world.agent.remember(fact)
    assert [each.removesuffix(f" {fact}") for each in coming(world, 14)] == entries


def test_a_date_counts_from_when_it_was_said(world):
    world.agent.say("The plumber is coming on Wednesday")
    world.restart(days=7)
    assert coming(world) == []
    world.agent.say("The plumber is coming on Wednesday")
    assert coming(world) == ["10 The plumber is coming on Wednesday"]


@pytest.mark.parametrize(
    ("sequel", "starts"),
    [
        ("The vet is cancelled", []),
        ("Actually it's on Saturday", ["06 15:00 The vet is on Friday at 3pm; Actually"]),
        ("The vet moved to 4pm", ["05 16:00 The vet"]),
        ("The vet has been postponed to 12 March", ["12 15:00 The vet has"]),
        ("The vet is called Dr Rao", ["05 15:00 The vet"]),
        ("The party is cancelled", ["05 15:00 The vet"]),
    ],
)
def test_what_is_said_later_moves_it_or_calls_it_off(world, sequel, starts):
    world.agent.say("The vet is on Friday at 3pm")
    world.agent.say(sequel)
    found = coming(world, 14)
    assert [each[: len(start)] for each, start in zip(found, starts, strict=True)] == starts


def test_a_date_is_corrected_until_the_correction_is_forgotten(world):
    world.agent.say("The meeting is on Tuesday")
    world.agent.say("The meeting is now on Thursday")
    assert coming(world) == ["04 The meeting is now on Thursday"]
    world.agent.forget("meeting Thursday")
    assert coming(world) == ["02 The meeting is on Tuesday"]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many days until the insurance renews?", "40 days, until Saturday 10 April 2027."),
        ("how long until Easter", "27 days, until Sunday 28 March 2027."),
        ("How many days until the coronation?", "I don't know when that is."),
        ("What time is it?", "It is 09:00 on Monday 1 March 2027."),
        ("what's the time in Tokyo", "It is 17:00 on Monday 1 March 2027, in the zone Asia/Tokyo."),
        ("what will the date be in 9 days", "That is Wednesday 10 March 2027."),
        (
            "what day will it be in 9999 years",
            "That is more than fifty years away. When do you mean?",
        ),
        ("What time is breakfast?", "I don't know."),
    ],
)
def test_days_are_counted_and_the_time_is_told(world, question, answer):
    world.agent.say("The car insurance renews on 10 April")
    assert world.agent.say(question).text.splitlines()[0] == answer


@pytest.mark.parametrize(
    ("message", "due"),
    [
        ("Remind me a day before the dentist", "03-04 15:00"),
        ("remind me 2 hours before the dentist to floss", "03-05 13:00"),
        ("remind me to get quotes a week before the insurance renews", "04-03 09:00"),
        ("remind me the night before Ghent to pack", "03-03 18:00"),
    ],
)
def test_a_reminder_may_count_from_what_it_knows(world, message, due):
    world.write("a.ics", CALENDAR)
    world.agent.settle()
    world.agent.say("The dentist is on Friday at 3pm")
    world.agent.say("The car insurance renews on 10 April")
    world.agent.say(message)
    assert [f"{goal.next:%m-%d %H:%M}" for goal in world.agent.goals.all()] == [due]


def test_it_asks_for_a_date_that_it_does_not_know(world):
    assert world.agent.say("Remind me 2 days before the party").text.endswith("When is it?")
    assert "about the party, Thursday 18 March" in world.agent.say("20 March").text


def test_that_is_what_was_just_said(world):
    world.agent.say("The vet is on Friday at 3pm")
    assert "Friday 5 March 2027 at 14:00" in world.agent.say("Remind me an hour before that").text


@pytest.mark.parametrize(("hour", "told"), [("7:30", 1), ("18:00", 0)])
def test_a_morning_digest_holds_the_day(world, hour, told):
    world.agent.say("The vet is tomorrow at 7pm")
    world.agent.say(f"Send me a digest every day at {hour}")
    world.run(hours=36)
    day = "Today:\n- Tue 2 Mar 19:00: The vet is tomorrow at 7pm (said 2027-03-01)"
    assert world.told() == [day] * told


def test_a_day_no_longer_has_what_was_moved_from_it(world):
    world.agent.say("dentist thursday 11th at 2:30pm")
    world.agent.say("the dentist moved to the 12th at 9am")
    assert world.agent.say("whats on the 11th").text.startswith("Nothing")
    assert "09:00" in world.agent.say("whats on the 12th").text


def test_an_event_is_found_by_its_name_with_its_place(world):
    event = "UID:1\nDTSTART:20270203T180000\nRRULE:FREQ=WEEKLY\nSUMMARY:Choir\nLOCATION:Room 4"
    world.write("a.ics", f"BEGIN:VCALENDAR\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n")
    world.run(seconds=20)
    for question in ("When is choir?", "where is the choir"):
        assert world.agent.say(question).text == "Wed 3 Mar 18:00: Choir (a.ics)\nWhere: Room 4"


def due(world):
    world.agent.settle()
    return [f"{goal.next:%m-%d %H:%M}" for goal in world.agent.goals.all()]


def test_a_reminder_follows_what_is_said_of_its_event(world):
    world.agent.say("The dentist is on Friday at 3pm")
    world.agent.say("Remind me a day before the dentist")
    world.agent.say("The dentist moved to the 12th at 9am")
    assert due(world) == ["03-11 09:00"]
    world.agent.say("The dentist is cancelled")
    assert due(world) == []
    world.agent.say("The dentist is on 19 March at 2pm")
    assert due(world) == ["03-18 14:00"]
    world.run(days=18)
    moved, cancelled, back, reminder = world.told()
    assert "has a new time" in moved
    assert "no longer on the agenda" in cancelled
    assert "Thursday 18 March" in back
    assert reminder == "Reminder: the dentist (Fri 19 Mar at 14:00)"
    assert not any("new time" in each.text for each in world.agent.recall("dentist new time"))


def event(start):
    lines = ("BEGIN:VEVENT", "UID:1", f"DTSTART:{start}", "SUMMARY:Recital", "END:VEVENT")
    return "\n".join(["BEGIN:VCALENDAR", *lines, "END:VCALENDAR", ""])


def test_a_reminder_follows_a_calendar_across_a_restart_and_comes_at_once_if_it_is_late(world):
    world.write("a.ics", event("20270310T190000"))
    world.agent.settle()
    world.agent.say("Remind me 2 days before the recital to practise")
    world.restart()
    world.write("a.ics", event("20270317T180000"))
    assert due(world) == ["03-15 18:00"]
    world.run(minutes=1)
    world.write("a.ics", event("20270302T180000"))
    world.run(minutes=2)
    assert "Reminder: practise" in world.told()


@pytest.mark.parametrize(
    ("order", "left"), [("Cancel it", []), ("Move it to 8pm", ["03-04 20:00"])]
)
def test_a_reminder_that_the_user_has_changed_follows_no_more(world, order, left):
    world.agent.say("The dentist is on Friday at 3pm")
    world.agent.say("Remind me a day before the dentist")
    world.agent.say(order)
    world.agent.say("The dentist moved to the 12th at 9am")
    assert due(world) == left


def test_whom_one_met_on_a_weekday_is_not_looked_up_in_the_week_to_come(world):
    reply = world.agent.say("Who did I have lunch with on Wednesday?")
    assert (reply.intent, reply.text) == ("question", "I don't know.")
