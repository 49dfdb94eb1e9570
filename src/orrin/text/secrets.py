"""Masks tokens and passwords, so that they are never stored."""

import re

MASK = "[secret]"

_NAME = r"""(?:pass(?:word|wd|phrase|code)|pwd|secret|token|credentials?|
    (?:api|access|secret|private|license|account)[ _-]?key)"""
_VALUE = r"""(?P<value>"[^"\n]{1,1000}"|'[^'\n]{1,1000}'|[^\s"'&]+)"""

# Each pattern masks its `value` group. The words before it must occur in the text, which spares
# most text every pattern.
_PATTERNS = [
    (hints.split(), re.compile(pattern, re.VERBOSE))
    for hints, pattern in (
        (
            "private",
            r"""(?s)-----BEGIN[A-Z ]{0,20}PRIVATE\ KEY[A-Z ]{0,10}-----
            (?P<value>.+?)(?:-----END|\Z)""",
        ),
        ("://", r"://[^\s:/@]{0,100}:(?P<value>[^\s/]{1,300})@"),
        ("hooks", r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<value>[\w/-]+)"),
        ("bearer", r"(?i)\bbearer\ +(?P<value>(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,})"),
        (
            "authorization",
            r"""(?i)authorization["']?\ {0,4}[:=]\ {0,4}["']?(?:basic|bearer|token)\ +
            (?P<value>[\w.~+/=-]+)""",
        ),
        (
            "pass pwd secret token credential key",
            rf"""(?i)(?:{_NAME}|(?<=_)pass|(?<=_)key)["'*`]{{0,2}}[ \t]{{0,20}}(?:=>|[:=])
            \*{{0,2}}[ \t]{{0,20}}{_VALUE}""",
        ),
        ("--", rf"(?i)--{_NAME}\ +{_VALUE}"),
        (
            "pass",
            rf"""(?i)\bpass(?:word|phrase|code)(?:\ (?:for|to|of|on)(?:\ [\w.@'-]{{1,40}}){{1,4}}?)?
            \ (?:is|was)(?:\ now)?:?\ +
            (?!(?:in|on|at|not|the|a|too|stored|kept|wrong|incorrect|invalid|required|expired|
            missing|empty|changed|reset)\b){_VALUE}""",
        ),
        (
            "secret token key",
            rf"(?i)\b{_NAME}\ (?:is\ |was\ )?(?P<value>(?=[\w./+-]{{0,40}}\d)[\w./+=-]{{12,}})",
        ),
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


def mask_secrets(text: str) -> str:
    """Replace each secret, keeping the number of lines.

    >>> mask_secrets("db=postgres://app:hunter2@localhost/app api_key: 'abc def'")
    'db=postgres://app:[secret]@localhost/app api_key: [secret]'
    """
    lowered = text.lower()
    for hints, pattern in _PATTERNS:
        if any(hint in lowered for hint in hints):
            text = pattern.sub(_masked, text)
    return text


def _masked(match: re.Match[str]) -> str:
    start, end = (position - match.start() for position in match.span("value"))
    return match[0][:start] + MASK + "\n" * match["value"].count("\n") + match[0][end:]
