"""The arguments of a command that are passwords, in a shell's line or in a printed list."""

import re

from orrin.base.text.secrets.labels import NAME

_Span = tuple[int, int]

_GAP = r"""(?:\\?["']?,\ ?(?=\\?["'])|\\?["']?\ +)"""
"""Between two arguments."""
_VALUE = r"""(?:\\?["'](?P<quoted>(?<=")[^"\n]{1,300}?(?=\\?")|(?<=')[^'\n]{1,300}(?='))
    |(?P<bare>(?:[^\s"'\\]|\\(?!")|["'](?=\w))+))"""
_ACCOUNT = r"""\\?["']?[^\s"':%]{1,100}?"""


def _option(flags: str) -> str:
    return rf"(?:{flags})(?:{_GAP}|=)?(?!\\?[\"']?-)"


_BEFORE_THE_PASSWORD = {
    # These prompt for it unless it touches the flag.
    "mysql mariadb 7z unrar": r"-p(?![\"'][,\]\ ])",
    "sshpass mongo": _option("-p"),
    "login": _option(r"-p(?![a-z])"),
    "sqlcmd mosquitto_ ipmitool": _option("-P"),
    "redis-cli": _option("-a"),
    "ldap": _option("-w"),
    "curl": rf"(?:-[uU]|--(?:proxy-)?user)(?:{_GAP}|=)?{_ACCOUNT}:",
    "smb rpcclient": rf"(?:-U|--user)(?:{_GAP}|=)?{_ACCOUNT}%",
    "sqlplus sqlldr expdp impdp": rf"(?![-/@]){_ACCOUNT}/",
    "openssl": "pass:",
}
"""A short option means something else to each program, whose name begins with one of these."""

_OPTIONS = {
    program: re.compile(rf"""(?x)(?<=[\s"']){before}{_VALUE}""")
    for programs, before in _BEFORE_THE_PASSWORD.items()
    for program in programs.split()
}
_PROSE = r":? [a-z]{2,20}:? [a-z]{1,20}:? "
_PROGRAM = re.compile(
    rf"(?<![\w-])({'|'.join(_OPTIONS)})[\w.-]{{0,20}}+(?=\\?[\"']?[, ])(?!{_PROSE})"
)
_END = re.compile(r" (?:&&|\|\|?|;) |\n(?<!\\\n)")
_LONG_OPTION = re.compile(
    rf"""(?ix)-(?<![\w-]-)(?:-(?:\w{{1,20}}-){{0,2}}(?:{NAME}|pass)|password|(?:store|key)pass)
    (?:{_GAP}|=)(?!\\?["']?-){_VALUE}"""
)
_OPENED = re.compile(r"""(["'])[^\s"']+\Z""")
_CLOSED = {quote: re.compile(rf"[^\"'\n]{{0,100}}?(?=\\?{quote})") for quote in "\"'"}

PROGRAM_HINTS = " ".join(_OPTIONS)


def long_options(text: str) -> list[_Span]:
    """
    >>> long_options("['a', '--password', 'plum']")
    [(21, 25)]
    """
    return [_span(match) for match in _LONG_OPTION.finditer(text) if _is_set(match)]


def short_options(text: str) -> list[_Span]:
    """A program's first such option only, as the next may belong to a command that it runs."""
    found: list[_Span] = []
    ends: dict[str, int] = {}
    for program in reversed(list(_PROGRAM.finditer(text))):
        name, start = program[1], program.end()
        # Up to the program's next mention, so that no stretch is searched again and again.
        limit, ends[name] = ends.get(name, len(text)), start
        end = _END.search(text, start, limit)
        if option := _OPTIONS[name].search(text, start, end.start() if end else limit):
            found.append(_span(option))
    return found


def _is_set(match: re.Match[str]) -> bool:
    return match["bare"] not in ("true", "false")


def _span(match: re.Match[str]) -> _Span:
    """A password within a quoted argument, such as 'ada:a b', runs to the closing quote."""
    if match["quoted"]:
        return match.span("quoted")
    text, (start, end) = match.string, match.span("bare")
    opened = _OPENED.search(text, max(start - 130, 0), start)
    closed = opened and _CLOSED[opened[1]].match(text, end)
    return start, closed.end() if closed else end
