"""Joins the actions to the incidents, the registry and the notices."""

from collections.abc import Iterable

from orrin.actions import declaring, repository
from orrin.actions.conversation import ActionIntents
from orrin.actions.functions import NoRemedy, Remedy, arm_name
from orrin.actions.remedies import Remedies, signature_of
from orrin.actions.repository import Action, Attempt
from orrin.actions.runner import LAPSES_AFTER, Runner
from orrin.actions.types import Declaration, Stage
from orrin.base.errors import InputError
from orrin.base.text.forgotten import Forgotten
from orrin.checks.model import Check
from orrin.checks.wiring import ChecksFeature
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.incidents.model import Episode
from orrin.incidents.wiring import IncidentsFeature
from orrin.notices.wiring import NoticesFeature
from orrin.senses.logs.wiring import LogsFeature
from orrin.values import origins
from orrin.values.functions import Function
from orrin.values.intents import Intent


class ActionsFeature(Feature):
    migrations = repository.MIGRATIONS

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self._checks, self._incidents = core.feature(ChecksFeature), core.feature(IncidentsFeature)
        self.repository = repository.ActionRepository(core.store, core.home)
        self.remedies = Remedies(self.repository, self._incidents, core.clock)
        self._runner = Runner(core, self.remedies, self._checks.sweep)
        self._wake = core.waker("actions")
        self._incidents.announcer.listeners.append(self._on_incident)
        self._incidents.try_checks = self._try_checks
        self._checks.removal_listeners.append(self._refuse_if_used)
        core.feature(NoticesFeature).addendum = self.remedies.last_line

    def open(self) -> None:
        """A yes that was given before a restore does not outlast it."""
        approved = {each.name for each in self.repository.approved()}
        for attempt in self.repository.live():
            if attempt.stage is Stage.RUNNING:
                attempt.stage = Stage.INTERRUPTED
                self.repository.save(attempt)
            elif attempt.action not in approved:
                self._lapse(attempt)

    def declare(self, declared: Declaration) -> Action:
        core, logs = self._core, self._core.feature(LogsFeature).paths()
        with core.store.transaction():
            names = [each.name.lower() for each in self.repository.all()]
            if declared.name.lower() in names:
                raise InputError(f"there is an action {declared.name} already; remove that first")
            if len(names) >= declaring.MOST_ACTIONS:
                raise InputError(f"there may be {declaring.MOST_ACTIONS} actions at most")
            origin = declaring.origin_of(declared.target, self._checks, logs)
            self.repository.approve(action := declaring.action_of(declared, origin))
            core.registry.register(Remedy(action.name, self.remedies, self._wake))
        self._wake()
        return action

    def remove(self, action: Action) -> None:
        with self._core.store.transaction():
            for attempt in self.repository.live():
                if attempt.action == action.name:
                    self._lapse(attempt)
            self.repository.remove(action)
            self._core.registry.unregister(arm_name(action.name))

    def turn_on(self, action: Action) -> None:
        self.repository.approve(action)
        self._wake()

    def offers(self) -> list[Attempt]:
        since = self._core.clock.time() - LAPSES_AFTER[Stage.OFFERED]
        return [e for e in self.repository.live() if e.stage is Stage.OFFERED and e.time >= since]

    def answer(self, id_: int, is_yes: bool) -> Attempt:
        with self._core.store.transaction():
            attempt = self.repository.attempt(id_)
            if attempt not in self.offers():
                raise InputError(f"{attempt.action} is no longer on offer")
            if is_yes:
                return self._queue(attempt)
            attempt.stage = Stage.DECLINED
            self._wake()
            return self.repository.save(attempt)

    def ask_for(self, action: Action) -> Attempt:
        with self._core.store.transaction():
            offers = (each for each in self.offers() if each.action == action.name)
            fresh = Attempt(action=action.name, time=0.0, stage=Stage.OFFERED)
            return self._queue(next(offers, fresh))

    def workers(self) -> Builders:
        return {"actions": lambda: self._runner}

    def functions(self) -> Iterable[Function]:
        arms = [Remedy(each.name, self.remedies, self._wake) for each in self.repository.all()]
        return [NoRemedy(), *arms]

    def intents(self) -> Iterable[Intent]:
        return ActionIntents(self.repository, self.answer)

    def expiring(self) -> Iterable[Expiring]:
        return [self.repository]

    def forget(self, forgotten: Forgotten) -> None:
        self.repository.forget(forgotten)

    def _lapse(self, attempt: Attempt) -> None:
        if attempt.stage in LAPSES_AFTER:
            attempt.stage = Stage.LAPSED
            self.repository.save(attempt)

    def _queue(self, attempt: Attempt) -> Attempt:
        """One that was asked for out of the blue is judged too, if it has an incident to mend."""
        name, action = attempt.action, self.repository.get(attempt.action)
        if action not in self.repository.approved():
            raise InputError(f"{name} came from a backup, and is off until you approve it")
        busy = (Stage.APPROVED, Stage.RUNNING)
        if any(each.action == name and each.stage in busy for each in self.repository.live()):
            raise InputError(f"{name} is running already")
        for episode in self._incidents.repository.open() if attempt.incident is None else ():
            if action in self.remedies.declared_for(episode):
                attempt.incident, attempt.signature = episode.id, signature_of(episode)
        attempt.stage, attempt.time = Stage.APPROVED, self._core.clock.time()
        self._wake()
        return self.repository.save(attempt)

    def _try_checks(self) -> bool:
        if has_remedy := any(origins.kind(a.origin) == "check" for a in self.repository.approved()):
            self._checks.sweep()
        return has_remedy

    def _on_incident(self, episode: Episode) -> None:
        if episode.closed is None:
            self._runner.consider(episode)
        else:
            self._runner.hear_of_end(episode)
        if self.repository.all():
            self._wake()

    def _refuse_if_used(self, check: Check) -> None:
        """A later check of the same name must not inherit it."""
        for action in self.repository.all():
            if action.origin == check.origin:
                raise InputError(f"the action {action.name} is for that check; remove that first")
