"""The ways in which secrets are written."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from orrin.base.text.secrets import command_lines, values
from orrin.base.text.secrets.labels import (
    BLOCK,
    NAME,
    NAME_HINTS,
    PASSWORD,
    PASSWORD_HINTS,
    QUALIFIER,
    SUFFIX,
    TOKEN,
    TOKEN_HINTS,
)

_ONE_LINE = (0, 0)
_LONGEST_BLOCK = 200
_LOOK_AGAIN = 100
"""How much of a value that is no secret is searched for the next. All of it would be quadratic."""


@dataclass(frozen=True, slots=True)
class Form:
    hints: frozenset[str]
    """One of them must occur in the text, which spares most text every pattern."""
    find: Callable[[str], list[tuple[int, int]]]
    reach: tuple[int, int] = _ONE_LINE
    """How many lines above and below a hint it needs to see."""
    signs: tuple[str, ...] = ("",)
    """One of these must occur as well."""

    def fits(self, lowered: str) -> bool:
        return any(map(lowered.__contains__, self.signs))


def _form(
    hints: str,
    pattern: str,
    is_secret: Callable[[re.Match[str]], bool] = bool,
    *,
    reach: tuple[int, int] = _ONE_LINE,
    signs: tuple[str, ...] = ("",),
) -> Form:
    """The pattern's `value` group is what is masked. It is compiled when first needed."""
    compiled = cache(lambda: re.compile(pattern, re.VERBOSE))

    def find(text: str) -> list[tuple[int, int]]:
        spans, at = [], 0
        while match := compiled().search(text, at):
            start, end = match.span("value")
            if is_secret(match):
                spans.append((start, end))
                at = match.end()
            else:
                at = max(start, end - _LOOK_AGAIN, match.start() + 1)
        return spans

    return Form(frozenset(hints.split()), find, reach, signs)


_NOT_A_PATH = r"(?<!/)(?<!/\.)"
_QUOTED = (
    r"""\\?"[^"\n]{1,1000}"|'[^'\n]{1,1000}'|\u201c[^\u201d\n]{1,1000}\u201d|`[^`\n]{1,1000}`"""
)
_VALUE = rf"""(?P<value>{_QUOTED}|(?:[^\s"'&]|&(?!\w{{1,40}}=))+)"""
_NEXT_CLAUSE = r"""(?:and|but|so|if|because|for|at|on|in|now|since|until|as|which|though|today
    |yesterday)\b|[(\u2013\u2014-]"""
_PHRASE = rf"""(?P<value>{_QUOTED}|\S+(?:(?<![.,;!?])\ (?!{_NEXT_CLAUSE})\S+){{0,11}})"""
"""It may be several words, up to the end of its clause."""
_AFTER_LABEL = r"""[\\"'*`\]]{0,4}[ \t]{0,20}"""
_MIXED = r"(?=\S{0,40}\d)(?=\S{0,40}[a-z])"
_SAID = rf"(?:\b{PASSWORD}|(?:wi-?fi|wlan|wpa2?|network)\ (?:key|code|pass)\b)"
_COLON = r"[:\uff1a]"
_DASH = r"(?:[\u2013\u2014\u2192]|-{1,2}>?)"
_OPENS_A_LINE = rf"""^[ \t*|>-]{{0,12}}(?:(?!(?-i:[A-Z]{{4}}\ ))[a-z'-]{{1,20}}[ -]){{0,2}}
    {PASSWORD}{QUALIFIER}\*{{0,2}}"""
_QUOTE = r"""(?:\\?["'])"""
_FIELD = rf"[\w.:-]{{0,60}}?{NAME}"
_NAMED = (
    rf"(?:name|key){_QUOTE}?\ ?[:=>]\ {{0,4}}{_QUOTE}?{_FIELD}(?:{_QUOTE}|</\w{{1,20}}>|(?![\w.-]))"
)
_VALUE_IS = rf"{_QUOTE}?(?:parameter)?value{_QUOTE}?\ ?[:=>]\ {{0,4}}"
_OTHER_ATTRIBUTES = r"""(?:\ [\w-]{1,20}="[^"\n]{0,60}"){0,3}?"""
_INDENTED = r"\ *+\r?\n(?P<indent>\ *+).+(?:\n(?=\ )(?P=indent).+)*"
_SEED_WORD = r"(?:\d\d?[.)]?\ ?)?(?-i:[A-Za-z][a-z]{2,7})\b"

FORMS = (
    _form(
        "private",
        r"""(?s)-----BEGIN[A-Z ]{0,20}PRIVATE\ KEY[A-Z ]{0,10}-----(?P<value>.+?)(?:-----END|\Z)""",
        reach=(0, sys.maxsize),
    ),
    # In addresses and headers
    _form("://", r"://[^\s:/@]{0,100}:(?!\d{1,5}/)(?P<value>\S{1,300})@"),
    _form("://", r"://(?P<value>(?=[\w-]{0,40}\d)[\w-]{20,300})@"),
    _form("jdbc:oracle", r"jdbc:oracle:\w{1,10}:[^\s/@:]{1,100}/(?P<value>\S{1,300})@"),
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
    # A name and its value, each in a field or an argument of its own
    _form(
        NAME_HINTS,
        rf"""(?i){_NAMED}{_OTHER_ATTRIBUTES}[\s,<>]{{1,80}}{_VALUE_IS}
        (?P<value>{_QUOTED}|{BLOCK}{_INDENTED}
        |(?<=>)[^<\n]+|(?<==)[^\s,]+|[^\s"'][^\n}}]*)""",
        values.is_set,
        reach=(0, _LONGEST_BLOCK),
        signs=("value",),
    ),
    _form(
        NAME_HINTS,
        rf"""(?i)(?:[<{{]|-\ )(?:[\w:]{{1,30}}\ )?{_VALUE_IS}(?P<value>{_QUOTED}|[^\s,]{{1,300}})
        [\s,]{{1,80}}{_QUOTE}?{_NAMED}""",
        reach=(1, 0),
        signs=("value",),
    ),
    _form(NAME_HINTS, rf"(?i)(?:<{_FIELD}|{_NAMED})>(?P<value>[^<\n]{{1,1000}})<", signs=("</",)),
    _form(
        NAME_HINTS,
        rf"(?i)\(\ ?{_QUOTE}{_FIELD}{_QUOTE}\ ?,\ ?(?P<value>{_QUOTED})(?!,\ ?{_QUOTE})",
        signs=('",', "',", '" ,', "' ,"),
    ),
    # After a label. Where that opens a line, as in a note, the passphrase runs to the line's end.
    _form(
        "phrase seed mnemonic recovery",
        rf"""(?im)(?:(?:recovery|seed|backup|secret|wallet)[ _-](?:phrase|words|seed)|mnemonic
        |\bseed){QUALIFIER}(?:\ is)?[\s:=*"'`\u2013\u2014-]{{1,20}}+
        (?P<value>{_SEED_WORD}(?:(?:,?\ {{1,4}}{_SEED_WORD}){{11,24}}
        |(?:[\s,*-]{{1,8}}{_SEED_WORD}){{11}}(?:(?:[\s,*-]{{1,8}}{_SEED_WORD}){{6}}){{0,2}}\r?$))""",
        values.is_a_word_list,
        reach=(0, 50),
    ),
    _form(
        NAME_HINTS,
        rf"""(?i){NAME}["']?:\ {{1,20}}(?P<value>{BLOCK}(?:{_INDENTED}|\ [^\s|]++(?!\ *\|)))""",
        reach=(0, _LONGEST_BLOCK),
        signs=(": |", ": >"),
    ),
    _form(
        PASSWORD_HINTS,
        rf"""(?im){_OPENS_A_LINE}\ {{0,30}}(?:{_COLON}|\|(?!\ *\w+\ *\|\ *\w))\*{{0,2}}[ \t]{{0,20}}
        (?P<value>[^\s*][^\n|]*)""",
        values.is_chosen,
    ),
    _form(
        PASSWORD_HINTS,
        rf"""(?im)(?:{_OPENS_A_LINE}|^[a-z ]{{1,30}}:\ {PASSWORD})\ {{1,30}}{_DASH}\ {{1,20}}
        (?P<value>[^\s*][^\n|]*)""",
        values.is_no_title,
        signs=(" -", "\u2013", "\u2014", "\u2192"),
    ),
    _form(
        NAME_HINTS,
        rf"""(?im)(?:{NAME}{QUALIFIER}[*_]{{0,2}}:
        |^[ \t*\#]{{0,8}}(?:\w{{1,20}}\ )?{PASSWORD})[*_]{{0,2}}
        [ \t]{{0,20}}(?:\r?\n[ \t>]{{0,20}}){{1,3}}(?:```\w*\r?\n)?(?:[*-]\ )?
        (?![\#\[{{|]|[\w\ -]{{1,30}}:\s|.{{0,30}}\d:\d\d|(?-i:[A-Z]{{4,8}})\ |=+$|-+$)
        (?P<value>[^\s]{{1,300}}(?:\ [^\s]{{1,30}}){{0,7}})[ \t\r]*$""",
        values.is_chosen,
        reach=(0, 6),
        signs=("\n",),
    ),
    _form(
        PASSWORD_HINTS,
        rf"(?i)\b{PASSWORD}:\ (?P<value>[a-z]{{2,20}}(?:\ [a-z]{{2,20}}\b){{1,11}})",
        values.is_quoted_by_an_error,
        signs=(": ",),
    ),
    _form(
        "pass",
        r"(?i)(?:(?P<of>[a-z][a-z-]{0,20})\ )?\b(?P<label>pass)\ ?[:|]\ *(?P<value>[^\s|]+)",
        values.pass_is_a_password,
    ),
    _form(
        NAME_HINTS,
        rf"""(?i)(?:{NAME}|(?<!by)(?<!com)pass(?![ \t]*=[ \t]*\d{{1,3}}\b))
        {_AFTER_LABEL}=>?[ \t]{{0,20}}{_VALUE}""",
        values.is_set,
        signs=("=",),
    ),
    _form(
        PASSWORD_HINTS,
        rf"""(?i){_NOT_A_PATH}(?:{PASSWORD}{SUFFIX}{QUALIFIER}|pass(?=\\?["'])){_AFTER_LABEL}
        {_COLON}\*{{0,2}}[ \t]{{0,20}}{_VALUE}""",
        values.is_chosen,
    ),
    _form(
        TOKEN_HINTS,
        rf"(?i){_NOT_A_PATH}{TOKEN}{_AFTER_LABEL}:\*{{0,2}}[ \t]{{0,20}}{_VALUE}",
        values.is_generated,
        signs=(":",),
    ),
    # In commands
    Form(
        frozenset(NAME_HINTS.split()),
        command_lines.long_options,
        signs=("--", "-pass", "-store", "-key"),
    ),
    Form(
        frozenset(command_lines.PROGRAM_HINTS.split()), command_lines.short_options, reach=(0, 10)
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
        values.is_chosen,
    ),
    _form(
        PASSWORD_HINTS,
        rf"""(?i)\b{PASSWORD}(?:{QUALIFIER}\ (?:ist|lautet|est?|[éè]|är)|\ {_DASH})?
        \ (?P<value>{_MIXED}\S{{6,}}|{_QUOTED})""",
        values.is_set,
    ),
    _form(
        PASSWORD_HINTS,
        rf"""(?im)(?:^|[,;/|(-]\ ?|wi-?fi\ |\ (?=pw\ ))(?:{PASSWORD}|pass)\ (?:{_DASH}\ )?
        (?P<value>[^\s,;)]{{4,100}}?)(?=[,;)]|\ [/|(]|\.?\s*$|\.\ )""",
        values.is_jotted,
    ),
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
        values.is_random,
    ),
)
