"""What a statement says of an earlier state of things: that it has ended, or is now otherwise."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import IntEnum

from orrin.memory.answering.lexicon import english
from orrin.memory.answering.tokens import BE, DETERMINERS, Token, tokens_of


class Force(IntEnum):
    NONE = 0
    MAY_CHANGE = 1
    """It tells of a deed that is not known to leave things as they were."""
    CHANGES = 2
    MAY_END = 3
    ENDS = 4


@dataclass(frozen=True, slots=True)
class Change:
    force: Force
    topic: tuple[Token, ...] = ()
    """Its content words, less those that mark the change."""
    undoes: frozenset[str] = frozenset()
    """What it speaks of without naming it, as "resigned" does of work."""
    doers: frozenset[str] = frozenset()
    """The keys of the words before the verb that undoes it."""
    replaces: frozenset[str] = frozenset()
    """The keys of what comes after "from" or "instead of"."""
    corrects: bool = False
    """The earlier statement was never true."""

    @property
    def is_bare(self) -> bool:
        """It names nothing but a value, if that, and so is about whatever was last spoken of."""
        lexicon = english()
        dates = lexicon.members("day") | lexicon.members("month")
        named = (t for t in self.topic if t.word.isalpha() and t.key not in dates | lexicon.numbers)
        return self.force >= Force.CHANGES and all(
            t.is_name and self.corrects for t in named if len(t.word) > 2
        )


_LONGEST = 400
_UNREAL = re.compile(
    r"""(?x) \b(?: might | maybe | perhaps | nearly | almost | should(?!\ be\b) | if | wish
    | (?:thinking|thought)\ (?:of|about) | considering
    | (?:want|wants|need|needs|hope|hoping|tempted|trying)\ to )\b"""
)
_CORRECTS = re.compile(
    r"""(?x) ^(?:no|nope|wait|oops|whoops|oh\ no|sorry)\b(?!\ (?:longer|more|one))
    | \b(?: actually | correction | typo | mistaken? | wrong | misread | misspoke | mixed\ up
    | i\ meant? | make\ (?:that|it) | (?:scratch|strike|ignore)\ that | turns\ out | in\ fact
    | (?:that|it)\ should\ (?:be|have\ been|say) | my\ bad | rather )\b"""
)
_CHANGES = re.compile(
    r"""(?x) \b(?: now | nowadays | these\ days | instead | new | update | change\ of\ plans?
    | as\ of | (?:from|starting)\ (?:next|this|today|tomorrow) | (?:up|down|back)\ to | again
    | an\ (?:extension|increase) | a\ (?:raise|rise)
    | after\ all | going\ forward | in\ future | can\ t\ (?:do|make) )\b"""
)
_ENDS = re.compile(
    r"""(?x) \b(?: no\ longer | no\ more | any\ ?more | any\ longer | used\ to(?<![ms]\ used\ to)
    | (?:is|s|are|re)\ (?:all\ )?(?:off|over|gone|dead|done)(?=$|\ now) | (?:not|t)\ happening
    | (?:not|t)\ going\ ahead )\b"""
)
_REPLACED = re.compile(r"\b(?:from|instead of|rather than|not) ((?:\w+ ?){1,3})")
_DENIALS = frozenset({"not", "t", "never"})
_PERFECT = frozenset({"ve", "has", "have", "had", "s", "been", "was", "were", "got", "just"})
_ASIDE = re.compile(r"\b(?:because|since|as it|last|this|yesterday|today|ago)\b")
"""What follows says why or when, and not what."""
_PARTICLE_WITHIN = 5


def change_in(text: str) -> Change:
    """
    >>> [change_in(each).force.name for each in ("I sold it", "I sell pots", "I nearly quit")]
    ['ENDS', 'NONE', 'NONE']
    """
    tokens = tokens_of(text[:_LONGEST])
    plain = " ".join(token.word for token in tokens)
    if _UNREAL.search(plain) or text.endswith("?"):
        return Change(Force.NONE)
    marks = {pattern: list(pattern.finditer(plain)) for pattern in (_CORRECTS, _CHANGES, _ENDS)}
    spent = {word for found in marks.values() for each in found for word in each[0].split()}
    forces = [Force.ENDS] * bool(marks[_ENDS])
    forces += [Force.CHANGES] * bool(marks[_CORRECTS] or marks[_CHANGES])
    undoes: set[str] = set()
    doers: set[str] = set()
    for force, at, phrase, words in _deeds(tokens):
        forces.append(force)
        has_object = any(token.word in DETERMINERS for token in tokens[at + 1 : at + 2])
        if english().undone_by(phrase) and not (force is Force.CHANGES and has_object):
            undoes |= english().undone_by(phrase)  # "I moved" does, and "I moved the key" does not
            doers |= {
                token.key
                for token in tokens[:at]
                if token.is_content and token.word not in spent and not token.word.endswith("ly")
            }
        spent |= words if force > Force.MAY_CHANGE else set()
    if not _DENIALS.isdisjoint(plain.split()) and not _denies_an_ending(tokens):
        forces.append(Force.MAY_END)
    aside = _ASIDE.search(plain, 1)
    told = tokens[: plain.count(" ", 0, aside.start())] if aside and aside.start() > 12 else tokens
    topic = tuple(token for token in told if token.is_content and token.word not in spent)
    force = max(forces, default=Force.NONE)
    replaces = frozenset(english().key(" ".join(_REPLACED.findall(plain))).split())
    corrects = bool(marks[_CORRECTS])
    return Change(force, topic, frozenset(undoes), frozenset(doers), replaces, corrects)


def is_a_deed_of_change(keys: Set[str]) -> bool:
    return any(phrase.split()[0] in keys and " " not in phrase for phrase in english().endings)


def _deeds(tokens: Sequence[Token]) -> Iterator[tuple[Force, int, str, set[str]]]:
    """For each thing that it says was done: its force, place, key and words."""
    lexicon = english()
    lists = (
        (Force.ENDS, lexicon.endings),
        (Force.MAY_END, lexicon.doubtful_endings),
        (Force.CHANGES, lexicon.changes),
    )
    for at, verb in enumerate(tokens):
        before = {token.word for token in tokens[max(at - 2, 0) : at]}
        is_done = lexicon.may_be_past(verb.word)
        is_done = is_done or (verb.word in ("come", "run") and bool(before & _PERFECT))
        is_under_way = verb.word.endswith("ing") and bool(before & BE)
        is_adjective = at and tokens[at - 1].word in DETERMINERS
        if not (is_done or is_under_way) or before & _DENIALS or is_adjective or verb.is_name:
            continue
        after = tokens[at + 1 : at + 1 + _PARTICLE_WITHIN]
        phrases = {f"{verb.key} {each.key}": {verb.word, each.word} for each in after}
        phrases[verb.key] = {verb.word}
        known = (
            (force, at, p, phrases[p]) for p in phrases for force, group in lists if p in group
        )
        if found := next(known, None):
            yield found
        elif is_done and verb.key not in lexicon.verbs and not before & {"is", "are", "am"}:
            yield Force.MAY_CHANGE, at, verb.key, set()


def _denies_an_ending(tokens: Sequence[Token]) -> bool:
    """As "I haven't stopped" does."""
    at = next(at for at, token in enumerate(tokens) if token.word in _DENIALS)
    lexicon = english()
    deeds = lexicon.endings | lexicon.doubtful_endings | lexicon.changes
    return any(token.key in deeds for token in tokens[at + 1 : at + 3])
