"""The ways in which secrets are written."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from orrin.base.text.secrets.labels import PASSWORD, QUALIFIER, TOKEN, is_generated, is_remark
from orrin.base.text.vocabulary import Role, role_of


@dataclass(frozen=True, slots=True)
class Form:
    hints: list[str]
    """One of them must occur in the text, which spares most text every pattern."""
    pattern: re.Pattern[str]
    """Its `value` group is what is masked."""
    is_secret: Callable[[re.Match[str]], bool]
    spans_lines: bool


def _form(
    hints: str,
    pattern: str,
    is_secret: Callable[[re.Match[str]], bool] = bool,
    *,
    spans_lines: bool = False,
) -> Form:
    return Form(hints.split(), re.compile(pattern, re.VERBOSE), is_secret, spans_lines)


def _rest(match: re.Match[str], edge: int) -> str:
    return match.string[edge : edge + 100]


def _is_no_remark(match: re.Match[str]) -> bool:
    return not is_remark(_rest(match, match.start("value")).partition("\n")[0])


def _is_a_token(match: re.Match[str]) -> bool:
    return is_generated(match["value"], _rest(match, match.end("value")))


def _is_set(match: re.Match[str]) -> bool:
    return match["value"].lower().rstrip(",;})") not in ("true", "false", "null", "none", "nil")


def _pass_is_a_password(match: re.Match[str]) -> bool:
    """It is also a ticket, a round of work and a test's verdict."""
    of, value = (match["of"] or "").lower(), match["value"]
    if of in _LOGINS or (role_of(of or "-") is Role.PART and of not in _NO_LOGINS):
        return _is_no_remark(match) and not re.match(r"\d{1,3}\b", value)
    if match["label"] == "PASS":
        return False
    is_first = not any(map(str.isalpha, match.string[: match.start()])) and not of
    return (is_first and _is_no_remark(match)) or bool(
        re.fullmatch(rf"{_MIXED}\S{{6,}}", value, re.I)
    )


def _is_random(match: re.Match[str]) -> bool:
    """Its letters change case, or give way to digits, far more often than a name's do."""
    value = match["value"]
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", value)
    return (
        bool(re.search(r"[A-Z]", value) and re.search(r"\d", value))
        and len(runs) > len(value) / 3.2
    )


_LOGINS = frozenset({"admin", "root", "router", "login", "my", "wi-fi", "wlan", "vpn", "nas"})
_NO_LOGINS = frozenset({"test", "check", "build", "scan", "bus", "primary", "audit", "health"})
_NAME = rf"(?:{PASSWORD}(?:_\w{{1,30}})?|{TOKEN})"
_NOT_A_PATH = r"(?<!/)(?<!/\.)"
_QUOTED = (
    r"""\\?"[^"\n]{1,1000}"|'[^'\n]{1,1000}'|\u201c[^\u201d\n]{1,1000}\u201d|`[^`\n]{1,1000}`"""
)
_VALUE = rf"""(?P<value>{_QUOTED}|(?:[^\s"'&]|&(?!\w{{1,40}}=))+)"""
_NEXT_CLAUSE = r"""(?:and|but|so|if|because|for|at|on|in|now|since|until|as|which|though|today
    |yesterday)\b|[(\u2013\u2014-]"""
_PHRASE = rf"""(?P<value>{_QUOTED}|\S+(?:(?<![.,;!?])\ (?!{_NEXT_CLAUSE})\S+){{0,11}})"""
"""It may be several words, up to the end of its clause."""
_AFTER_LABEL = r"""[\\"'*`]{0,3}[ \t]{0,20}"""
_MIXED = r"(?=\S{0,40}\d)(?=\S{0,40}[a-z])"
_SAID = rf"(?:\b{PASSWORD}|(?:wi-?fi|wlan|wpa2?|network)\ (?:key|code|pass)\b)"

FORMS = (
    _form(
        "private",
        r"""(?s)-----BEGIN[A-Z ]{0,20}PRIVATE\ KEY[A-Z ]{0,10}-----(?P<value>.+?)(?:-----END|\Z)""",
        spans_lines=True,
    ),
    # In addresses and headers
    _form("://", r"://[^\s:/@]{0,100}:(?!\d{1,5}/)(?P<value>\S{1,300})@"),
    _form("://", rf"://(?P<value>{_MIXED}[\w-]{{20,300}})@"),
    _form("@tcp @unix", r"(?<!\w)\w{1,60}:(?P<value>\S{1,300})@(?:tcp[46]?|unix)\("),
    _form(
        "hooks discord:// slack:// webhook.office",
        r"""(?:hooks\.slack\.com/(?:services|workflows|triggers)|/api/webhooks|\b(?:discord|slack):/
        |webhook\.office\.com)/(?P<value>[\w/@-]+)""",
    ),
    _form(
        "sig= signature= auth= hmac= code= jwt=",
        r"""(?i)[?&;](?:[\w-]{0,20}[_-])?(?:sig|signature|hmac|jwt|auth|code(?==[^\s&]{16}))
        =(?P<value>[^\s&"']+)""",
    ),
    _form("bearer", r"(?i)\bbearer\ +(?P<value>(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,})"),
    _form(
        "authorization",
        r"""(?i)authorization["']?\ {0,4}[:=]\ {0,4}["']?(?:basic|bearer|token)\ +
        (?P<value>[\w.~+/=-]+)""",
    ),
    _form("cookie:", r"""(?i)\bcookie:\ (?=[\w.-]{1,60}=)(?P<value>[^\n"]+)"""),
    # After a label. Where that opens a line, as in a note, the passphrase runs to the line's end.
    _form(
        "pass pw psk",
        rf"""(?im)^[ \t*|>-]{{0,12}}(?:(?!(?-i:[A-Z]{{4}}))[a-z'-]{{1,20}}\ ){{0,2}}
        {PASSWORD}{QUALIFIER}\*{{0,2}}\ {{0,30}}(?::|\|(?!\ *\w+\ *\|\ *\w))\*{{0,2}}[ \t]{{0,20}}
        (?P<value>[^\s*][^\n|]*)""",
        _is_no_remark,
    ),
    _form(
        "pass pw psk secret token key",
        rf"""(?im)(?:{_NAME}{QUALIFIER}[*_]{{0,2}}:
        |^[ \t*\#]{{0,8}}(?:\w{{1,20}}\ )?{PASSWORD})[*_]{{0,2}}
        [ \t]{{0,20}}(?:\r?\n[ \t>]{{0,20}}){{1,3}}(?:```\w*\r?\n)?(?:[*-]\ )?
        (?![\#\[{{|]|[\w\ -]{{1,30}}:\s|.{{0,30}}\d:\d\d|(?-i:[A-Z]{{4,8}})\ |=+$|-+$)
        (?P<value>[^\s]{{1,300}}(?:\ [^\s]{{1,30}}){{0,7}})[ \t\r]*$""",
        _is_no_remark,
        spans_lines=True,
    ),
    _form(
        "pass",
        r"(?i)(?:(?P<of>[a-z][a-z-]{0,20})\ )?\b(?P<label>pass)\ ?[:|]\ *(?P<value>[^\s|]+)",
        _pass_is_a_password,
    ),
    _form(
        "pass pw psk secret token credential key session",
        rf"""(?i)(?:{_NAME}|(?<!by)(?<!com)pass(?![ \t]*=[ \t]*\d{{1,3}}\b))
        {_AFTER_LABEL}=>?[ \t]{{0,20}}{_VALUE}""",
        _is_set,
    ),
    _form(
        "pass pw psk",
        rf"""(?i){_NOT_A_PATH}(?:{PASSWORD}(?:_\w{{1,30}})?{QUALIFIER}|pass(?=\\?["'])){_AFTER_LABEL}
        :\*{{0,2}}[ \t]{{0,20}}{_VALUE}""",
        _is_no_remark,
    ),
    _form(
        "secret token credential key session",
        rf"(?i){_NOT_A_PATH}{TOKEN}{_AFTER_LABEL}:\*{{0,2}}[ \t]{{0,20}}{_VALUE}",
        _is_a_token,
    ),
    _form("</", rf"(?i)<\w{{0,30}}?{_NAME}>(?P<value>[^<\n]{{1,1000}})<"),
    # In commands
    _form("--", rf"(?i)--(?:\w{{1,20}}-)?(?:{_NAME}|pass)\ +(?!-){_VALUE}"),
    _form(
        "curl", r"""\ (?:-u|--user)\ ?["']?[^\s:]{1,100}:(?P<value>[^\s"']+)""", spans_lines=True
    ),
    _form(
        "mysql mariadb sshpass redis-cli",
        r"""\b(?:(?:mysql|mariadb)[\w-]{0,10}\ [^\n]{0,200}?(?<=\ )-p|sshpass\ -p\ ?
        |redis-cli\ [^\n]{0,200}?(?<=\ )-a\ )(?P<value>\S+)""",
    ),
    _form(
        "identified password",
        r"""(?:(?i:identified\ (?:with\ \w+\ )?by\ (?:password\ )?|\bpassword\ ?\(|with\ password\ )
        |\bPASSWORD\ )
        (?P<value>'(?:[^'\n]|''){1,300}'|"[^"\n]{1,300}"|(?<=BY\ )[^\s;]+)""",
    ),
    # In a sentence
    _form(
        "pass pw key code",
        rf"""(?i)(?:{_SAID}{QUALIFIER}
            (?:(?:\ (?:is|was|has\ been))?\ (?:changed|set|reset|updated)\ to
            |(?:\ (?:is|was)|['\u2019]s)(?:\ (?:now|still))?)
        |\b(?:changed|set|reset|updated)\ (?:[\w'\u2019-]{{1,20}}\ ){{0,3}}{_SAID}{QUALIFIER}\ to)
        :?\ +{_PHRASE}""",
        _is_no_remark,
    ),
    _form("pass", rf"(?i)\b{PASSWORD}\ (?P<value>{_MIXED}\S{{6,}}|{_QUOTED})"),
    _form(
        "pass",
        rf"""(?i)(?<!\S)(?P<value>{_MIXED}\S{{6,100}})
        \ is\ (?:the|my|our)\ (?:[\w-]{{1,20}}\ ){{0,2}}{PASSWORD}""",
    ),
    _form(
        "secret token key",
        rf"(?i)\b{TOKEN}(?:{QUALIFIER}\ (?:is|was))?\ (?P<value>{_MIXED}[\w./+=-]{{12,}})",
    ),
    # By shape alone
    _form(
        "sk- sk_ rk_ gh github_pat_ glpat- xox akia asia aiza hf_ npm_ pypi- eyj",
        r"""(?<![\w-])(?P<value>
        (?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|AIza|pypi-)[\w-]{16,}
        |(?:hf|npm)_[A-Za-z0-9]{30,}
        |(?:AKIA|ASIA)[A-Z0-9]{16}
        |eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)""",
    ),
    _form(":aa /bot tgram", r"(?<!\d)\d{6,12}:(?P<value>[\w-]{30,})"),
    # Most vendors put a short prefix of their own before a long random string.
    _form(
        "_ sg.",
        r"(?<![\w/=.-])(?:(?:[a-z0-9]{2,8}_){1,2}|SG\.[\w-]{22}\.)(?P<value>[A-Za-z0-9][\w-]{31,200})",
        _is_random,
    ),
)
