"""The record of one decision, exactly as it was made."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from orrin.values.outcomes import Credit
from orrin.values.payloads import Departed
from orrin.values.percepts import Urge

CHANGE_OF_MIND = 3
"""So many like verdicts in a row overrule the earlier ones that went the other way."""

TERMS = {
    "learned value": "how well it has gone in like cases, your ratings above all",
    "exploration": "a bonus for what has been tried little",
    "workspace": "whether the matter in hand calls for it",
    "deliberation": "whether what a closer look found favours it",
    "signals": "surprise favours looking into things; strain, light work",
    "demands": "whether it meets a need that has built up",
    "confidence": "how sure it is of its reply",
    "cost": "the time and tokens that it usually takes",
    "damping": "against heavy work with no closer look first",
    "rut": "against what keeps running to no effect",
    "devaluation": "against more of what one source has just had a lot of",
    "chance": "a random draw",
    "total": "the highest is chosen",
}
"""What each term of a score means."""


@dataclass(frozen=True, slots=True)
class Contender:
    kind: str
    text: str
    salience: float
    parts: int = 0
    """The percepts that it stands for: several in a bound situation."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Perceived:
    """What is kept of a percept."""

    kind: str
    text: str
    origin: str
    intensity: float
    goal: int | None = None
    """The goal that it reports on."""
    incident: int | None = None
    series: tuple[Departed, ...] = ()
    """The series that it names."""


@dataclass(frozen=True, slots=True)
class Finding:
    """An explanation that survived criticism."""

    claim: str
    belief: float
    favours: Urge | None = None


@dataclass(frozen=True, slots=True)
class Conclusion:
    findings: tuple[Finding, ...] = ()
    """Most believed first."""
    checked: tuple[str, ...] = ()
    """The explanations for which evidence was sought."""


@dataclass(frozen=True, slots=True)
class Score:
    function: str
    terms: Mapping[str, float]

    @property
    def total(self) -> float:
        return sum(self.terms.values())


@dataclass(frozen=True, slots=True, kw_only=True)
class Rated:
    """An earlier event that the user rated."""

    time: datetime
    kind: str
    useful: bool
    is_same: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    id: int
    time: datetime
    cycle: int
    percepts: tuple[Perceived, ...] = ()
    """The strongest of those that the winner stood for."""
    said: str = ""
    """The message that it answered, if any."""
    recalled: int = 0
    """How many memories were recalled for them."""
    winner: Contender | None
    rivals: tuple[Contender, ...]
    triggers: tuple[str, ...]
    conclusion: Conclusion | None
    scores: tuple[Score, ...]
    """One for each eligible function, the chosen one first."""
    masked: tuple[str, ...]
    outcome: str
    failed: bool
    reward: float
    credits: tuple[Credit, ...] = ()
    rated: Rated | None = None
    """The rating that bore most on whether to tell."""
    reason: str = ""
    """In one plain sentence. It is not stored, but read from the rest."""

    @property
    def chosen(self) -> str:
        return self.scores[0].function

    @property
    def subject(self) -> str:
        return self.winner.text if self.winner else ""

    def score_of(self, function: str) -> Score | None:
        return next((each for each in self.scores if each.function == function), None)

    def __str__(self) -> str:
        sections = {
            "Workspace": self._workspace(),
            "Ignition": self._ignition(),
            "Selection": self._selection(),
            "Outcome": self._outcome(),
        }
        lines = [f"Decision {self.id}, cycle {self.cycle}, {self.time:%Y-%m-%d %H:%M:%S %Z}"]
        lines[:0] = [self.reason, ""] if self.reason else []
        for title, body in sections.items():
            lines += ["", title, *(f"  {line}" for line in body)]
        return "\n".join(lines)

    def _workspace(self) -> Iterator[str]:
        if self.winner is None:
            yield "nothing was salient"
            return
        for result, contenders in (("won ", (self.winner,)), ("lost", self.rivals)):
            for each in contenders:
                yield f"{result}  {each.salience:.2f}  {each.kind}: {' '.join(each.text.split())}"

    def _ignition(self) -> Iterator[str]:
        if not self.triggers:
            yield "reactive: no trigger fired"
            return
        yield f"deliberate, ignited by {', '.join(self.triggers)}"
        if self.conclusion and self.conclusion.checked:
            yield f"checked: {'; '.join(self.conclusion.checked)}"
            for finding in self.conclusion.findings:
                yield f"found ({finding.belief:.2f}): {finding.claim}"

    def _selection(self) -> Iterator[str]:
        width = max(8, *(len(score.function) for score in self.scores)) + 2
        yield "eligible".ljust(14) + "".join(s.function.rjust(width) for s in self.scores)
        rows = {term: [s.terms[term] for s in self.scores] for term in self.scores[0].terms}
        for term, values in (rows | {"total": [s.total for s in self.scores]}).items():
            numbers = "".join(f"{value:+z{width}.3f}" for value in values)
            yield f"{term:<14}{numbers}  {TERMS[term]}"
        if self.masked:
            yield f"not eligible: {', '.join(self.masked)}"

    def _outcome(self) -> Iterator[str]:
        yield f"{self.chosen}{' failed' if self.failed else ''}: {self.outcome}"
        yield f"immediate reward {self.reward:+.2f}"
        for credit in self.credits:
            yield f"later {credit.amount:+.2f}: {credit.reason}"
