"""What a statement says of an earlier state of things: that it has ended, or is now otherwise."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise, takewhile

from orrin.base.text.words import words
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.tokens import BE, DETERMINERS, Token, tokens_of


class Force(IntEnum):
    UNREAL = -1
    """It is a wish, a plan, a question, or what did not happen."""
    NONE = 0
    MAY_CHANGE = 1
    """It tells of a deed that is not known to leave things as they were."""
    CHANGES = 2
    MAY_END = 3
    ENDS = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    force: Force
    topic: tuple[Token, ...] = ()
    """Its content words, less those that mark the change."""
    is_marked: bool = False
    """It has words such as "now" or "switched", which say that there is a new value."""
    corrects: bool = False
    """The earlier statement was never true."""
    points_back: bool = False
    """It has "it", "that" or "them"."""
    deeds: frozenset[str] = frozenset()
    doers: frozenset[str] = frozenset()
    """The keys of the words before its first deed."""
    undoes: frozenset[str] = frozenset()
    """What it speaks of without naming it, as "resigned" does of work."""
    replaces: frozenset[str] = frozenset()
    """The keys of what comes after "from" or "instead of"."""
    about: frozenset[str] = frozenset()
    """The keys of what it names as its subject, as opposed to a new value."""

    @property
    def is_bare(self) -> bool:
        """It names nothing but a value, if that, and so is about whatever was last spoken of."""
        lexicon = english()
        plain = lexicon.members("day") | lexicon.members("month") | lexicon.numbers | lexicon.light
        named = (t for t in self.topic if t.word.isalpha() and t.key not in plain and t.word[2:])
        is_elliptical = (
            self.corrects or self.points_back or (self.force is Force.ENDS and not self.topic)
        )
        return (
            self.force >= Force.CHANGES
            and is_elliptical
            and not self.about
            and all(t.is_name and self.corrects for t in named)
        )


@dataclass(frozen=True, slots=True)
class _Deed:
    force: Force
    at: int
    key: str
    words: frozenset[str] = frozenset()
    """Those that say no more than that something has changed."""


_LONGEST = 400
_UNREAL = re.compile(
    r"""(?x) \b(?: might | maybe | perhaps | nearly | almost | should(?!\ be\b) | if | wish
    | (?:thinking|thought)\ (?:of|about) | considering
    | (?:want|wants|need|needs|hope|hoping|tempted|trying)\ to )\b"""
)
_KEPT_AFTER_ALL = re.compile(
    r"(?i)\b(?:nearly|almost|thought (?:of|about))\b.*\bbut\b.*\b(?:keep|kept|stay|didn)"
)
_NOT_DONE = re.compile(r"\b(?:(?:didn|haven|hasn) t|(?:did|have|has) not)\b")
_CORRECTS = re.compile(
    r"""(?x) ^(?:(?:oh|ah|hm+|um+|er+|no|wait)\ )*
    (?:no|nope|nah|wait|oops|whoops|sorry|(?:hang|hold)\ on)\b(?!\ (?:longer|more|one))
    | \b(?: actually | correction | typo | mistaken? | (?:\w+\ (?:that|it)\ )?wrong | misread
    | misspoke | mixed\ up | i\ meant? | make\ (?:that|it) | (?:scratch|strike|ignore)\ that
    | turns\ out | in\ fact | (?:that|it)\ should\ (?:be|have\ been|say) | my\ bad | rather )\b"""
)
_CHANGES = re.compile(
    r"""(?x) \b(?: now | nowadays | these\ days | instead | new | update | change\ of\ plans?
    | as\ of | (?:from|starting)\ (?:next|this|today|tomorrow) | (?:up|down|back)\ to | again
    | an\ (?:extension|increase) | a\ (?:raise|rise) | after\ all | in\ the\ end | going\ forward
    | in\ future | this\ (?:term|year|season) | can\ (?:t|only)\ (?:do|make) | running\ late )\b"""
)
_ENDS = re.compile(
    r"""(?x) \b(?: no\ longer | no\ more | any\ ?more | any\ longer | used\ to(?<![ms]\ used\ to)
    | (?:is|s|are|re)\ (?:all\ )?(?:off|over|gone|dead|done)(?=$|\ now)
    | (?:done|finished|through)\ with | (?<=\bm\ )off(?!\ to\b) | (?:not|t)\ happening
    | (?:not|t)\ going\ ahead )\b"""
)
_REPLACED = re.compile(r"\b(?:from|instead of|rather than|not) ((?:\w+ ?){1,3})")
_ASIDE = re.compile(
    r"\b(?:because|since|as it|last|yesterday|today|ago|this (?:morning|afternoon|evening))\b"
)
"""What follows says why or when, and not what."""
_BETWEEN_CLAUSES = re.compile(
    r"[,;] (?!\d{3})|:? - | (?:and|but|so) (?![A-Z](?!\b)|I (?:are|have|were|went)\b)"
)
_DENIALS = frozenset({"not", "t", "never", "nobody"})
_PERFECT = frozenset({"ve", "has", "have", "had", "s", "been", "was", "were", "got", "just"})
_HAPPENING = frozenset({"s", "has", "have", "is", "are", "was", "were"})
_ASKS_OR_ADDRESSES = frozenset({"what", "when", "where", "who", "which", "why", "how", "you"})
_NAMED = re.compile(r"(?P<who>[A-Z]\w+(?:,? (?:and )?[A-Z]\w*)*) (?:just |have )?(?P<verb>\w+)")
_PARTICLE_WITHIN = 5


def clauses(text: str) -> list[str]:
    """
    >>> clauses("Ben and Chloe met, and I left")
    ['Ben and Chloe met', 'and I left']
    """
    return _BETWEEN_CLAUSES.split(text[:_LONGEST])


def change_in(text: str) -> Change:
    """
    >>> [change_in(each).force.name for each in ("I sold it", "I sell pots", "I nearly quit")]
    ['ENDS', 'NONE', 'UNREAL']
    """
    parts = [tokens_of(each) for each in clauses(text)]
    real = [each for each in parts if not _UNREAL.search(_plain(each))]
    if not real or _goes_on(text) or text.endswith("?") or text.lower().startswith("if "):
        return Change(force=Force.UNREAL)
    tokens = [token for clause in real for token in clause]
    plain = _plain(tokens)
    corrections, changes, ends = (each.findall(plain) for each in (_CORRECTS, _CHANGES, _ENDS))
    deeds = list(_deeds(tokens))
    forces = {deed.force for deed in deeds}
    forces |= {Force.CHANGES} if corrections or changes or ", not " in text else set()
    forces |= {Force.ENDS} if ends else set()
    forces |= {Force.MAY_END} if _DENIALS.intersection(_NOT_DONE.sub("", plain).split()) else set()
    spent = {word for phrase in (*corrections, *changes, *ends) for word in phrase.split()}
    spent = spent.union(_DENIALS, *(deed.words for deed in deeds))
    telling = [token for token in tokens if token.is_content and token.word not in spent]
    aside = _ASIDE.search(plain, len("i have been"))
    told = tokens[: plain.count(" ", 0, aside.start())] if aside else tokens
    doers = tokens[: deeds[0].at] if deeds else ()
    return Change(
        force=max(forces, default=Force.NONE),
        topic=tuple(token for token in told if token in telling),
        is_marked=Force.CHANGES in forces,
        corrects=bool(corrections),
        points_back=not {"it", "that", "them"}.isdisjoint(plain.split()),
        deeds=frozenset(deed.key for deed in deeds),
        doers=frozenset(t.key for t in doers if t in telling and not t.word.endswith("ly")),
        undoes=frozenset().union(*(_undone_by(deed, tokens) for deed in deeds)),
        replaces=frozenset(english().key(" ".join(_REPLACED.findall(plain))).split()),
        about=frozenset(t.key for t in _subjects(parts, real, telling)),
    )


def may_correct(text: str) -> bool:
    """It has the words of a correction. This is much quicker than `change_in`."""
    return ", not " in text or bool(_CORRECTS.search(" ".join(words(text[:_LONGEST]))))


def _subjects(
    parts: Sequence[list[Token]], real: Sequence[list[Token]], telling: Sequence[Token]
) -> Iterator[Token]:
    """As in "wrong about Omar", "Omar is 41", "8 for the party" and "nearly sold the van"."""
    lexicon = english()
    timely = lexicon.members("day") | lexicon.members("month") | lexicon.numbers
    for clause in takewhile(lambda each: each not in real, parts):
        yield from (noun for lead, noun in pairwise(clause) if lead.word in DETERMINERS)
    for clause in real:
        bare = [token for token in clause if token.word not in DETERMINERS]
        for at, token in enumerate(bare):
            if token not in telling or token.key in timely or not token.word.isalpha():
                continue
            before, after = bare[:at], bare[at + 1 :]
            link = before[-1].word if before else ""
            follows_a_value = link == "for" and any(each in telling for each in before)
            has_a_verb = len(after) > 1 and after[0].word in BE | {"s", "has"}
            if link == "about" or follows_a_value or (has_a_verb and after[-1] in telling):
                yield token


def is_a_report(text: str) -> bool:
    """It says what has happened or is happening, though it may lack its "I" or its "the".

    >>> [is_a_report(each) for each in ("choir has folded", "stopped it", "stop it", "gym closed?")]
    [True, True, False, False]
    """
    said, lexicon = [token.word for token in tokens_of(text[:_LONGEST])], english()
    if len(said) < 2 or "?" in text or not _ASKS_OR_ADDRESSES.isdisjoint(said):
        return False
    is_definite = said[0] in DETERMINERS
    verb = said[1 + is_definite : 2 + is_definite]
    is_done = any(lexicon.is_past(word) or word == "did" for word in verb) and len(said) > 2
    has_happened = is_done or not _HAPPENING.isdisjoint(verb) or lexicon.is_past(said[0])
    is_an_owner = verb == ["s"] and change_in(text).force <= Force.NONE  # "Ana's number"
    return has_happened and not is_an_owner and (is_definite or not _is_an_order(said[0]))


def tells_of_someone(text: str) -> bool:
    """It says that someone who is named has ended or changed something.

    >>> [tells_of_someone(each) for each in ("Chris and Dana split up", "Just quit the app")]
    [True, False]
    """
    named, change = _NAMED.match(text), change_in(text)
    if not named or "?" in text or change.force < Force.CHANGES or not change.doers:
        return False
    first, *_ = who = tokens_of(named["who"])
    is_named = first.is_content and not _is_an_order(first.word) and first.key in change.doers
    return is_named and english().may_be_past(named["verb"]) and len(who) < len(words(text))


def _is_an_order(first: str) -> bool:
    return first in english().verbs or first in ("let", "it", "that", "there")


def _goes_on(text: str) -> bool:
    """As "I haven't stopped" says, or "I nearly sold it but kept it"."""
    denied = _NOT_DONE.split(_plain(tokens_of(text[:_LONGEST])))[1:]
    is_denied = any(english().key(rest).partition(" ")[0] in english().endings for rest in denied)
    return is_denied or bool(_KEPT_AFTER_ALL.search(text[:_LONGEST]))


def _plain(tokens: Sequence[Token]) -> str:
    return " ".join(token.word for token in tokens)


def _undone_by(deed: _Deed, tokens: Sequence[Token]) -> frozenset[str]:
    """Where I live is undone by "I moved", but not by "I moved the key"."""
    has_object = any(token.word in DETERMINERS for token in tokens[deed.at + 1 : deed.at + 2])
    is_of_a_thing = deed.force is Force.CHANGES and has_object
    return frozenset() if is_of_a_thing else english().undone_by(deed.key)


def _deeds(tokens: Sequence[Token]) -> Iterator[_Deed]:
    """What it says was done, or is being done, other than everyday things."""
    lexicon = english()
    lists = (
        (Force.ENDS, lexicon.endings),
        (Force.MAY_END, lexicon.doubtful_endings),
        (Force.CHANGES, lexicon.changes),
    )
    for at, verb in enumerate(tokens):
        before = [token.word for token in tokens[max(at - 2, 0) : at]]
        is_done = lexicon.may_be_past(verb.word) or before == ["had", "to"]
        is_done |= verb.word in ("come", "run") and not _PERFECT.isdisjoint(before)
        is_under_way = verb.word.endswith("ing") and not BE.isdisjoint(before)
        is_adjective = verb.is_name or not DETERMINERS.isdisjoint(before[-1:])
        if not (is_done or is_under_way) or is_adjective or not _DENIALS.isdisjoint(before):
            continue
        after = tokens[at + 1 : at + 1 + _PARTICLE_WITHIN]
        phrases = {f"{verb.key} {each.key}": frozenset({verb.word, each.word}) for each in after}
        phrases[verb.key] = frozenset({verb.word})
        known = (_Deed(f, at, p, phrases[p]) for p in phrases for f, group in lists if p in group)
        if deed := next(known, None):
            yield deed
        elif is_done and verb.key not in lexicon.verbs and {"is", "are", "am"}.isdisjoint(before):
            yield _Deed(Force.MAY_CHANGE, at, verb.key)
