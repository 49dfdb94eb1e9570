"""Reading, moving and writing dates and times. A moment holds only the fields that were given."""

import re
from datetime import datetime, timedelta, timezone

Moment = dict[str, int]

MONTHS = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
]  # fmt: skip
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
FIELDS = {"y": "year", "m": "month", "d": "day", "H": "hour", "M": "minute", "S": "second"}
# The first layout that fits is taken. "?" stands for the order that the examples showed.
DATE_LAYOUTS = [
    ("ymd", "{year}{gap}{name}{gap}{day}"),
    ("ymd", "{year}[-/._]{small}[-/._]{small}"),
    ("mdy", "{name}{gap}{day},? (?:at )?[0-9]+:[0-9:.]+ (?:[-+a-z0-9]+ )?{year}"),
    ("mdy", "{name}{gap}{day}{gap}{year}"),
    ("?", "{day}{gap}(?:of )?{name}{gap}{any_year}"),
    ("mdy", "{name}{gap}{day}{gap}{any_year}"),
    ("?", "{small}[-/._ ]{small}[-/._ ]{any_year}"),
    ("ymd", "{year} {small} {small}"),
    ("ymd", "(?<![0-9])((?:19|20)[0-9][0-9])([01][0-9])([0-3][0-9])(?![0-9])"),
    ("?", "^([0-3][0-9])([0-3][0-9])([12][0-9][0-9][0-9])$"),
    ("ymd", "^([12][0-9][0-9][0-9])([01][0-9])([0-3][0-9])$"),
    ("ydm", "{year}{gap}{day}{gap}{name}"),
    ("my", "{name}{gap}(?:of )?{year}"),
    ("ym", "{year}{gap}{name}"),
    ("dm", "{day}{gap}(?:of )?{name}"),
    ("?", "{name}{gap}{day}"),
    ("ym", "{year}[-/._]{small}"),
    ("my", "{small}[-/._]{year}"),
    ("?", "{small}[-/.]{small}"),
    ("m", "{name}"),
    ("y", "{year}"),
]
DATE_PARTS = {
    "year": "(?<![0-9])([12][0-9]{3})(?![0-9])",
    "any_year": "(?<![0-9])([12][0-9]{3}|[0-9]{2}(?!:| ?[ap]m))(?![0-9])",
    "small": "(?<![0-9:])([0-9]{1,2})(?![0-9]|:[0-9])",
    "day": "(?<![0-9:])([0-9]{1,2})(?![0-9]|:[0-9])(?:st|nd|rd|th)?",
    "name": "(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    "(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?(?![a-z])",
    "gap": "[-/._,' ]*",
}


def to_datetime(moment: Moment) -> datetime:
    year, month, day = moment.get("year", 2000), moment.get("month", 1), moment.get("day", 1)
    hour, minute, second = moment.get("hour", 0), moment.get("minute", 0), moment.get("second", 0)
    return datetime(year, month, day, hour, minute, second, tzinfo=timezone(timedelta()))


def from_datetime(when: datetime) -> Moment:
    numbers = [when.year, when.month, when.day, when.hour, when.minute, when.second]
    return {name: numbers[at] for at, name in enumerate(FIELDS.values())}


def make_moment(order: str, parts: list[str]) -> Moment:
    """Empty if there is no such moment. A year of two digits falls in 1950 to 2049."""
    moment = {}
    for at, written in enumerate(parts):
        if written.isdigit():
            number = int(written)
        elif order[at] == "m":
            number = [name[:3].lower() for name in MONTHS].index(written) + 1
        else:
            return {}
        if order[at] == "y" and len(written) <= 2:
            number += 2000 if number < 50 else 1900
        moment[FIELDS[order[at]]] = number
    try:
        to_datetime(moment)
    except ValueError:
        return {}
    return moment


def read_date(text: str, order: str = "mdy") -> Moment:
    """The date in the text, however it is spelt. `order` settles the likes of 03/04/05."""
    for fields, layout in DATE_LAYOUTS:
        found = re.search(layout.format(**DATE_PARTS), " ".join(text.lower().split()))
        if not found:
            continue
        parts = list(found.groups())
        orders = [fields]
        if fields == "?" and len(parts) == 2:
            orders = [order.replace("y", "") if len(order) == 3 else order, "md", "dm", "my"]
        elif fields == "?":
            orders = ["mdy", "dmy"] if order == "ymd" and parts[2][2:] else [order, "mdy", "dmy"]
        for each in orders:
            if len(each) == len(parts) and make_moment(each, parts):
                return make_moment(each, parts)
        return {}
    return {}


def read_time(text: str) -> Moment:
    """The time of day in the likes of 15:04:05, 15h04, 3:04 p.m. and 3pm."""
    noon = r"\s*([ap])\.?m?(?![a-z])"
    clock = r"(?<![0-9])([0-9]{1,2})[:h]([0-9]{1,2})(?::([0-9]{1,2})(?:[.,][0-9]+)?)?(?![0-9])"
    loose = r"(?<![0-9])([0-9]{1,2})(?:\.?([0-9]{2}))?(?:\.([0-9]{2}))?\s*([ap])\.?m(?![a-z])"
    found = re.search(f"{clock}(?:{noon})?", text.lower()) or re.search(loose, text.lower())
    if not found:
        return {}
    hour, minute, second = [int(each or "0") for each in found.groups()[:3]]
    if found.group(4) and hour <= 12:
        hour = hour % 12 + (12 if found.group(4) == "p" else 0)
    if hour > 24 or minute > 59 or second > 59:
        return {}
    decimals = re.search(r":[0-9]+:[0-9]+[.,]([0-9]+)", found.group(0))
    milliseconds = {"millisecond": int(decimals.group(1)[:3].ljust(3, "0"))} if decimals else {}
    return {"hour": hour % 24, "minute": minute, "second": second, **milliseconds}


def read_moment(text: str, order: str = "mdy") -> Moment:
    """A date and a time. A date alone is taken at midnight."""
    date = read_date(text, order)
    return {**({"hour": 0, "minute": 0, "second": 0} if date else {}), **date, **read_time(text)}


def read_digits(text: str, layout: str) -> Moment:
    """A moment from digits alone, laid out as in "yyyy mm dd HH MM SS"."""
    digits, fields = re.sub("[^0-9]", "", text), layout.split()
    width = len("".join(fields))
    if not digits or len(digits) > width or (len(digits) < width - 1 and layout[0] != "H"):
        return {}
    digits, parts = digits.zfill(width), []
    for field in fields:
        parts.append(digits[: len(field)])
        digits = digits[len(field) :]
    clock = {"minute": 0, "second": 0} if "H" in layout else {}
    moment = make_moment("".join([field[0] for field in fields]), parts)
    return moment and {**clock, **moment}


def read_clock(text: str) -> Moment:
    """A time of day, which may be digits alone, as in 0930."""
    return read_time(text) or read_digits(text, "HH MM")


def read_in_utc(text: str) -> Moment:
    """A date and time, moved by the offset that follows it, such as +02:00."""
    found = re.search(r":[0-9.]+ ?(?:UTC|GMT)?([-+])([0-9]{2}):?([0-9]{2})?(?![0-9])", text)
    sign, hours, minutes = found.groups() if found else ("+", "0", "0")
    ahead = int(hours) * 60 + int(minutes or "0")
    return shift(read_moment(text), minutes=ahead if sign == "-" else -ahead)


def read_serial_date(text: str) -> Moment:
    """A spreadsheet's count of days, whose decimals are the time."""
    if not re.fullmatch(r"[0-9]{3,6}(?:\.[0-9]+)?", text.strip()):
        return {}
    epoch = to_datetime({"year": 1899, "month": 12, "day": 30})
    return from_datetime(epoch + timedelta(seconds=round(float(text) * 86400)))


def read_unix_time(text: str) -> Moment:
    """Seconds or milliseconds since 1970, in UTC."""
    found = re.search(r"(?<![0-9])([0-9]{1,10})(?:[0-9]{3})?(?![0-9])", text)
    if not found:
        return {}
    digits = found.group(0)[:-3] if len(found.group(0)) > 10 else found.group(0)
    return from_datetime(to_datetime({"year": 1970}) + timedelta(seconds=int(digits)))


def read_day_of_year(text: str) -> Moment:
    found = re.search(r"(?<![0-9])([12][0-9]{3})[-/. ]?([0-3]?[0-9]{1,2})(?![0-9])", text)
    if not found:
        return {}
    return shift({"year": int(found.group(1)), "month": 1, "day": 1}, int(found.group(2)) - 1)


def read_quarter(text: str) -> Moment:
    """Its first day."""
    quarter, year = re.search("[Qq]([1-4])", text), re.search("[12][0-9]{3}", text)
    if not quarter or not year:
        return {}
    return {"year": int(year.group(0)), "month": int(quarter.group(1)) * 3 - 2, "day": 1}


def read_weekday(text: str) -> Moment:
    found = re.search("(?<![a-z])(mon|tue|wed|thu|fri|sat|sun)", text.lower())
    names = [name[:3].lower() for name in WEEKDAYS]
    return {"weekday": names.index(found.group(1)) + 1} if found else {}


def shift(
    moment: Moment, days: int = 0, hours: int = 0, minutes: int = 0, seconds: int = 0
) -> Moment:
    gap = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
    try:
        moved = from_datetime(to_datetime(moment) + gap)
    except OverflowError:
        return {}
    return {name: moved.get(name, number) for name, number in moment.items()}


def add_days(moment: Moment, days: str) -> Moment:
    is_count = re.fullmatch("[-+]?[0-9]{1,6}", days.strip())
    return shift(moment, int(days)) if is_count and "day" in moment else {}


def add_months(moment: Moment, months: int) -> Moment:
    """A day that the new month lacks becomes its last."""
    start = period_start(moment, 1, months)
    last = shift(period_start(start, 1, 1), -1)
    if "day" not in moment or not last:
        return {}
    return {**start, "day": min(moment["day"], last["day"])}


def in_century_from(moment: Moment, first_year: int) -> Moment:
    """For years that are written with two digits."""
    if "year" not in moment:
        return moment
    year = first_year + (moment["year"] - first_year) % 100
    is_lost_leap_day = year == 1900 and moment.get("month") == 2 and moment.get("day") == 29
    return {} if is_lost_leap_day else {**moment, "year": year}


def completed(moment: Moment) -> Moment:
    """A missing month or day is the first."""
    return {"month": 1, "day": 1, **moment} if "year" in moment else moment


def round_time(
    moment: Moment, way: str, minutes: int = 0, seconds: int = 0, offset: int = 0
) -> Moment:
    """To steps of that length, counted from `offset` minutes past midnight."""
    if "hour" not in moment:
        return {}
    step = minutes * 60 + seconds
    over = ((moment["hour"] * 60 + moment["minute"] - offset) * 60 + moment["second"]) % step
    exact = over + moment.get("millisecond", 0) / 1000
    rises = exact > 0 and (way == "up" or (way == "nearest" and exact * 2 >= step))
    return shift({**moment, "millisecond": 0}, seconds=step - over if rises else -over)


def week_start(moment: Moment, weekday: str) -> Moment:
    if "day" not in moment or "year" not in moment:
        return {}
    return shift(moment, days=-((to_datetime(moment).weekday() - WEEKDAYS.index(weekday)) % 7))


def period_start(moment: Moment, months: int, later: int = 0) -> Moment:
    """The first day of the month (1) or quarter (3), or of one so many periods later."""
    if "month" not in moment:
        return {}
    month = ((moment["month"] - 1) // months + later) * months
    start = {**moment, "month": month % 12 + 1, "day": 1}
    if "year" in moment:
        start["year"] = moment["year"] + month // 12
    return start if 1 <= start.get("year", 1) <= 9999 else {}


def days_between(start: Moment, end: Moment) -> str:
    if "day" not in start or "day" not in end:
        return ""
    return str(to_datetime(end).toordinal() - to_datetime(start).toordinal())


def months_between(start: Moment, end: Moment, months: int = 1) -> str:
    """Whole periods of so many months. With 12, it is an age."""
    if not all(name in start and name in end for name in ("day", "year")):
        return ""
    passed = (end["year"] - start["year"]) * 12 + end["month"] - start["month"]
    return str((passed - (1 if end["day"] < start["day"] else 0)) // months)


def minutes_between(start: Moment, end: Moment) -> str:
    if "hour" not in start or "hour" not in end:
        return ""
    minutes = int((to_datetime(end) - to_datetime(start)).total_seconds()) // 60
    return str(minutes if "day" in start else minutes % 1440)


def field(moment: Moment, name: str, width: int = 1) -> str:
    return str(moment[name]).zfill(width) if name in moment else ""


def short_year(moment: Moment) -> str:
    return field(moment, "year", 4)[2:]


def month_name(moment: Moment, letters: int | None = None) -> str:
    return MONTHS[moment["month"] - 1][:letters] if "month" in moment else ""


def weekday_name(moment: Moment, letters: int | None = None) -> str:
    if "year" in moment and "day" in moment:
        return WEEKDAYS[to_datetime(moment).weekday()][:letters]
    return WEEKDAYS[moment["weekday"] - 1][:letters] if "weekday" in moment else ""


def part_of_year(moment: Moment, months: int) -> str:
    return str((moment["month"] - 1) // months + 1) if "month" in moment else ""


def fiscal_year(moment: Moment, first_month: int) -> str:
    """Named for the year in which it ends."""
    if "year" not in moment or "month" not in moment:
        return ""
    return str(moment["year"] + (1 if moment["month"] >= first_month else 0))


def week_of_month(moment: Moment) -> str:
    return str((moment["day"] - 1) // 7 + 1) if "day" in moment else ""


def calendar_number(moment: Moment, code: str, width: int = 1) -> str:
    """What `strftime` gives for a code such as %j, the day of the year."""
    if "day" not in moment or "year" not in moment:
        return ""
    return str(int(to_datetime(moment).strftime(code))).zfill(width)


def hour_of_twelve(moment: Moment, width: int = 1) -> str:
    return str(moment["hour"] % 12 or 12).zfill(width) if "hour" in moment else ""


def decimals_of_second(moment: Moment, places: int) -> str:
    return str(moment.get("millisecond", 0)).zfill(3)[:places] if "second" in moment else ""


def am_or_pm(moment: Moment, am: str = "AM", pm: str = "PM") -> str:
    return (am if moment["hour"] < 12 else pm) if "hour" in moment else ""


def write_date(moment: Moment, template: str) -> str:
    if "day" not in moment or "year" not in moment:
        return ""
    name = month_name(moment)
    return template.format(Month=name, Mon=name[:3], yy=short_year(moment), **moment)


def write_time(moment: Moment, template: str) -> str:
    if "hour" not in moment:
        return ""
    noon = am_or_pm(moment)
    return template.format(hour12=moment["hour"] % 12 or 12, AM=noon, am=noon.lower(), **moment)


def midnight_as_24(clock: str) -> str:
    return re.sub("^0+(?=(?::00)*$)", "24", clock)


def since_midnight(moment: Moment, seconds: int) -> str:
    """How many steps of so many seconds have passed."""
    if "hour" not in moment:
        return ""
    return str((moment["hour"] * 3600 + moment["minute"] * 60 + moment["second"]) // seconds)


def has_field(moment: Moment, name: str) -> bool:
    return name in moment


def is_weekend(moment: Moment) -> bool:
    return weekday_name(moment) in WEEKDAYS[5:]


def is_before_noon(moment: Moment) -> bool:
    return moment.get("hour", 12) < 12
