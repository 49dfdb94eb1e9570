"""The words that a simulated world is written in."""

from itertools import product
from random import Random

# fmt: off
_FAILURES = (
    "could not open", "timed out waiting for", "lost its connection to", "was denied access to",
    "failed to parse", "got an empty reply from", "found a bad checksum in",
    "crashed while updating", "cannot lock", "ran out of space in", "was refused by",
    "failed to flush",
)
_WORRIES = (
    "is slow to read", "has nearly filled", "is falling behind", "fell back from",
    "saw a stale entry in", "is close to the limit of",
)
PARTS = (
    "database", "queue", "journal", "socket", "snapshot", "schema", "replica", "volume",
    "certificate", "session", "buffer", "manifest", "proxy", "archive", "template", "pool",
    "config", "cluster", "bucket", "backup",
)
THINGS = (
    "boiler", "bicycle", "printer", "dishwasher", "router", "piano", "freezer", "camera",
    "caravan", "lawnmower", "scanner", "projector", "kettle", "telescope", "trailer", "canoe",
    "oven", "drill", "aquarium", "treadmill",
)
DETAILS = "serial number", "warranty number", "order number", "invoice number", "model number"
PLACES = (
    "gym", "office", "garage", "cellar", "library", "studio", "workshop", "marina", "allotment",
    "school",
)
NUMBERS = "locker number", "member number", "parking space", "desk number"
# fmt: on


def failures(random: Random) -> list[str]:
    return _shuffled(_FAILURES, random)


def worries(random: Random) -> list[str]:
    return _shuffled(_WORRIES, random)


def _shuffled(verbs: tuple[str, ...], random: Random) -> list[str]:
    phrases = [f"{verb} the {part}" for verb, part in product(verbs, PARTS)]
    random.shuffle(phrases)
    return phrases
