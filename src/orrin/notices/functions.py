"""What to do about an event: interrupt the user, hold it back, or just keep it in memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from orrin.core.effects.notices import Notices
from orrin.memory.memories import Draft, Memories
from orrin.values import origins
from orrin.values.functions import HOLD, NOTIFY, Effort, Moment, Spec
from orrin.values.memories import MemoryKind
from orrin.values.outcomes import Done, Effect, EffectKind, Outcome
from orrin.values.payloads import IncidentRef
from orrin.values.percepts import REPORTABLE, Duty, Percept, Urge
from orrin.values.regulation import Demand

MOST_LISTED = 200

NoticeListener = Callable[[Moment, int], None]
"""Told, within the cycle, of an event that interrupted the user, and of its notice's id."""

MuteOf = Callable[[Percept], int | None]


@dataclass(frozen=True)
class Notify:
    memories: Memories
    notices: Notices
    listeners: Sequence[NoticeListener]
    mute_of: MuteOf
    addendum: Callable[[int], str]
    spec = Spec(
        name=NOTIFY,
        effort=Effort.LIGHT,
        serves=Urge.INTERRUPT,
        discharges=Duty.ALERT,
        relieves=Demand.ATTEND,
    )

    def applies(self, moment: Moment) -> bool:
        matters = [each for each in moment.percepts if each.intensity >= REPORTABLE]
        is_muted = bool(matters) and all(map(self.mute_of, matters))
        return moment.importance >= REPORTABLE and not is_muted

    def run(self, moment: Moment) -> Outcome:
        focus = moment.subject
        added = self.addendum(incident.id) if (incident := _incident(moment)) else ""
        text = "\n".join(filter(None, (_with_evidence(moment), added)))
        notice = _add(self.notices, text, moment, held=False)
        if unnamed := _unnamed(moment):
            heading = f"Also part of notice {notice}:"
            self.notices.add("\n".join([heading, *unnamed]), moment.decision, held=True)
        _observe(self.memories, moment)
        for listener in self.listeners:
            listener(moment, notice)
        evidence = tuple(percept.origin for percept in focus.percepts)
        # Without their headers, two lines of one log do not pass for one reworded.
        content = "\n".join(each.gist or each.content for each in focus.percepts) or focus.text
        effect = Effect(EffectKind.NOTICE, content, evidence, focus.importance, focus.theme)
        return Done(f"told you, as notice {notice}", (effect,))


@dataclass(frozen=True)
class Hold:
    memories: Memories
    notices: Notices
    mute_of: MuteOf
    spec = Spec(name=HOLD, effort=Effort.PASSIVE, serves=Urge.KEEP)

    def applies(self, moment: Moment) -> bool:
        return moment.importance >= REPORTABLE

    def run(self, moment: Moment) -> Outcome:
        text = "\n".join([_with_evidence(moment), *_unnamed(moment)])
        notice = _add(self.notices, text, moment, held=True)
        _observe(self.memories, moment)
        mute = next(filter(None, map(self.mute_of, moment.percepts)), None)
        return Done(f"held back{f' by mute {mute}' if mute else ''}, as notice {notice}")


@dataclass(frozen=True)
class Observe:
    memories: Memories
    spec = Spec(name="observe", effort=Effort.PASSIVE, serves=Urge.KEEP)

    def applies(self, moment: Moment) -> bool:
        outside = any(origins.is_evidence(percept.origin) for percept in moment.percepts)
        return outside and moment.importance < REPORTABLE

    def run(self, moment: Moment) -> Outcome:
        _observe(self.memories, moment)
        return Done("remembered")


def _incident(moment: Moment) -> IncidentRef | None:
    payloads = (percept.payload for percept in moment.percepts)
    return next((each for each in payloads if isinstance(each, IncidentRef)), None)


def _add(notices: Notices, text: str, moment: Moment, *, held: bool) -> int:
    incident = _incident(moment)
    return notices.add(text, moment.decision, held=held, incident=incident.id if incident else None)


def _with_evidence(moment: Moment) -> str:
    is_explained = (incident := _incident(moment)) and incident.is_follow_up
    findings = moment.conclusion.findings if moment.conclusion and not is_explained else ()
    return "\n".join([moment.subject.text, *(finding.claim for finding in findings)])


def _unnamed(moment: Moment) -> list[str]:
    """The parts of a situation that matter but that its text only counts, or leaves out."""
    named = moment.subject.text
    parts = [p.text for p in moment.percepts if p.intensity >= REPORTABLE and p.text not in named]
    if len(parts) > MOST_LISTED:
        parts[MOST_LISTED:] = [f"and {len(parts) - MOST_LISTED:,} more"]
    return parts


def _observe(memories: Memories, moment: Moment) -> None:
    for percept in moment.percepts:
        if origins.is_evidence(percept.origin):
            memories.add(
                Draft(
                    text=percept.content,
                    origin=percept.origin,
                    kind=MemoryKind.OBSERVATION,
                    time=percept.time,
                    decision=moment.decision,
                    theme=percept.theme,
                )
            )
