"""Steps that work through the user's own material: open questions and briefs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from orrin.base.clock import Clock
from orrin.base.text.display import count
from orrin.base.text.words import sentences, terms, words
from orrin.goals import briefs
from orrin.goals.briefs import Claim
from orrin.goals.model import Goal, Report
from orrin.goals.planner import REPORT, Advanced, DeadEnd, Step, StepResult, Waiting, reporting
from orrin.goals.types import GoalKind
from orrin.llm import callers
from orrin.memory.answering.answers import find_answer
from orrin.memory.answering.questions import Question, Role, understand
from orrin.memory.memories import Memories
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Failed

MEMORY = "memory"
"""The event of something new being remembered."""

MATERIAL = "material"
MOST_SOURCES = 40
MOST_CLAIMS = 60
_RECALLED = 20
_AWAIT_READING = 7.0
_WHETHER = re.compile(
    r"(?i)^(?:if|whether)(?: or not)? (?:(.+?) (is|are|was|were|has|have|will) )?"
)
_WONDERING = re.compile(
    r"(?i)\b(?:ask(?:ed)?|check|confirm|find out|wonder\w*|unsure|not sure|no idea|(?:n.t|to) know)"
    r"\b(?: \w+){0,2} (?:when|whether|if|who|where|what|how|which|why)\b"
)
_TABLE_HEAD = re.compile(r"(?m)^.*\|.*\n[ |:]*-[- |:]*\|[- |:]*$")
_MARKDOWN = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"^\s*(?:[-*+>]|\d+[.)])\s+", ""),
        (r"^\[ \]", "☐"),
        (r"^\[[xX]\]", "☑"),
        (r"(\*\*|`)(.+?)\1", r"\2"),
        (r"^\|\s*|\s*\|$", ""),
        (r" +\| +", " · "),
    )
]


@dataclass(frozen=True, kw_only=True)
class ResearchSteps:
    memories: Memories
    clock: Clock
    folder: Path
    is_reading: Callable[[], bool]

    def __iter__(self) -> Iterator[Step]:
        question, brief = frozenset({GoalKind.QUESTION}), frozenset({GoalKind.BRIEF})
        yield Step(name="wait for an answer", needs=question, gives=REPORT, run=self._find_out)
        closely, loosely = partial(self._gather, 1.0), partial(self._gather, 0.6)
        yield Step(name="gather material", needs=brief, gives=MATERIAL, run=closely)
        yield Step(name="gather more widely", needs=brief, gives=MATERIAL, run=loosely, cost=2)
        yield Step(name="write and check", needs=brief | {MATERIAL}, gives=REPORT, run=self.write)

    def _find_out(self, goal: Goal) -> StepResult:
        question = understand(_asked_directly(goal.aim.text), self.clock.now())
        recalled = [*map(_without_wondering, self.memories.search(question.text, _RECALLED))]
        quotes = find_answer(question, recalled, self.memories.vectors.encoder)
        quotes = [quote for quote in quotes if _settles(question, quote.text)]
        if not quotes:
            return Waiting(goal, event=MEMORY)
        text = f"You asked me to find out {goal.aim.text}: {' '.join(map(str, quotes))}"
        return reporting(goal, Report(text, quotes[0].source.origin))

    def _gather(self, coverage: float, goal: Goal) -> StepResult:
        if self.is_reading():
            return Waiting(goal, self.clock.time() + _AWAIT_READING)
        topic = set(terms(goal.aim.text))
        found = [
            memory
            for memory in self.memories.search(goal.aim.text, 5 * MOST_SOURCES)
            if not (memory.replaced or _is_about_a_file(memory))
            and len(topic.intersection(terms(f"{_title(memory)} {memory.text}")))
            >= max(coverage * len(topic), 1)
        ]
        if not found:
            return DeadEnd("nothing I have read says anything about it")
        material = tuple(memory.id for memory in found[:MOST_SOURCES])
        return Advanced(replace(goal, progress=replace(goal.progress, material=material)))

    def with_summary(self, offer: Callable[[str, Sequence[int]], None]) -> Step:
        """It costs less than writing alone, so it is planned whenever the LLM is available."""

        def run(goal: Goal) -> StepResult:
            if isinstance(result := self.write(goal), Advanced):
                offer(goal.aim.text, goal.progress.material)
            return result

        return Step(
            name="write, check and offer a summary",
            needs=frozenset({GoalKind.BRIEF, MATERIAL}),
            gives=REPORT,
            run=run,
            cost=0.9,
            llm_caller=callers.BRIEF,
        )

    def write(self, goal: Goal) -> StepResult:
        claims = _claims(goal.aim.text, self.memories.get(goal.progress.material))
        if shortfall := briefs.shortfall(claims):
            return DeadEnd(shortfall)
        try:
            path = briefs.write(self.folder, goal.aim.text, claims, self.clock.now())
        except OSError as error:
            return Failed(f"cannot write to {self.folder}: {error.strerror}")
        sources = count(len({claim.source.origin for claim in claims}), "source")
        text = (
            f"Your brief on {goal.aim.text}, {count(len(claims), 'claim')} from {sources}: {path}"
        )
        return reporting(goal, Report(text, claims[0].source.origin))


def _asked_directly(text: str) -> str:
    """
    >>> _asked_directly("whether Anna is coming")
    'is Anna coming?'
    """
    return _WHETHER.sub(r"\2 \1 ", text).strip(" ?") + "?"


def _settles(question: Question, quote: str) -> bool:
    """A remark on the permit may do for a reply, but must not close "whether it was approved"."""
    actions = " ".join(cue.word for cue in question.cues if cue.role is Role.ACTION)
    return not question.is_yes_or_no or set(terms(actions)) <= set(terms(quote))


def _without_wondering(memory: Memory) -> Memory:
    """A note to "ask when the tiles arrive" shares every word of the question, and is no answer."""
    text = memory.text
    for sentence in filter(_WONDERING.search, sentences(text)):
        text = text.replace(sentence, "")
    return replace(memory, text=text)


def _plain(sentence: str) -> str:
    for markup, plain in _MARKDOWN:
        sentence = markup.sub(plain, sentence)
    return sentence


def _is_about_a_file(memory: Memory) -> bool:
    return memory.kind is MemoryKind.OBSERVATION and origins.kind(memory.origin) == "file"


def _title(memory: Memory) -> str:
    return f"{origins.label(memory.origin)} {memory.title or ''}"


def _claims(topic: str, material: Sequence[Memory]) -> list[Claim]:
    """All of a passage whose title is the topic; of any other, the sentences that touch on it."""
    wanted = set(terms(topic))
    claims: dict[tuple[str, ...], Claim] = {}
    for memory in material:
        all_of_it = len(wanted.intersection(terms(_title(memory)))) > 0.5 * len(wanted)
        for sentence in map(_plain, sentences(_TABLE_HEAD.sub("", memory.text))):
            own = set(terms(sentence))
            if not sentence.startswith("#") and own - wanted and (all_of_it or own & wanted):
                claims.setdefault(tuple(words(sentence)), Claim(sentence, memory))
    kept = list(claims.values())[:MOST_CLAIMS]
    rank = {origin: n for n, origin in enumerate(dict.fromkeys(c.source.origin for c in kept))}
    return sorted(kept, key=lambda claim: (rank[claim.source.origin], claim.source.id))
