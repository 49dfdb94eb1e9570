"""The words that a watch is asked to find. What only describes a line would never be found."""

import re

QUOTED = re.compile("[\"\u201c\u2018`].*?[\"\u201d\u2019`]|(?<!\\w)'.*?'(?!\\w)")

_LEAD = re.compile(r"(?i)^(?:either |the (?:words?|text|phrase|string) |(?P<article>an? |any ))")
_ITEM = re.compile(rf"(?:{QUOTED.pattern}|[^\s,]+)")
_LIST = re.compile(rf"(?i)(?>{_ITEM.pattern})(?:(?:,? or |, )(?>{_ITEM.pattern}))*")
_JOINED = re.compile(
    r"""(?ix) \ (?:and|n?or|but|plus|without|except|excluding|ignoring|unless|other\ than|then
    |(?:followed|preceded)\ by|(?:along|together)\ with|as\ well\ as|only|if|that|which|[&|+]+
    |(?:start|beginn?|end)\w*\ with|containing|matching|mentioning|like)\ | [,(]\ ?not\b
    | ^(?:both|neither|something)\b
    | ^(?!(?:could|can|did|do|does|is|was|will|has)\ )\S+\ not
        \ (?!\w+(?:ed|ble|ing)\b|found|ready|set|valid)"""
)
_A_PATTERN = re.compile(
    r"""(?ix) \b\d+x{2,}s?\b | \b\d\dx\b | \w[*|] | \*\w | \.[*+] | \\[dws]\b | \[\w-\w
    | \b(?:regexp?|above|below|over|under|between|than|least)\ \d | [<>]=?\ ?\d | ^regex"""
)
_A_DESCRIPTION = re.compile(
    r"""(?ix) \b(?:status|code|address|number|trace|line|message|entry|level|value|url|name)
    (?:e?s)?\b | \ (?:about|from|for|in|on|with)\ """
)
"""After an article, as in "an IP address" and "an error from redis"."""


def phrases_in(text: str) -> list[str] | None:
    """Those of which a line must hold any one. None if it asks for more than that.

    >>> phrases_in('"disk full" or panic'), phrases_in("timeout but not redis")
    (['disk full', 'panic'], None)
    """
    lead = _LEAD.match(text)
    text = re.sub(r"(?i) again$", "", text[lead.end() if lead else 0 :])
    bare = QUOTED.sub("_", text)
    if _A_PATTERN.search(bare) or (lead and lead["article"] and _A_DESCRIPTION.search(bare)):
        return None
    if _LIST.fullmatch(text) and (" or " in bare.lower() or bare == "_"):
        items = (item for item in _ITEM.findall(text) if item.lower() != "or")
        return [item[1:-1] if QUOTED.fullmatch(item) else item for item in items]
    has_loose_quotes = QUOTED.match(text) or (bare != text and lead)
    return None if has_loose_quotes or _JOINED.search(bare) else [text]
