"""Whether what follows a label is a secret, or talk about one.

Each test takes a match with a `value` group, and looks only a short way around it.
"""

import errno
import re

from orrin.base.text.vocabulary import GRAMMAR, LINKS, STATES, Role, is_jumbled, role_of

_NEAR = 100
_PROGRAM_WORDS = 16
_REMARKS = (
    GRAMMAR
    | STATES
    | frozenset(
        """same stored kept saved printed taped required needed changed expired different weak
        true false null nil yes n/a behind inside somewhere very really always never optional
        strong protected managed shared generated hashed encrypted compromised leaked""".split()  # noqa: SIM905
    )
)
_LOGINS = frozenset({"admin", "root", "router", "login", "my", "wi-fi", "wlan", "vpn", "nas"})
_NO_LOGINS = frozenset({"test", "check", "build", "scan", "bus", "primary", "audit", "health"})
_WORD = re.compile(r"[A-Za-z][a-z/']*|[A-Z]{2,5}")
_ERROR_NAME = re.compile(
    "|".join([*errno.errorcode.values(), r"EOF|ENOTFOUND|(?:ERR|EAI)_[A-Z_]+"])
    + r"|[A-Za-z.]+(?:Error|Exception)"
)
_OBJECT = r"(?:(?!with |using )[\w'-]+ ){0,3}[\w-]+$"
_FAILED_ON = re.compile(
    rf"(?i)(?:\b(?:(?:failed|unable) to|cannot|(?:error|failed)(?= \w+ing ))|n't|\bcould not) \w+ "
    rf"{_OBJECT}"
)
_ACTS_ON = re.compile(
    r"(?i)\b(?:re|un)?(?:get|set|read|load|fetch|chang|updat|check|verify|validat|hash|send|sav"
    rf"|stor|pars|rotat|refresh|decrypt|forgot|expected)(?:e|t?ing)? {_OBJECT}"
)
_PATH = r"(?:~?/|\.\.?/|[A-Z]:\\)"
_PLACE = re.compile(rf"(?i)(?:(?<![\w-])pwd|[_-](?:file|path|dir))\W{{1,6}}?{_PATH}")
_VERDICT = re.compile(r"(?i)\b(?:fail|skip|total|error|warn)\w*\W{1,4}\d")


def _after(match: re.Match[str], edge: int) -> str:
    return match.string[edge : edge + _NEAR].partition("\n")[0]


def _before(match: re.Match[str], edge: int) -> str:
    return match.string[max(edge - _NEAR, 0) : edge].rpartition("\n")[2]


def _lead(match: re.Match[str]) -> str:
    """The line up to the end of the label."""
    return _before(match, match.start("value")).rstrip(" \t:*-\u2013\u2014")


def is_chosen(match: re.Match[str]) -> bool:
    """After "password:", where anything is one unless it shows itself to be something else."""
    text = _after(match, match.start("value"))
    return is_set(match) and not _is_remark(text) and not _is_report(_lead(match), text)


def is_quoted_by_an_error(match: re.Match[str]) -> bool:
    """After "failed to set password:", where words that give no reason are the passphrase."""
    return bool(_FAILED_ON.search(_lead(match))) and is_chosen(match)


def _is_remark(text: str) -> bool:
    """Whether it opens by saying how things stand, as "too short" does.

    >>> [_is_remark(t) for t in ("in the safe", "permission denied", "hunter is weak", "Open4me")]
    [True, True, False, False]
    """
    first, second = [*(word.strip(".,;:!?()") for word in text.split(maxsplit=2)[:2]), "", ""][:2]
    if not _WORD.fullmatch(first):
        return not first or bool(_ERROR_NAME.fullmatch(first))
    if first.lower() in _REMARKS:
        return first.islower() or not second or second.islower()
    return (_is_a_part(first) and second in STATES) or first == "EOF"


def _is_report(lead: str, text: str) -> bool:
    """Whether it is the cause in a chain of errors, as in "reset password: mail server down".

    The more the words before it sound like an error, the less its own words have to.
    """
    first, *rest = [word.rstrip(".,;:") for word in text.split()[:6]] or [""]
    if not rest or not rest[0].replace("'", "").isalnum() or not _WORD.fullmatch(first):
        return False
    tells_a_state = any(word in STATES or word == "not" for word in rest)
    if _is_a_part(first) and tells_a_state:
        return all(role_of(word) is not Role.NAME for word in rest[:2])
    is_spoken_of = rest[0] in LINKS or rest[0] in ("is", "was")
    if is_spoken_of and not _is_a_part(first):
        return False
    if _FAILED_ON.search(lead):
        known = sum(role_of(word) >= Role.PART for word in (first, *rest))
        return tells_a_state or not GRAMMAR.isdisjoint(rest) or 2 * known > len(rest) + 1
    return tells_a_state and bool(_ACTS_ON.search(lead))


def _is_a_part(word: str) -> bool:
    return role_of(word.lower()) is Role.PART or word.endswith(("tion", "sion"))


def is_set(match: re.Match[str]) -> bool:
    """After "password=", where anything is one but a constant, a count or a place."""
    value, start = match["value"].rstrip(",;})"), match.start("value")
    if value.lower() in ("true", "false", "null", "none", "nil"):
        return False
    label = _before(match, start)
    if value.isdigit() and re.search(r"(?i)(?<![a-z_])pass\W+$", label):
        return len(value) > 3 and not _VERDICT.search(label + _after(match, start))
    if "/" not in value[:4] and "\\" not in value[:4]:
        return True
    places = _PLACE.finditer(label + value[:4])
    return not any(place.end() > len(label) for place in places)


def is_generated(match: re.Match[str]) -> bool:
    """After "token:". A sentence, such as an error's, is none, nor is a parser's token."""
    value, rest = match["value"], _after(match, match.end("value"))
    word = value.strip(".,;)")
    if word.lower() in _REMARKS or value.endswith(":") or _ERROR_NAME.fullmatch(word):
        return False
    if not is_set(match):
        return False
    if len(word) >= _PROGRAM_WORDS or (len(word) >= 6 and any(map(str.isdigit, word))):
        return True
    *_, before, label = ["", "", *(lead := _lead(match)).lower().split()]
    if label == "token" and (before in STATES or _FAILED_ON.search(lead) or _ACTS_ON.search(lead)):
        return len(word) >= 8 and is_jumbled(word.strip("\"'"))
    is_alone = not re.match(r" +[\w(\"']", rest) or (
        bool(re.match(r" +\S+[=:]", rest)) and not word.isalpha()
    )
    return is_alone or value[0] in "\"'\\"


def is_mixed(value: str) -> bool:
    return len(value) >= 6 and any(map(str.isdigit, value)) and any(map(str.isalpha, value))


def is_no_title(match: re.Match[str]) -> bool:
    """After "password -", which also stands in titles such as "Reset password - Shop"."""
    is_title = _ACTS_ON.search(_lead(match)) and not is_mixed(match["value"].split()[0])
    return not is_title and is_chosen(match)


def is_jotted(match: re.Match[str]) -> bool:
    """After a label and a mere space, as in "user ada, password plum" but not "password rules"."""
    value, lead = match["value"], _lead(match)
    is_a_login = re.search(r"(?i)\b(?:pw$|(?:wi-?fi|wlan|ssid|login|user(?:name)?)\b)", lead)
    is_a_word = value.replace("-", "").isalpha() and value[1:].islower()
    is_a_name = role_of(value) < Role.PART or lead.lower().endswith("pw")
    return bool(is_a_login) and is_chosen(match) and (is_a_name or not is_a_word)


def is_a_word_list(match: re.Match[str]) -> bool:
    """A sentence of a dozen words hardly does without these, which no wallet's list holds."""
    return {"the", "and", "for", "with", "was", "are"}.isdisjoint(match["value"].split())


def pass_is_a_password(match: re.Match[str]) -> bool:
    """It is also a ticket, a round of work and a test's verdict."""
    of = (match["of"] or "").lower()
    if of in _LOGINS or (role_of(of or "-") is Role.PART and of not in _NO_LOGINS):
        return is_chosen(match) and not re.match(r"\d{1,3}\b", match["value"])
    if match["label"] == "PASS":
        return False
    is_first = not any(map(str.isalpha, _before(match, match.start()))) and not of
    return (is_first and is_chosen(match)) or is_mixed(match["value"])


def is_random(match: re.Match[str]) -> bool:
    """Its letters change case, or give way to digits, far more often than a name's do."""
    value = match["value"]
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    return (
        bool(re.search(r"[A-Z]", value) and re.search(r"\d", value))
        and len(runs) > len(value) / 3.2
    )
