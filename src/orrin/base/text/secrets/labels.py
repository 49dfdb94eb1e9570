"""The words that announce a secret."""

import re

_TRANSLATIONS = """passwort kennwort wachtwoord passord lösenord adgangskode salasana mot_de_passe
    contraseña contrasena senha palavra-passe parolă hasło haslo heslo jelszó lozinka şifre
    kata_sandi mật_khẩu пароль κωδικός סיסמה كلمة_المرور पासवर्ड 密码 密碼 パスワード 비밀번호"""
_ABROAD = [word.split("_") for word in _TRANSLATIONS.split()]
_TRANSLATED = "|".join(r"\ ".join(words) for words in _ABROAD)

PASSWORD = rf"""(?:pass(?:word|wd|phrase|code)s?|(?:pass|recovery|seed|secret)[ _-]phrase
    |(?<![a-z])(?:pwd?|psk)|(?<=_)pass|{_TRANSLATED})"""
"""What a person chooses, and so may be any words at all."""
PASSWORD_HINTS = " ".join(
    ["pass pw psk phrase", *(words[-1] for words in _ABROAD if "pass" not in words[-1])]
)

TOKEN = r"""(?:secret(?:_\w{1,30})?|token|credentials?|session_?id
    |(?:api|access|secret|private|license|account|recovery)[ _-]?key|(?<=[_?&])key)"""
"""What a program generates."""
TOKEN_HINTS = "secret token credential key sessionid session_id"

SUFFIX = r"(?:_(?!(?:min|max|length|policy|file|path|dir)(?![a-z]))\w{1,30})?"
"""It may say whose password this is, but not that this is a setting about one."""
NAME = rf"(?:{PASSWORD}{SUFFIX}|{TOKEN})"
NAME_HINTS = f"{PASSWORD_HINTS} {TOKEN_HINTS}"
_NAME_HINTS = NAME_HINTS.split()

QUALIFIER = r"""(?:\ (?:for|to|of|on|at|in|from|i\ use|fürs?|voor|pour|para|d[aeou]|del|от|для)
    (?:\ [\w.@'\u2019-]{1,40}){1,6}?|\ (?:wi-?fi|wlan)|\ ?\([^)\n]{1,40}\))?"""
BLOCK = r"[|>][1-9+-]{0,2}"
"""YAML's sign that the value is on the lines below."""

_HEADING = re.compile(
    rf"(?ix)(?:[\w.-]{{1,20}}[ _-]?)??(?:{PASSWORD}|{TOKEN}|totp)"
    rf"(?:[ _-]?(?:hash|value|\d))?{QUALIFIER}"
)
_AT_THE_END = re.compile(rf"(?ix){NAME}{QUALIFIER}[*_]{{0,2}}:[*_]{{0,2}}(?:\ {BLOCK})?\s*$")
_NAME_FIELD = re.compile(
    rf"""(?ix)\b(?:name|key)["']?\ ?[:=]\ ["']?[\w.:-]{{0,60}}?{NAME}["',\s]*$"""
)


def is_secret_heading(text: str) -> bool:
    """
    >>> [is_secret_heading(t) for t in ("Password", "login_password", "API key", "Tokens used")]
    [True, True, True, False]
    """
    return len(text) < 80 and bool(_HEADING.fullmatch(text.strip(" \t\r\ufeff\"'*`#:")))


def ends_in_a_label(line: str) -> bool:
    return line.rstrip("*_ |>+-").endswith(":") and _ends_in(_AT_THE_END, line)


def names_a_secret(line: str) -> bool:
    """Whether it is a field such as `name: DB_PASSWORD`, whose value is in the next."""
    return ("name" in line or "key" in line) and _ends_in(_NAME_FIELD, line)


def _ends_in(form: re.Pattern[str], line: str) -> bool:
    end = line[-120:]
    is_possible = not end.isascii() or any(map(end.lower().__contains__, _NAME_HINTS))
    return is_possible and bool(form.search(end))
