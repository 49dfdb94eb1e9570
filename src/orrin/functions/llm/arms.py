"""The two rivals for an offer, and the function that delivers what the LLM came back with."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from orrin.effects import standard
from orrin.effects.ledger import Ledger
from orrin.effects.notices import Notices
from orrin.effects.replies import Replies
from orrin.faults import Faults
from orrin.functions.conversation import reply_to
from orrin.functions.llm.offers import OFFER
from orrin.language.citations import Unsupported
from orrin.llm import callers
from orrin.llm.errands import Errand, Errands, Stage
from orrin.llm.gate import Gate
from orrin.llm.runner import RETURNED
from orrin.memory.memories import Memories
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.memories import Memory
from orrin.values.outcomes import Credit, Done, Effect, EffectKind, Outcome
from orrin.values.percepts import Duty, Urge
from orrin.worker import Wake


@dataclass(frozen=True, slots=True)
class Written:
    """What the LLM wrote, checked and marked."""

    text: str
    sources: tuple[Memory, ...] = ()
    evidence: tuple[str, ...] = ()
    """The origins that a summary cites."""


class Use(Protocol):
    def accept(self, errand: Errand, now: float) -> Written | Unsupported | None:
        """None if the LLM said, as it may, that it had nothing to give."""


def _spec(name: str, effort: Effort, serves: Urge) -> Spec:
    return Spec(name=name, effort=effort, serves=serves, discharges=Duty.PROMISE, precedence=1)


def _is_about(moment: Moment, theme: str) -> bool:
    return moment.focus is not None and moment.focus.theme == theme


def _errand_in(moment: Moment, errands: Errands) -> Errand:
    return errands.get(int(moment.subject.entities[0].removeprefix("errand ")))


@dataclass(frozen=True)
class AskLlm:
    """It only hands the errand over. Its pay and its cost come when that is back."""

    gate: Gate
    errands: Errands
    wake: Wake
    spec = replace(
        _spec("ask_llm", Effort.LIGHT, Urge.EXAMINE),
        llm_callable_by=frozenset({callers.ANSWER, callers.GOAL, callers.BRIEF, callers.INCIDENT}),
    )

    def applies(self, moment: Moment) -> bool:
        if not _is_about(moment, OFFER):
            return False
        errand = _errand_in(moment, self.errands)
        is_allowed = errand.caller in self.spec.llm_callable_by
        return is_allowed and self.gate.obstacle(errand.caller, errand.prompt()) is None

    def run(self, moment: Moment) -> Outcome:
        errand = _errand_in(moment, self.errands)
        self.errands.save(replace(errand, stage=Stage.ASKED, decision=moment.decision))
        self.wake()
        # This call's tokens are not known yet, so the cost is learned one call behind.
        return Done(
            f"asked the LLM ({errand.caller})", tokens=self.gate.calls.last_cost(errand.caller)
        )


@dataclass(frozen=True)
class DoWithout:
    errands: Errands
    memories: Memories
    replies: Replies
    spec = _spec("do_without_llm", Effort.PASSIVE, Urge.ANSWER)

    def applies(self, moment: Moment) -> bool:
        return _is_about(moment, OFFER)

    def run(self, moment: Moment) -> Outcome:
        errand = replace(_errand_in(moment, self.errands), decision=moment.decision)
        self.errands.close(errand)
        return self.fall_back(errand, moment.time)

    def fall_back(self, errand: Errand, now: float) -> Done:
        if errand.message is None:
            return Done("left it without a summary")
        sources = self.memories.get(errand.sources)
        return reply_to(
            self.replies, errand.message, errand.decision, now, errand.fallback, sources
        )


@dataclass(frozen=True, kw_only=True)
class Deliver:
    uses: Mapping[str, Use]
    rival: DoWithout
    notices: Notices
    ledger: Ledger
    faults: Faults
    spec = _spec("deliver_llm", Effort.PASSIVE, Urge.ANSWER)

    def applies(self, moment: Moment) -> bool:
        return _is_about(moment, RETURNED)

    def run(self, moment: Moment) -> Outcome:
        errand = _errand_in(moment, self.rival.errands)
        self.rival.errands.close(errand)
        written = None if errand.problem else self._checked(errand, moment.time)
        if isinstance(written, Written):
            return self._paying(errand, self._deliver(errand, written, moment), moment.time)
        reason = written.reason if written else errand.problem or "it found nothing"
        done = self.rival.fall_back(errand, moment.time)
        if written or errand.is_models_fault:  # an outage is the circuit breaker's business
            failure = Credit(errand.decision, standard.FAILURE, f"the LLM failed: {reason}")
            done = replace(done, credits=(*done.credits, failure))
        return replace(done, summary=f"did without the LLM ({reason}), and {done.summary}")

    def _checked(self, errand: Errand, now: float) -> Written | Unsupported | None:
        with self.faults.boundary(f"checking the LLM's {errand.caller}"):
            return self.uses[errand.caller].accept(errand, now)
        return Unsupported("it could not be checked")

    def _deliver(self, errand: Errand, written: Written, moment: Moment) -> Done:
        text, rival = written.text, self.rival
        if errand.message is not None:
            rival.memories.strengthen(m for m in written.sources if m.id not in errand.sources)
            return reply_to(
                rival.replies, errand.message, errand.decision, moment.time, text, written.sources
            )
        notice = self.notices.add(text, moment.decision, held=False)
        rival.errands.close(errand, notice)
        effect = Effect(EffectKind.NOTICE, text.partition("\n")[2], written.evidence)
        return Done(f"told you, as notice {notice}", (effect,))

    def _paying(self, errand: Errand, done: Done, now: float) -> Done:
        """The effect is entered for the decision to ask, so that one is paid, and not this."""
        paid = sum(self.ledger.enter(effect, errand.decision, now) for effect in done.effects)
        earned = [Credit(errand.decision, paid, "what the LLM wrote was used")] if paid else []
        summary = f"{done.summary} (asked in decision {errand.decision})"
        return replace(done, summary=summary, credits=(*done.credits, *earned))
