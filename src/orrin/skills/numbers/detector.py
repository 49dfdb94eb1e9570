"""Samples log lines, and notices when a recurring one carries a number worth watching."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import inf

from orrin.base.clock import DAY
from orrin.base.store import Migration
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.vocabulary import LINKS
from orrin.base.worker import UNTIL_WOKEN, Wake
from orrin.senses.logs.listening import NewLines
from orrin.senses.logs.patterns import PatternSet
from orrin.senses.logs.records import Parser
from orrin.senses.logs.rotations import family_of
from orrin.senses.logs.shapes import shapes_of
from orrin.skills.examples import shown_to_writer
from orrin.skills.numbers.cues import Cue, measures_in, readings_in, spellings_like
from orrin.skills.opportunities import Opportunities
from orrin.skills.pipeline import Pipeline
from orrin.skills.types import Author, Draft, Example, LogMetric
from orrin.values import origins

MIGRATIONS = (
    Migration(
        "skills.sightings",
        """CREATE TABLE skill_sightings (
            id INTEGER PRIMARY KEY, log TEXT NOT NULL, line TEXT NOT NULL, time REAL NOT NULL
        )""",
    ),
)

ENOUGH = 20
"""Lines of one pattern, before its numbers are judged."""

MOST_FOR_A_LOG = 6
MOST_IN_ALL = 30
MOST_SIGHTINGS = 2000
KEPT_FOR = 60 * DAY
LOOKS_A_SECOND = 5
"""However fast the logs grow. Looks that go unused are saved up, to `_BURST`."""

_BURST = 2000
_LOOKS_A_BATCH = 500
_LONGEST_LINE = 1000
_MOST_OF_A_SORT = 3 * ENOUGH
_MOST_WORDS = 8
_MOST_UNLIKE = 5
_WORD = re.compile(r"\b[A-Za-z]{2,}\b")


class NumberDetector:
    def __init__(self, pipeline: Pipeline, opportunities: Opportunities, wake: Wake) -> None:
        self._store = pipeline.store
        self._clock = clock = pipeline.clock
        self._manifest = pipeline.manifest
        self._opportunities = opportunities
        self._wake = wake
        self._looks, self._looked = float(_BURST), clock.time()
        self._sorts: Counter[int] = Counter()
        self._unwanted: set[int] = set()
        """The shapes of lines that carry no number, or whose sort has been sampled enough."""
        self._sorts_since = self._looked
        self._has_news = False
        self._rests_until = -inf

    def on_lines(self, path: str, lines: NewLines) -> None:
        now, log = self._clock.time(), family_of(path)
        kept = [(log, line, now) for line in self._wanted(log, self._sample(lines, now))]
        if kept:
            insert = "INSERT INTO skill_sightings VALUES (NULL, ?, ?, ?)"
            self._store.write_many(insert, kept, lazy=True)
            self._has_news = True
            self._wake()

    def step(self) -> float:
        """Judge the patterns that have been seen often enough. It rests longer after more work."""
        if not self._has_news:
            return UNTIL_WOKEN
        if (rest := self._rests_until - self._clock.monotonic()) > 0:
            return rest
        self._has_news = False
        self._store.write(
            "DELETE FROM skill_sightings WHERE id <= (SELECT max(id) FROM skill_sightings) - ?",
            MOST_SIGHTINGS,
            lazy=True,
        )
        by_log: dict[str, dict[int, str]] = defaultdict(dict)
        for id_, log, line in self._store.rows("SELECT id, log, line FROM skill_sightings"):
            by_log[log][id_] = line
        ripe = {log: lines for log, lines in by_log.items() if len(lines) >= ENOUGH}
        for log, lines in ripe.items():
            self._judge(log, lines)
        self._rests_until = self._clock.monotonic() + 0.15 * sum(map(len, ripe.values()))
        return UNTIL_WOKEN

    def has_room_for(self, metric: LogMetric) -> bool:
        """A retired or disabled extractor keeps its number from being taken up again."""
        known = [(skill, each.gauge) for skill, each in self._manifest.own() if each.gauge]
        running = [each.log for skill, each in known if skill.state.runs]
        if len(running) >= MOST_IN_ALL or running.count(metric.log) >= MOST_FOR_A_LOG:
            return False
        return not any(_is_same(each, metric) for _, each in known)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM skill_sightings WHERE time < ?", now - KEPT_FOR)

    def forget(self, forgotten: Forgotten) -> None:
        rows = self._store.rows("SELECT id, line FROM skill_sightings")
        self._drop([id_ for id_, line in rows if forgotten.scrub(line) != line])

    def _sample(self, lines: NewLines, now: float) -> Sequence[str]:
        self._looks = min(self._looks + LOOKS_A_SECOND * abs(now - self._looked), _BURST)
        self._looked = now
        is_full = len(self._sorts) + len(self._unwanted) > 10 * MOST_SIGHTINGS
        if abs(now - self._sorts_since) >= DAY or is_full:
            self._sorts, self._unwanted, self._sorts_since = Counter(), set(), now
        sample = lines.first(min(int(self._looks), _LOOKS_A_BATCH))
        self._looks -= len(sample)
        return sample

    def _wanted(self, log: str, lines: Sequence[str]) -> Iterator[str]:
        for line, shape in zip(lines, shapes_of(lines), strict=True):
            if (key := hash((log, shape))) not in self._unwanted and self._is_wanted(log, line):
                yield line
            else:
                self._unwanted.add(key)

    def _is_wanted(self, log: str, line: str) -> bool:
        """A frequent sort of line is sampled once a day, which leaves room for the rare ones."""
        if len(line) > _LONGEST_LINE or not (readings := readings_in(line)):
            return False
        sort = hash((log, *readings, *_WORD.findall(line)[:3]))
        self._sorts[sort] += 1
        return self._sorts[sort] <= _MOST_OF_A_SORT

    def _judge(self, log: str, lines: dict[int, str]) -> None:
        parser, pattern_set, by_pattern = Parser(), PatternSet(), defaultdict(list)
        for id_, line in lines.items():
            by_pattern[pattern_set.see(parser.parse(line).wording, 0).id].append(id_)
        for pattern, ids in by_pattern.items():
            if len(ids) >= ENOUGH:
                alike = [lines[id_] for id_ in ids[-_MOST_OF_A_SORT:]]
                self._propose(
                    log, pattern_set.patterns[pattern].template[1:], alike, [*lines.values()]
                )
                self._drop(ids)

    def _propose(
        self, log: str, template: Sequence[str], alike: Sequence[str], others: Sequence[str]
    ) -> None:
        """The words and cues come from some of the lines. The check is on them all."""
        shown = shown_to_writer(alike)
        words = [w for w in template if w[0].isalpha() and all(w in line for line in shown)]
        for cue, unit in measures_in(shown) if words else ():
            metric = LogMetric(
                log=log,
                words=tuple(dict.fromkeys(words))[:_MOST_WORDS],
                label=cue.label,
                unit=unit,
                series=_series_name(words, cue.label, unit),
            )
            if self.has_room_for(metric):
                examples = _examples(metric, cue, alike, others)
                unseen = len({line for (line,), _ in examples} - set(shown))
                self._add_opportunity(metric, examples, unseen)

    def _add_opportunity(
        self, metric: LogMetric, examples: tuple[Example, ...], unseen: int
    ) -> None:
        log = os.path.basename(metric.log)
        blank = Draft(
            name=f"{os.path.splitext(log)[0]} {metric.series.partition(' (')[0]}",
            source="",
            author=Author.ORRIN,
            origin=origins.of_log(metric.log),
            examples=examples,
            unseen=unseen,
            description=f"Reads “{metric.series}” from {log}, to watch it as a series.",
            gauge=metric,
        )
        text = f"A recurring line in {log} carries a number: {metric.series}"
        self._opportunities.add(repr((metric.log, metric.words, metric.series)), text, blank)

    def _drop(self, ids: Sequence[int]) -> None:
        delete = "DELETE FROM skill_sightings WHERE id = ?"
        self._store.write_many(delete, [(id_,) for id_ in ids], lazy=True)


def _examples(
    metric: LogMetric, cue: Cue, alike: Sequence[str], others: Sequence[str]
) -> tuple[Example, ...]:
    """With a few lines of other patterns, from which it must read nothing."""
    found = {line: each.text for line in alike if (each := readings_in(line).get(cue))}
    unlike = [line for line in others if not all(word in line for word in metric.words)]
    unlike.sort(key=lambda line: metric.label not in line)
    outputs = dict.fromkeys(unlike[:_MOST_UNLIKE], "") | found
    return tuple(((line,), output) for line, output in outputs.items())


def _series_name(words: Sequence[str], label: str, unit: str) -> str:
    """
    >>> _series_name(["Nightly", "backup", "of", "shop", "done", "in"], "in", "s")
    'Nightly backup of shop (s)'
    """
    before = words[: words.index(label)] if label in words else words
    name = " ".join([*before[:4], "" if before and label in LINKS else label]).strip()
    return f"{name} ({unit})" if unit else name


def _is_same(known: LogMetric, new: LogMetric) -> bool:
    """Whether the known one reads, or is named like, the number that the new one would."""
    is_alike = known.label == new.label and spellings_like(known.unit) == spellings_like(new.unit)
    covers = is_alike and set(known.words) <= set(new.words)
    return known.log == new.log and (covers or known.series == new.series)
