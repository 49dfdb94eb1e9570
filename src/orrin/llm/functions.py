"""The two rivals for an offer, and the function that delivers what the LLM came back with."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from orrin.base.worker import Wake
from orrin.core.effects import standard
from orrin.core.effects.ledger import Ledger
from orrin.core.effects.notices import Notices
from orrin.core.effects.replies import Replies, reply_to
from orrin.core.faults import Faults
from orrin.llm import callers
from orrin.llm.citations import Unsupported
from orrin.llm.gate import Gate
from orrin.llm.offers import OFFER
from orrin.llm.runner import RETURNED
from orrin.llm.tasks import Stage, Task, Tasks
from orrin.memory.memories import Memories
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.memories import Memory
from orrin.values.outcomes import Credit, Done, Effect, EffectKind, Outcome
from orrin.values.percepts import Duty, Urge


@dataclass(frozen=True, slots=True)
class Written:
    """What the LLM wrote, checked and marked."""

    text: str
    sources: tuple[Memory, ...] = ()
    evidence: tuple[str, ...] = ()
    """The origins that a summary cites."""


class Use(Protocol):
    def accept(self, task: Task, now: float) -> Written | Unsupported | None:
        """None if the LLM said, as it may, that it had nothing to give."""


def _spec(name: str, effort: Effort, serves: Urge) -> Spec:
    return Spec(name=name, effort=effort, serves=serves, discharges=Duty.PROMISE, precedence=1)


def _is_about(moment: Moment, theme: str) -> bool:
    return moment.focus is not None and moment.focus.theme == theme


def _task_in(moment: Moment, tasks: Tasks) -> Task:
    return tasks.get(moment.percepts[0].row)


@dataclass(frozen=True)
class AskLlm:
    """It only hands the task over. Its pay and its cost come when that is back."""

    gate: Gate
    tasks: Tasks
    wake: Wake
    spec = replace(
        _spec("ask_llm", Effort.LIGHT, Urge.EXAMINE),
        llm_callable_by=frozenset({callers.ANSWER, callers.GOAL, callers.BRIEF, callers.INCIDENT}),
    )

    def applies(self, moment: Moment) -> bool:
        if not _is_about(moment, OFFER):
            return False
        task = _task_in(moment, self.tasks)
        is_allowed = task.caller in self.spec.llm_callable_by
        return is_allowed and self.gate.obstacle(task.caller, task.prompt()) is None

    def run(self, moment: Moment) -> Outcome:
        task = _task_in(moment, self.tasks)
        self.tasks.save(replace(task, stage=Stage.ASKED, decision=moment.decision))
        self.wake()
        # This call's tokens are not known yet, so the cost is learned one call behind.
        return Done(f"asked the LLM ({task.caller})", tokens=self.gate.calls.last_cost(task.caller))


@dataclass(frozen=True)
class DoWithout:
    tasks: Tasks
    memories: Memories
    replies: Replies
    spec = _spec("do_without_llm", Effort.PASSIVE, Urge.ANSWER)

    def applies(self, moment: Moment) -> bool:
        return _is_about(moment, OFFER)

    def run(self, moment: Moment) -> Outcome:
        task = replace(_task_in(moment, self.tasks), decision=moment.decision)
        self.tasks.close(task)
        return self.fall_back(task, moment.time)

    def fall_back(self, task: Task, now: float) -> Done:
        if task.message is None:
            return Done("left it without a summary")
        sources = self.memories.get(task.sources)
        return reply_to(
            self.replies,
            task.message,
            task.decision,
            now,
            task.fallback,
            sources,
            drafted_in=task.drafted_in,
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
        task = _task_in(moment, self.rival.tasks)
        self.rival.tasks.close(task)
        written = None if task.problem else self._checked(task, moment.time)
        if isinstance(written, Written):
            return self._paying(task, self._deliver(task, written, moment), moment.time)
        reason = written.reason if written else task.problem or "it found nothing"
        done = self.rival.fall_back(task, moment.time)
        if written or task.is_models_fault:  # an outage is the circuit breaker's business
            failure = Credit(task.decision, standard.FAILURE, f"the LLM failed: {reason}")
            done = replace(done, credits=(*done.credits, failure))
        return replace(done, summary=f"did without the LLM ({reason}), and {done.summary}")

    def _checked(self, task: Task, now: float) -> Written | Unsupported | None:
        with self.faults.boundary(f"checking the LLM's {task.caller}"):
            return self.uses[task.caller].accept(task, now)
        return Unsupported("it could not be checked")

    def _deliver(self, task: Task, written: Written, moment: Moment) -> Done:
        text, rival = written.text, self.rival
        if task.message is not None:
            rival.memories.strengthen(m for m in written.sources if m.id not in task.sources)
            return reply_to(
                rival.replies, task.message, task.decision, moment.time, text, written.sources
            )
        notice = self.notices.add(text, moment.decision, held=False)
        rival.tasks.close(task, notice)
        effect = Effect(EffectKind.NOTICE, text.partition("\n")[2], written.evidence)
        return Done(f"told you, as notice {notice}", (effect,))

    def _paying(self, task: Task, done: Done, now: float) -> Done:
        """The effect is entered for the decision to ask, so that one is paid, and not this."""
        paid = sum(self.ledger.enter(effect, task.decision, now) for effect in done.effects)
        earned = [Credit(task.decision, paid, "what the LLM wrote was used")] if paid else []
        summary = f"{done.summary} (asked in decision {task.decision})"
        return replace(done, summary=summary, credits=(*done.credits, *earned))
