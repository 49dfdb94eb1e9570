from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orrin.base.errors import UnclearError
from orrin.goals.language.requests import understand
from orrin.goals.timing.resolve import resolve
from orrin.goals.types import Order

BERLIN = ZoneInfo("Europe/Berlin")
MONDAY = datetime(2027, 3, 1, 10, 18, tzinfo=BERLIN)


def occasions(phrases, number=1, now=MONDAY):
    schedule, time, found = resolve(phrases, now), now.timestamp(), []
    while len(found) < number and (time := schedule.next_after(time, now.tzinfo)):
        found.append(f"{datetime.fromtimestamp(time, now.tzinfo):%m-%d %H:%M}")
    return ", ".join(found)


ONCE = {
    "in 2 minutes": "03-01 10:20",
    "in an hour and a half": "03-01 11:48",
    "in one and a half hours": "03-01 11:48",
    "in half an hour": "03-01 10:48",
    "in a quarter of an hour": "03-01 10:33",
    "in three quarters of an hour": "03-01 11:03",
    "in 1h30m": "03-01 11:48",
    "in 2 hours and 15 minutes": "03-01 12:33",
    "in 1,5 hours": "03-01 11:48",
    "in Twenty-Five mins": "03-01 10:43",
    "in a couple of hours": "03-01 12:18",
    "90 minutes from now": "03-01 11:48",
    "in 3 days": "03-04 10:18",
    "in 2 more minutes": "03-01 10:20",
    "in 1 1/2 hours": "03-01 11:48",
    "in half a year": "09-01 10:18",
    "Tuesday the week after next": "03-16 09:00",
    "Friday week": "03-12 09:00",
    "on the 15": "03-15 09:00",
    "30-May-27": "05-30 09:00",
    "Sunday 4/7": "07-04 09:00",
    "Wednesday 4/7": "04-07 09:00",
    "the last day in October": "10-31 09:00",
    "Labor Day": "09-06 09:00",
    "Memorial Day": "05-31 09:00",
    "Palm Sunday": "03-21 09:00",
    "at 1830 tomorrow": "03-02 18:30",
    "ten thirty tomorrow morning": "03-02 10:30",
    "tomorrow at 8 sharp": "03-02 08:00",
    "in 2 days at 9am": "03-03 09:00",
    "in a month": "04-01 10:18",
    "in 4 weeks": "03-29 10:18",
    "tomorrow": "03-02 09:00",
    "tomorrow morning": "03-02 09:00",
    "tomorrow evening at 7": "03-02 19:00",
    "tomorrow at 3": "03-02 15:00",
    "at 8 tomorrow": "03-02 08:00",
    "the day after tomorrow at noon": "03-03 12:00",
    "this afternoon": "03-01 15:00",
    "tonight": "03-01 21:00",
    "tonight at 11": "03-01 23:00",
    "tonight at 1": "03-02 01:00",
    "today at 8": "03-01 20:00",
    "at midnight": "03-02 00:00",
    "on Friday at midnight": "03-06 00:00",
    "at 9am": "03-02 09:00",
    "at 9 P.M.": "03-01 21:00",
    "at 12am": "03-02 00:00",
    "at 12:30pm": "03-01 12:30",
    "at 17:45": "03-01 17:45",
    "at 17.45": "03-01 17:45",
    "at 11": "03-01 11:00",
    "at 5 o'clock": "03-01 17:00",
    "at half past 4": "03-01 16:30",
    "at half past four in the morning": "03-02 04:30",
    "at quarter to 1": "03-01 12:45",
    "at ten past 3pm": "03-01 15:10",
    "on the 3rd": "03-03 09:00",
    "on the 1st": "04-01 09:00",
    "on the 31st at 2pm": "03-31 14:00",
    "on Monday": "03-08 09:00",
    "on Monday at 3pm": "03-01 15:00",
    "next Monday at 3pm": "03-08 15:00",
    "next Friday 9am": "03-05 09:00",
    "on Friday next week": "03-12 09:00",
    "on March 15th, 2028 at 2:30 pm": "03-15 14:30",
    "on the 15th of Feb": "02-15 09:00",
    "on 2027-12-24 18:00": "12-24 18:00",
    "on 24/12": "12-24 09:00",
    "on 12/24/2027": "12-24 09:00",
    "on 24.12.2027": "12-24 09:00",
    "at half 4": "03-01 16:30",
    "at 430pm": "03-01 16:30",
    "10 minutes before 3pm": "03-01 14:50",
    "two days before Friday": "03-03 09:00",
    "the day before March 15": "03-14 09:00",
    "a week from tomorrow": "03-09 09:00",
    "two months from Thursday": "05-04 09:00",
    "three days after today": "03-04 10:18",
    "a week tomorrow": "03-09 09:00",
    "tomorrow at 7p": "03-02 19:00",
    "Thursday late evening at 11": "03-04 23:00",
    "on Saint Patrick's Day": "03-17 09:00",
    "on 4 May two thousand twenty-eight": "05-04 09:00",
    "this weekend": "03-06 09:00",
    "on Sunday this weekend at 4pm": "03-07 16:00",
    "by end of day": "03-01 23:59",
    "on Wednesday by end of day": "03-03 23:59",
    "by close of business tomorrow": "03-02 17:00",
    "at the end of next month": "04-30 09:00",
    "Tuesday of next week": "03-09 09:00",
    "Thursday this week": "03-04 09:00",
    "Friday in two weeks": "03-19 09:00",
    "three Thursdays from now": "03-18 09:00",
    "on the twenty-third of April": "04-23 09:00",
    "on June the second at ten a.m.": "06-02 10:00",
    "on the eleventh": "03-11 09:00",
    "in a hundred and twenty minutes": "03-01 12:18",
    "on the last Friday of April": "04-30 09:00",
    "on the 9th of next month": "04-09 09:00",
    "on 12 May next year": "05-12 09:00",
    "on Oct. 6": "10-06 09:00",
    "on 17-Aug-2027": "08-17 09:00",
    "on 2027-08-17T14:30:00": "08-17 14:30",
    "on 8-17-27": "08-17 09:00",
    "on Wed 17 at 2pm": "03-17 14:00",
    "on Christmas Eve": "12-24 09:00",
    "on New Year's Eve at 8pm": "12-31 20:00",
    "on Good Friday": "03-26 09:00",
    "at 3pm EST": "03-01 21:00",
    "at 9am London time": "03-02 10:00",
    "on 20 March at noon New York time": "03-20 17:00",
    "at 14:00 UTC+3": "03-01 12:00",
}
RECURRING = {
    "every weekday at 8:30": "03-02 08:30, 03-03 08:30, 03-04 08:30",
    "at 6 every morning": "03-02 06:00, 03-03 06:00, 03-04 06:00",
    "daily at 9am and 5pm": "03-01 17:00, 03-02 09:00, 03-02 17:00",
    "on Mondays and Thursdays at 18:00": "03-01 18:00, 03-04 18:00, 03-08 18:00",
    "every Fri to Sun at noon": "03-05 12:00, 03-06 12:00, 03-07 12:00",
    "every Sunday evening": "03-07 18:00, 03-14 18:00, 03-21 18:00",
    "every other Friday at 4pm": "03-05 16:00, 03-19 16:00, 04-02 16:00",
    "every 3 days": "03-02 09:00, 03-05 09:00, 03-08 09:00",
    "every 2 hours": "03-01 12:18, 03-01 14:18, 03-01 16:18",
    "every half hour": "03-01 10:48, 03-01 11:18, 03-01 11:48",
    "on the 31st of every month": "03-31 09:00, 04-30 09:00, 05-31 09:00",
    "on the first of every month": "04-01 09:00, 05-01 09:00, 06-01 09:00",
    "every day except Wednesday": "03-02 09:00, 03-04 09:00, 03-05 09:00",
    "thu-sat at 7am": "03-04 07:00, 03-05 07:00, 03-06 07:00",
    "on the first Monday of every month": "04-05 09:00, 05-03 09:00, 06-07 09:00",
    "on the last Friday of every month": "03-26 09:00, 04-30 09:00, 05-28 09:00",
    "every day starting Friday 5 March": "03-05 09:00, 03-06 09:00, 03-07 09:00",
    "monthly on the 15th": "03-15 09:00, 04-15 09:00, 05-15 09:00",
    "every day until Tuesday": "03-02 09:00",
    "every day at 8am until 3 March": "03-02 08:00, 03-03 08:00",
    "every day until Wednesday at 8pm": "03-01 20:00, 03-02 20:00, 03-03 20:00",
    "every morning for two days": "03-02 09:00, 03-03 09:00",
    "every Friday at 5pm for 2 weeks": "03-05 17:00, 03-12 17:00",
    "every Friday, 2 times": "03-05 09:00, 03-12 09:00",
    "every 30 minutes for an hour": "03-01 10:48, 03-01 11:18",
    "every hour until 1pm": "03-01 11:18, 03-01 12:18",
    "every 2 weeks starting 11 March": "03-11 09:00, 03-25 09:00, 04-08 09:00",
    "every 3 months starting 11 March": "03-11 09:00, 06-11 09:00, 09-11 09:00",
    "twice a day": "03-01 21:00, 03-02 09:00, 03-02 21:00",
    "twice a day at 8am and 6pm": "03-01 18:00, 03-02 08:00, 03-02 18:00",
    "three times a day": "03-01 15:00, 03-01 21:00, 03-02 09:00",
    "once a week on Friday": "03-05 09:00, 03-12 09:00, 03-19 09:00",
    "every Friday at 9am Pacific time": "03-05 18:00, 03-12 18:00, 03-19 17:00",
    "every year on 29 February": "02-29 09:00, 02-28 09:00, 02-28 09:00",
}


@pytest.mark.parametrize("form", ["Remind me {} to call Ada", "remind me to call Ada {}."])
def test_a_time_reads_the_same_before_or_after_the_task(form):
    for phrase, expected in (ONCE | RECURRING).items():
        order = understand(form.format(phrase))
        assert (order.text, occasions(order.when, 3)) == ("to call Ada", expected), phrase


def test_a_schedules_description_reads_back_as_itself():
    for phrase in ONCE | RECURRING:
        description = resolve([phrase], MONDAY).describe(BERLIN)
        assert occasions([description], 3) == occasions([phrase], 3), description


@pytest.mark.parametrize(
    ("message", "task", "expected"),
    [
        ("Tomorrow at 9, remind me to call Ada", "to call Ada", "03-02 09:00"),
        ("remind me tomorrow to call Ada at 5pm", "to call Ada", "03-02 17:00"),
        ("remind me at 5pm to call Ada tomorrow", "to call Ada", "03-02 17:00"),
        (
            "remind me at 5pm to book a table for Friday",
            "to book a table for Friday",
            "03-01 17:00",
        ),
        ("remind me in 5 min that the call is at 3pm", "that the call is at 3pm", "03-01 10:23"),
        ("remind me to buy 2 lemons in 10 minutes", "to buy 2 lemons", "03-01 10:28"),
        ("Could you set a reminder for 4pm to leave, please?", "to leave", "03-01 16:00"),
        ("remind me in 5 minutes: tea", "tea", "03-01 10:23"),
        ("remind me to call on Friday about tea at 3pm", "to call about tea", "03-05 15:00"),
        ("remind me to call at 3pm to say thanks", "to call to say thanks", "03-01 15:00"),
        ("remind me to plan a movie night tomorrow", "to plan a movie night", "03-02 09:00"),
        ("remind me to read pages 2 and 3 tomorrow", "to read pages 2 and 3", "03-02 09:00"),
        ("remind me at 5pm to go 10 minutes early", "to go 10 minutes early", "03-01 17:00"),
        ("remind me I have to go at 5pm", "that I have to go", "03-01 17:00"),
        ("Tea on Friday at 3pm. Remind me an hour before", "Tea on Friday at 3pm", "03-05 14:00"),
        ("pls remind me tmrw at 8 to go? thanks", "to go", "03-02 08:00"),
        ("I need a reminder to go at 5pm", "to go", "03-01 17:00"),
        ("ping me in 20m about the build", "about the build", "03-01 10:38"),
        ("remember to go tomorrow at 5pm", "to go", "03-02 17:00"),
        ("set a timer for 10 minutes", "of your timer", "03-01 10:28"),
        ("set a timer to go off in 45 minutes", "of your timer", "03-01 11:03"),
        ("set a timer for an hour to turn the roast", "to turn the roast", "03-01 11:18"),
        ("remind me every day at 8am to take pills for 5 days", "to take pills", "03-02 08:00"),
        ("remind me every day at 8am to run for an hour", "to run for an hour", "03-02 08:00"),
        ("remind me every day at 8am to jump 10 times", "to jump 10 times", "03-02 08:00"),
        ("wake me up at 6:30am", "to wake up", "03-02 06:30"),
    ],
)
def test_the_task_keeps_its_own_words(message, task, expected):
    order = understand(message)
    assert (order.text, occasions(order.when)) == (task, expected)


@pytest.mark.parametrize(
    "rest",
    [
        "to call Ada",
        "later to call Ada",
        "in a bit to call Ada",
        "at 9 to call Ada",
        "tomorrow at 6 to call Ada",
        "at 25:00 to call Ada",
        "at 13pm to call Ada",
        "on 3/4 to call Ada",
        "on 30 February to call Ada",
        "on Tuesday the 3rd to call Ada",
        "today at 9am to call Ada",
        "next week to call Ada",
        "next Tuesday to call Ada",
        "every week to call Ada",
        "every 5 seconds to call Ada",
        "in 999999 years to call Ada",
        "tomorrow after lunch to call Ada",
        "at 3pm IST to call Ada",
        "tomorrow to call Ada at 3pm Narnia time",
        "a week after next Friday to call Ada",
        "next weekend to call Ada",
        "twice a day at 8am to call Ada",
        "in June to call Ada",
        "to call Ada two days before the party",
        "to leave an hour before my flight at 6pm",
        "to book a table for 7pm tomorrow",
        "to move the meeting on Friday to Monday",
        "to call Ada on Friday with the news at 3pm",
        "to call Ada at 3 with the news tomorrow",
        "at 3pm to call Ada and at 5pm to call Bob",
        "at 3pm to call Ada tomorrow morning",
        "tomorrow at 8 to have dinner",
        "tomorrow at 3 to wake up",
        "to get some sun",
        "to call Ada after lunch tomorrow",
        "to call Ada every second Friday",
        "to call Ada on Friday or Saturday",
        "to call Ada every day until it works",
        "every Friday until Wednesday to call Ada",
        "to call Ada when I get home",
    ],
)
def test_what_is_unclear_gets_a_question(rest):
    with pytest.raises(UnclearError, match=r"\?"):
        resolve((order := understand(f"Remind me {rest}")).when, MONDAY, order.text)


@pytest.mark.parametrize(
    "message",
    [
        "Sundays remind me of home",
        "3 things remind me that life is good",
        "The digest is too long",
        "Watch Dune for fun",
        "Remember that the meeting is tomorrow at 5pm",
        "Tell me about the meeting tomorrow",
        "Remind me where I parked",
    ],
)
def test_a_remark_or_a_question_is_not_a_request(message):
    assert understand(message) is None


def test_the_small_hours_belong_to_the_night_before():
    night = MONDAY.replace(hour=0, minute=30)
    assert occasions(["tonight at 1"], now=night) == "03-01 01:00"
    assert occasions(["tomorrow at 9am", "today"], now=night) == "03-01 09:00"
    with pytest.raises(UnclearError, match="today, or Tuesday"):
        resolve(["tomorrow at 9am"], night)


def test_todays_weekday_with_no_time_is_next_weeks():
    assert occasions(["on Monday"], now=MONDAY.replace(hour=8)) == "03-08 09:00"


@pytest.mark.parametrize(
    ("start", "phrase", "expected"),
    [
        ((3, 26, 12), "every weekday at 09:00", "03-29 09:00, 03-30 09:00"),
        ((3, 27, 12), "every day at 02:30", "03-28 03:00, 03-29 02:30"),
        ((10, 30, 12), "every day at 02:30", "10-31 02:30, 11-01 02:30"),
        ((3, 28, 1), "in 2 hours", "03-28 04:00"),
        ((3, 27, 12), "in a day", "03-28 12:00"),
    ],
)
def test_clock_changes(start, phrase, expected):
    assert occasions([phrase], 2, datetime(2027, *start, tzinfo=BERLIN)) == expected


def test_a_repeated_hour_does_not_offer_its_first_pass_again():
    second_pass = datetime(2027, 10, 31, 2, 10, tzinfo=BERLIN, fold=1)
    assert occasions(["every day at 02:30"], now=second_pass) == "11-01 02:30"


VOCABULARY = sorted({word for phrase in ONCE | RECURRING for word in phrase.split()} | {"0", "99"})


@settings(max_examples=500)
@given(st.lists(st.sampled_from(VOCABULARY), max_size=5))
def test_any_words_give_a_future_time_or_a_question(words):
    order = understand(f"remind me {' '.join(words)} to go")
    assert isinstance(order, Order)
    with suppress(UnclearError):
        schedule = resolve(order.when, MONDAY)
        assert schedule.next_after(MONDAY.timestamp() - 1, BERLIN) >= MONDAY.timestamp()


def test_days_counted_from_midnight_gain_no_day():
    assert occasions(["in 5 days"], now=MONDAY.replace(hour=0, minute=0)) == "03-06 00:00"


@pytest.mark.parametrize(("answer", "day"), [("this week", "03-04"), ("next week", "03-11")])
def test_a_next_weekday_that_is_near_gets_a_question(answer, day):
    with pytest.raises(UnclearError, match="Do you mean 4 March or 11 March"):
        occasions(["next Thursday at 3pm"])
    assert occasions(["next Thursday at 3pm", answer]) == f"{day} 15:00"


def test_a_number_after_the_time_is_not_taken_for_the_task():
    with pytest.raises(UnclearError):
        resolve(understand("remind me tomorrow, 10 to call Ada").when, MONDAY)
