"""Masks tokens and passwords, so that they are never stored."""

import re

MASK = "[secret]"

_PASSWORD = r"(?:pass(?:word|wd|phrase|code)s?|(?<![a-z])pwd?|(?<=_)pass)"
_NAME = rf"""(?:(?:{_PASSWORD}|secret)(?:_\w{{1,30}})?|token|credentials?|session_?id
    |(?:api|access|secret|private|license|account)[ _-]?key|(?<=[_?&])key)"""
_QUALIFIER = r"(?:\ (?:for|to|of|on)(?:\ [\w.@'-]{1,40}){1,4}?|\ ?\([^)\n]{1,40}\))?"
_QUOTED = r"""\\?"[^"\n]{1,1000}"|'[^'\n]{1,1000}'"""
_VALUE = rf"""(?P<value>{_QUOTED}|(?:[^\s"'&]|&(?!\w{{1,40}}=))+)"""
_MIXED = r"(?=\S{0,40}\d)(?=\S{0,40}[a-z])"
_NO_SECRET = r"""(?!(?:in|on|at|not|the|a|too|stored|kept|wrong|incorrect|invalid|required|expired
    |missing|empty|changed|reset)\b)"""

# Each pattern masks its `value` group. One of the hints before it must occur in the text, which
# spares most text every pattern.
_PATTERNS = [
    (hints.split(), re.compile(pattern, re.VERBOSE))
    for hints, pattern in (
        (
            "private",
            r"""(?s)-----BEGIN[A-Z ]{0,20}PRIVATE\ KEY[A-Z ]{0,10}-----
            (?P<value>.+?)(?:-----END|\Z)""",
        ),
        ("://", r"://[^\s:/@]{0,100}:(?!\d{1,5}/)(?P<value>\S{1,300})@"),
        ("hooks", r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<value>[\w/-]+)"),
        ("bearer", r"(?i)\bbearer\ +(?P<value>(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,})"),
        (
            "authorization",
            r"""(?i)authorization["']?\ {0,4}[:=]\ {0,4}["']?(?:basic|bearer|token)\ +
            (?P<value>[\w.~+/=-]+)""",
        ),
        ("cookie:", r"""(?i)\bcookie:\ (?=[\w.-]{1,60}=)(?P<value>[^\n"]+)"""),
        # A label that opens a line, as in a note: the passphrase runs to the end of the line.
        (
            "pass pw",
            rf"""(?im)^[ \t*|>-]{{0,12}}(?:(?!(?-i:[A-Z]{{4}}))[a-z'-]{{1,20}}\ ){{0,2}}
            (?:{_PASSWORD}|pass\b){_QUALIFIER}\*{{0,2}}\ {{0,30}}[:|]\*{{0,2}}[ \t]{{0,20}}
            (?P<value>\S[^\n|]*)""",
        ),
        (
            "pass pw secret token credential key session",
            rf"""(?i){_NAME}[\\"'*`]{{0,3}}[ \t]{{0,20}}(?:=>|[:=])
            \*{{0,2}}[ \t]{{0,20}}{_VALUE}""",
        ),
        ("</", rf"(?i)<\w{{0,30}}?{_NAME}>(?P<value>[^<\n]{{1,1000}})<"),
        ("--", rf"(?i)--{_NAME}\ +{_VALUE}"),
        ("curl", r"""\ (?:-u|--user)\ ?["']?[^\s:]{1,100}:(?P<value>[^\s"']+)"""),
        ("mysql", r"\bmysql\w{0,10}\ [^\n]{0,200}?(?<=\ )-p(?P<value>\S+)"),
        (
            "pass",
            rf"(?i)\b{_PASSWORD}{_QUALIFIER}(?:\ (?:is|was)(?:\ now)?:?|:)\ +{_NO_SECRET}{_VALUE}",
        ),
        ("pass", rf"(?i)\b{_PASSWORD}\ (?P<value>{_MIXED}\S{{6,}})"),
        ("secret token key", rf"(?i)\b{_NAME}\ (?:is\ |was\ )?(?P<value>{_MIXED}[\w./+=-]{{12,}})"),
        (
            "sk- sk_ rk_ gh github_pat_ glpat- xox akia asia aiza hf_ npm_ pypi- eyj",
            r"""(?<![\w-])(?P<value>
            (?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza|pypi-)
                [\w-]{16,}
            |(?:hf|npm)_[A-Za-z0-9]{30,}
            |(?:AKIA|ASIA)[A-Z0-9]{16}
            |eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)""",
        ),
    )
]
_OF_SEVERAL_LINES = ("private", "curl")
"""The hints that may be on another line than their secret."""


def mask_secrets(text: str) -> str:
    """Replace each secret, keeping the number of lines.

    >>> mask_secrets("db=postgres://app:hunter2@localhost/app api_key: 'abc def'")
    'db=postgres://app:[secret]@localhost/app api_key: [secret]'
    """
    lowered = text.lower()
    for hints, pattern in _PATTERNS:
        if found := [hint for hint in hints if hint in lowered]:
            is_whole = found[0] in _OF_SEVERAL_LINES or "\n" not in text
            text = pattern.sub(_masked, text) if is_whole else _by_line(pattern, found, text)
    return text


def _by_line(pattern: re.Pattern[str], hints: list[str], text: str) -> str:
    """One "key" in a large batch of log lines must not cost a search of them all."""
    lines, lowered = text.split("\n"), text.lower().split("\n")
    for number in {n for hint in hints for n, line in enumerate(lowered) if hint in line}:
        lines[number] = pattern.sub(_masked, lines[number])
    return "\n".join(lines)


def _masked(match: re.Match[str]) -> str:
    start, end = (position - match.start() for position in match.span("value"))
    return match[0][:start] + MASK + "\n" * match["value"].count("\n") + match[0][end:]
