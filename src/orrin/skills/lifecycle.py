"""How a skill keeps its place, or loses it."""

from dataclasses import replace
from itertools import takewhile

from orrin.base.clock import DAY
from orrin.base.text.display import duration
from orrin.skills.types import Skill, SkillState

FAILURES = {SkillState.RETIRED: 10, SkillState.DEMOTED: 3}
COMPLAINTS = {SkillState.RETIRED: 4, SkillState.DEMOTED: 2}
IDLE_FOR = 60 * DAY
PROBATION = 30 * DAY
"""These two apply only to what Orrin runs unasked. A tool of the user's may lie unused."""

_MOST_VERDICTS = 20


def after_run(skill: Skill, now: float, *, worked: bool) -> Skill:
    skill = replace(skill, runs=skill.runs + 1, failures=0 if worked else skill.failures + 1)
    return judged(replace(skill, last_worked=now) if worked else skill, now)


def after_verdict(skill: Skill, now: float, subject: str, *, useful: bool | None) -> Skill:
    """A second verdict on one subject replaces the first, and None takes it back."""
    verdicts = [(s, v) for s, v in {**skill.verdicts, subject: useful}.items() if v is not None]
    return judged(replace(skill, verdicts=dict(verdicts[-_MOST_VERDICTS:])), now)


def moved_to(state: SkillState, skill: Skill, reason: str, now: float) -> Skill:
    since = skill.since if state is skill.state else now
    return replace(skill, state=state, reason=reason, since=since)


def judged(skill: Skill, now: float) -> Skill:
    """Demotion ends with its cause. Only the user brings back what is retired or disabled."""
    if not skill.state.runs:
        return skill
    state, reason = _deserved(skill, now)
    is_still_demoted = state is skill.state is SkillState.DEMOTED
    if skill.is_own and is_still_demoted and now - skill.since >= PROBATION:
        state = SkillState.RETIRED
    return moved_to(state, skill, reason, now)


def _deserved(skill: Skill, now: float) -> tuple[SkillState, str]:
    complaints = len(list(takewhile(lambda useful: not useful, reversed(skill.verdicts.values()))))
    for state in FAILURES:
        if skill.failures >= FAILURES[state]:
            return state, f"it failed {skill.failures} times in a row"
        if complaints >= COMPLAINTS[state]:
            return state, f"you turned down its last {complaints} findings"
    if skill.is_own and now - skill.last_worked >= IDLE_FOR:
        return SkillState.DEMOTED, f"it has found nothing in {duration(IDLE_FOR)}"
    return SkillState.ACTIVE, ""
