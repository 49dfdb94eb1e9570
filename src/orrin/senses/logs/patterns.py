"""Learns the kinds of line in a log, online, so that a repeat is known for one.

As in Drain (He et al., 2017), a line joins the closest known template, which widens to take it in.
Here it may do so only where the two differ in names, so one sighting is enough to know a repeat.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from orrin.base.clock import DAY
from orrin.base.text.hashing import digest
from orrin.base.text.vocabulary import GRAMMAR, LINKS, STATES, Role, is_jumbled, role_of
from orrin.senses.logs.levels import Level
from orrin.senses.logs.records import Wording
from orrin.senses.logs.rhythm import Rhythm
from orrin.senses.logs.wording import BLANK

MOST_PATTERNS = 5000
"""For each log. Beyond it, the tenth that has been unseen for longest is forgotten."""

VARIANTS = 3
VARIANTS_WITHIN = DAY
"""For warnings and errors. Over a year, one fault will strike many different things."""

_ANY = "*"
"""A place in which different names have been seen."""

_MOST_COMPARED = 40
_BEFORE_INFINITIVES = frozenset({"failed", "unable", "trying", "attempting", "refusing", "about"})
_REACHING = frozenset({"connect", "connecting", "connection", "reconnect"})

Template = tuple[str, ...]


@dataclass(slots=True)
class Pattern:
    id: str
    """A hash of its first template, so it is the same in every log and in every run."""
    level: Level
    template: Template
    example: str = ""
    count: int = 0
    last_seen: float = 0.0
    seen_before: float = 0.0
    is_history: bool = False
    """It has only been seen among lines that were there before the watch began."""
    was_told: bool = False
    rhythm: Rhythm = field(default_factory=Rhythm)
    variants: list[str] = field(default_factory=list)
    """For an error, a hash for each thing that it has befallen."""


class PatternSet:
    """
    >>> from orrin.senses.logs.records import Parser
    >>> pattern_set, parser = PatternSet(), Parser()
    >>> lines = "no mail for ada", "no mail for bo", "no disk for bo"
    >>> [pattern_set.see(parser.parse(line).wording, time=0).count for line in lines]
    [1, 2, 1]
    """

    def __init__(self, known: Iterable[Pattern] = ()) -> None:
        self.patterns = {pattern.id: pattern for pattern in known}
        self.forgotten: list[Pattern] = []
        self._recent: dict[Wording, Pattern] = {}
        self._by_words: dict[Template, Pattern] = {}
        self._by_outline: dict[Template, list[Pattern]] = defaultdict(list)
        self._spread: Counter[str] = Counter()
        self._in_routine_lines: set[str] = set()
        self._reindex()

    def see(self, wording: Wording, time: float) -> Pattern:
        pattern = self._recent.get(wording) or self._find(wording, time)
        pattern.count += 1
        pattern.last_seen, pattern.seen_before = time, pattern.last_seen
        return pattern

    def telling_words(self, wording: Wording) -> list[str]:
        """Its words, less those that nearly every kind of line in this log has.

        A word that no routine line has is no header, but the name of whatever fails the most.
        """
        kinds, routine = len(self.patterns), self._in_routine_lines

        def is_everywhere(word: str) -> bool:
            enough = word in routine if routine else kinds >= 5
            return enough and self._spread[word] >= max(0.8 * kinds, 2)

        return [word for word in wording.words if word != BLANK and not is_everywhere(word)]

    def _find(self, wording: Wording, time: float) -> Pattern:
        # One routine message from two programs is one kind of line. One error from two is not.
        source = () if wording.level is Level.INFO else wording.source
        template = (wording.level.value, *source, *wording.words)
        pattern = self._by_words.get(_bare(template)) or self._widen(template, time)
        if pattern is None:
            pattern = self._add(wording.level, template)
        if len(self._recent) >= MOST_PATTERNS:
            self._recent.clear()
        self._recent[wording] = pattern
        return pattern

    def _widen(self, template: Template, time: float) -> Pattern | None:
        known = self._by_outline.get(_outline(template), [])[-_MOST_COMPARED:]
        fits = [(wider, p) for p in known if (wider := _merged(p.template, template))]
        fits = fits or _many_variants([p for p in known if _is_current(p, time)], template)
        if not fits:
            return None
        wider, pattern = min(fits, key=lambda fit: fit[0].count(_ANY))
        pattern.template = wider
        return pattern

    def _add(self, level: Level, template: Template) -> Pattern:
        if len(self.patterns) >= MOST_PATTERNS:
            stalest = sorted(self.patterns.values(), key=lambda pattern: pattern.last_seen)
            self.forgotten += [self.patterns.pop(p.id) for p in stalest[: MOST_PATTERNS // 10]]
            self._reindex()
        id_ = digest(" ".join(template), 6).hex()
        if id_ not in self.patterns:
            self.patterns[id_] = Pattern(id_, level, template)
            self._index(self.patterns[id_])
        return self.patterns[id_]

    def _reindex(self) -> None:
        for index in (self._recent, self._by_words, self._by_outline, self._spread):
            index.clear()
        self._in_routine_lines.clear()
        for pattern in self.patterns.values():
            self._index(pattern)

    def _index(self, pattern: Pattern) -> None:
        self._by_words.setdefault(_bare(pattern.template), pattern)
        self._by_outline[_outline(pattern.template)].append(pattern)
        self._spread.update(set(pattern.template[1:]))
        if pattern.level is Level.INFO:
            self._in_routine_lines.update(pattern.template[1:])


def _bare(template: Template) -> Template:
    return tuple(word for word in template if word != BLANK)


def _outline(template: Template) -> Template:
    """What two templates must have in common to be worth comparing."""
    level, *words = template
    return (level, *(w if w in GRAMMAR or w.lower() in STATES else "" for w in words))


def _merged(known: Template, new: Template) -> Template | None:
    """A template that covers both, if they differ only in names and enough else is the same."""
    wider = tuple(old if old == word else _ANY for old, word in zip(known, new, strict=True))
    same = sum(word not in (BLANK, _ANY) for word in wider[1:])
    needed = 1
    for place in _differences(known, new):
        roles = (_role_at(known, place), _role_at(new, place))
        are_names = min(roles) is Role.NAME and max(roles) <= Role.UNSURE
        if BLANK in (known[place], new[place]):
            # Where one has a value, so may the other. A random id may happen to hold no digit.
            is_id = is_jumbled(known[place]) or is_jumbled(new[place])
            needed += 1 if are_names or is_id else 4
        elif are_names and wider[place - 1] != _ANY:  # two words in a row name a thing
            before = known[place - 1]
            needed += 1 if before in LINKS or role_of(before) in (Role.PART, Role.UNSURE) else 2
        else:
            return None
        if needed > same:
            return None
    return wider if needed <= same else None


def _is_current(pattern: Pattern, time: float) -> bool:
    is_lately = abs(time - pattern.last_seen) <= VARIANTS_WITHIN
    return is_lately or pattern.level is Level.INFO or _ANY in pattern.template


def _many_variants(known: Iterable[Pattern], new: Template) -> list[tuple[Template, Pattern]]:
    """However a word is spelled, it is a value once enough lines differ in it alone."""
    by_place: dict[int, list[Pattern]] = defaultdict(list)
    for pattern in known if len(_bare(new)) > 2 else ():
        places = list(islice(_differences(pattern.template, new), 2))
        if len(places) == 1:
            by_place[places[0]].append(pattern)
        elif not places:
            return [(pattern.template, pattern)]
    return [
        ((*variants[0].template[:place], _ANY, *variants[0].template[place + 1 :]), variants[0])
        for place, variants in by_place.items()
        if _is_a_value(place, [new, *(variant.template for variant in variants)])
    ]


def _is_a_value(place: int, variants: list[Template]) -> bool:
    """It takes a few that have a name there, the first among them, or else many."""
    are_names = [role_of(each[place].removesuffix(":")) <= Role.UNSURE for each in variants]
    return (are_names[0] and sum(are_names) > VARIANTS) or len(variants) > 4 * VARIANTS


def _role_at(template: Template, place: int) -> Role:
    """A word that the vocabulary lacks may stand where only a verb, a system or a name can."""
    word, before = template[place], template[place - 1].lower()
    if word == BLANK:
        return Role.NAME
    after = template[place + 1] if place + 1 < len(template) else ""
    infinitive = before == "to" and template[place - 2].lower() in _BEFORE_INFINITIVES
    is_verb = infinitive or before in ("cannot", "can't", "not") or after in ("the", "a", "an")
    is_reached = before == "reach" or (before == "to" and template[place - 2].lower() in _REACHING)
    if is_verb or (is_reached and "-" not in word):  # a service, and not one host of many
        return Role.FIXED
    is_object = before in LINKS and (after in ("", BLANK) or after in LINKS)
    if is_object and word.endswith("ed") and word.lower() not in STATES:
        return Role.UNSURE  # "for mohammed"
    return role_of(word)


def _differences(known: Template, new: Template) -> Iterator[int]:
    return (i for i, word in enumerate(known) if word != new[i] and word != _ANY)
