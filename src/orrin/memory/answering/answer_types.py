"""What an answer of each sort looks like: a time, a place, a sum of money and so on."""

import re
from enum import Enum

from orrin.base.text.periods import MONTHS, WEEKDAYS

_NUMBER = r"""(?:\d[\d.,]*|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve
    |(?:twen|thir|fou?r|fif|six|seven|eigh|nine)(?:teen|ty)|hundred|thousand|dozen|half)\b)"""
_MONTH = rf"\b(?:{'|'.join([*MONTHS, *(month[:3] for month in MONTHS), 'sept'])})\b"
_WEEKDAY = rf"\b(?:{'|'.join(WEEKDAYS)})s?\b"
_SPAN = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|h|day|night|week|fortnight|month|year)s?\b"
_YEAR = r"\b(?:1[5-9]|20)\d\d\b"
_CLOCK = rf"""\d:\d\d|\d\ ?[ap]\.?m\b|o'clock|\b(?:noon|midday|midnight|dawn|dusk)\b
    |\b(?:at|by|until|till|from)\ {_NUMBER}(?!\w|\ (?-i:[A-Z]))"""
_DATE = rf"""(?!may\ [a-z]){_MONTH}|{_WEEKDAY}|{_YEAR}|\d(?:st|nd|rd|th)\b(?!\ floor)|\d/\d
    |\d\.\d\d?\.|\b(?:today|tomorrow|yesterday|tonight|ago|this\ week
    |weekends?|weekdays?|spring|summer|autumn|winter|christmas|easter)\b
    |\b(?:next|last|every|each|in\ {_NUMBER})\ {_SPAN}"""
_PART_OF_DAY = r"\b(?:(?:morning|afternoon|evening|night)s?|(?:bed|lunch)time|after|before)\b"
_OFTEN = rf"""\b(?:every|each|once|twice|times|daily|nightly|hourly|weekly|monthly|yearly|annually
    |quarterly|never|always|(?:a|per)\ {_SPAN}|(?:{"|".join(WEEKDAYS)})s)\b"""
_MONEY = rf"""[$€£¥₹]\ ?\d|\d\ ?[$€£¥₹%]|\bfree\b|{_NUMBER}k?\ ?(?:euros?|dollars?|pounds?|quid
    |bucks|(?:per\ ?)?cents?|francs?|yen|rupees?|kron\w+|usd|eur|gbp|chf)\b
    |\b(?:usd|eur|gbp|chf)\ ?\d
    |\b(?:costs?|pa(?:y|ys|id)|charges?|is|was|earns?|for)\ (?:about\ )?\d[\d.,]*k?
    (?:\ (?:a|per)\b|\W*$)
    |\b(?:costs?|paid|spent|charged)\ (?:\w+\ )?\d[\d.,]*k?\ (?:for|on)\b"""
_NOT_A_TIME = rf"""(?!(?:the\ )?(?:{_MONTH}|{_WEEKDAY}|{_YEAR}|\d+(?:st|nd|rd|th)\W*$|\d+[:/]
    |\d+(?:st|nd|rd|th)?\ (?:of\ )?{_MONTH}|\d+\ ?[ap]m|{_NUMBER}\W*$|{_NUMBER}\ {_SPAN}|noon|night
    |morning|afternoon|evening|weekend|(?:first|second|third|last|next)\ {_WEEKDAY}
    |charge\b|time\b))"""
_PLACE = rf"""\b(?:in|at|on|under|behind|inside|near|beside|above|below|opposite|outside|from|into
    |next\ to|between|underneath|beneath|by\ the|to(?=\ (?:the|(?-i:[A-Z]))))\ {_NOT_A_TIME}\S
    |\b(?:upstairs|downstairs|online|abroad|address)\b
    |\b(?:point|place|location|venue|spot|home)\ is\b|\bwith\ (?-i:[A-Z])|://|(?:^|\s)[~/]\S*/
    |\bto\ \d+(?:\.\d+){{3}}"""
_STREET = r"\d\w?,?\ (?-i:[A-Z])\w+\ \w|\b(?:street|road|avenue|lane|square|drive|way|st|rd|ave)\b"

_HOST = r"\b\d{1,3}(?:\.\d{1,3}){3}\b|://|\bat\ [\w-]+(?:\.[a-z][\w-]+)+"


class Shape(Enum):
    ANY = ""
    PERSON = "person"
    NAME = "name"
    PLACE = _PLACE
    ADDRESS = rf"{_STREET}|{_HOST}|\b(?:lives?|address)\b"
    TIME = f"{_CLOCK}|{_DATE}|{_PART_OF_DAY}|{_OFTEN}"
    CLOCK = _CLOCK
    DATE = _DATE
    YEAR = rf"{_YEAR}|\byear\ \d"
    FREQUENCY = _OFTEN
    LENGTH = rf"""(?:{_NUMBER}|\ban?)[\ -]?(?:{_SPAN}|[ck]?m\b|met|mile|f[eo]+t|inch|page|word)
        |\b(?:since|until)\b"""
    AGE = rf"""{_NUMBER}[\ -](?:years?|months?|weeks?)[\ -]old|\b(?:born|built)\b.*{_YEAR}
        |\b(?:is|am|'m|aged?|turn(?:s|ed)?)\ {_NUMBER}
        (?:\W*$|\ (?:and|in|on|now|next|this|years?)\b)"""
    MONEY = _MONEY
    AMOUNT = rf"(?<![\w:/.-])(?<!in\ ){_NUMBER}(?![\d:]|(?:st|nd|rd|th)\b|\ {_MONTH})|{_MONEY}"
    WEIGHT = rf"{_NUMBER}\ ?(?:k?g|kilo\w*|grams?|lbs?|pounds?|stone|tons?|tonnes?|oz|ounces?)\b"
    DISTANCE = (
        rf"{_NUMBER}\ ?(?:[ckm]?m|met(?:re|er)s?|miles?|f(?:oo|ee)?t|inch(?:es)?|{_SPAN})\b|\d'"
    )
    TEMPERATURE = rf"{_NUMBER}\ ?(?:°|degrees|[cf]\b)"
    CODE = r"\d|\[secret\]|\b(?-i:[A-Z]{4,})\b"
    PHONE = r"\d(?:[\ ().-]{0,2}\d){5,}"
    EMAIL = r"\w@\w"
    REASON = r"\b(?:because|since|due\ to|so|as(?!\ (?:in|an?)\b)|owing\ to|reason|to\ \w+|for)\b"

    def is_in(self, text: str) -> bool:
        """People and names have no pattern: they are told by their place in the sentence."""
        return bool(re.search(self.value, text, re.IGNORECASE | re.VERBOSE))


TIMES = (Shape.TIME, Shape.CLOCK, Shape.DATE, Shape.YEAR)
