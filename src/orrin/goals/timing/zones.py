"""Time zones, by the names that people give them."""

import re
from functools import cache
from zoneinfo import available_timezones

# People write EST all year, and mean the clocks of New York. IST has three meanings, so none here.
ABBREVIATIONS = {
    name: zone
    for zone, names in {
        "UTC": "utc gmt zulu",
        "America/New_York": "et est edt eastern",
        "America/Chicago": "ct cst cdt central",
        "America/Denver": "mst mdt mountain",
        "America/Los_Angeles": "pt pst pdt pacific",
        "Europe/London": "bst",
        "Europe/Berlin": "cet cest",
        "Europe/Athens": "eet eest",
        "Asia/Tokyo": "jst",
        "Australia/Sydney": "aest aedt",
    }.items()
    for name in names.split()
}
_PLACES = {
    name: zone
    for zone, names in {
        "America/New_York": "nyc,manhattan,boston,miami,atlanta,philadelphia,florida,east coast",
        "America/Chicago": "dallas,houston,austin,texas",
        "America/Los_Angeles": "la,san francisco,seattle,las vegas,california,west coast",
        "America/Toronto": "montreal,ottawa",
        "Europe/London": "uk,britain,england,scotland,edinburgh,manchester",
        "Europe/Dublin": "ireland",
        "Europe/Berlin": "germany,munich,frankfurt,hamburg,central european",
        "Europe/Paris": "france",
        "Europe/Madrid": "spain,barcelona",
        "Europe/Rome": "italy,milan",
        "Europe/Amsterdam": "netherlands",
        "Asia/Kolkata": "india,delhi,new delhi,mumbai,bangalore",
        "Asia/Shanghai": "china,beijing",
        "Asia/Seoul": "korea",
    }.items()
    for name in names.split(",")
}


def zone_named(name: str) -> str | None:
    """
    >>> [zone_named(n) for n in ("New York", "pacific standard", "UTC+2", "Narnia")]
    ['America/New_York', 'America/Los_Angeles', 'Etc/GMT-2', None]
    """
    name = re.sub("^the | (?:standard|daylight)$", "", name.lower().replace("_", " "))
    if offset := re.fullmatch(r"(?:utc|gmt) ?([-+])0?(\d\d?)(?::00)?", name):
        name = f"etc/gmt{'+' if offset[1] == '-' else '-'}{offset[2]}"  # its sign is the reverse
    return ABBREVIATIONS.get(name) or _PLACES.get(name) or _by_name().get(name)


@cache
def _by_name() -> dict[str, str]:
    zones = sorted(available_timezones(), reverse=True)
    names = ((name, zone) for zone in zones for name in (zone, zone.rpartition("/")[2]))
    return {name.lower().replace("_", " "): zone for name, zone in names}
