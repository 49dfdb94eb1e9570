"""Holds the notices against the truth."""

from dataclasses import dataclass, field

from benchmarks.lab.recording import Fault

# Seconds after its end in which a notice still belongs to a fault.
GRACE = 30


@dataclass(frozen=True)
class Told:
    time: float
    text: str
    incident: int | None
    recovery: bool


@dataclass
class Outcome:
    fault: Fault
    notices: list[Told] = field(default_factory=list)
    recovered: bool = False

    @property
    def verdict(self) -> str:
        return ("missed", "once", "several")[min(len(self.notices), 2)]

    @property
    def delay(self) -> float | None:
        return self.notices[0].time - self.fault.start if self.notices else None

    @property
    def cause(self) -> str:
        for line in self.notices[0].text.splitlines() if self.notices else ():
            if line.strip().startswith("Likely cause"):
                right = any(word in line.lower() for word in self.fault.words)
                return "right" if right else "wrong"
        return "absent"


def score(faults: list[Fault], notices: list[Told]) -> tuple[list[Outcome], list[Told]]:
    """What came of each fault, and the notices that belong to none."""
    outcomes = [Outcome(fault) for fault in sorted(faults, key=lambda fault: fault.start)]
    needless = []
    for notice in notices:
        if notice.recovery:
            own = [o for o in outcomes if any(n.incident == notice.incident for n in o.notices)]
            for outcome in own:
                outcome.recovered |= _follows(notice, outcome.fault, faults)
        else:
            own = [o for o in outcomes if o.fault.start <= notice.time <= o.fault.end + GRACE]
            if own:
                # Among overlapping faults: the latest that is still untold, or else the latest.
                ([o for o in own if not o.notices] or own)[-1].notices.append(notice)
        if not own:
            needless.append(notice)
    return outcomes, needless


def _follows(recovery: Told, fault: Fault, faults: list[Fault]) -> bool:
    """It came after the fault's end, and before another began."""
    between = any(fault.end < other.start < recovery.time for other in faults)
    return recovery.time >= fault.end and not between
