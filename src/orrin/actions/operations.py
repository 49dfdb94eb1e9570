"""`agent.actions`"""

import time
from typing import TYPE_CHECKING

from orrin.actions.types import ActionReport, Declaration, Run, Stage, Verdict
from orrin.base.errors import InputError
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.values import origins

if TYPE_CHECKING:
    from orrin.actions.repository import Action, Attempt
    from orrin.actions.wiring import ActionsFeature

WAITS_FOR = 100.0
"""Seconds for which a call waits for its run to end."""


class Actions(Operations):
    _actions: "FeatureRef[ActionsFeature]" = FeatureRef("actions")

    @operation("GET actions")
    def all(self) -> list[ActionReport]:
        return list(map(self._report, self._actions.repository.all()))

    @operation("POST actions")
    def add(self, declaration: Declaration) -> ActionReport:
        """This call is the user's approval of the command."""
        return self._report(self._actions.declare(declaration))

    @operation("DELETE actions/{action}")
    def remove(self, name: str) -> None:
        self._actions.remove(self._actions.repository.get(name))

    @operation("POST actions/{action}/run")
    def run(self, name: str) -> Run:
        return self._awaited(self._actions.ask_for(self._actions.repository.get(name)).id)

    @operation("POST actions/{action}/approve")
    def approve(self, name: str) -> Run | None:
        """Say yes to its offer. For one that came from a backup, only turn it on."""
        action = self._actions.repository.get(name)
        if action not in self._actions.repository.approved():
            self._actions.turn_on(action)
            return None
        return self._awaited(self.approve_run(self._offer_of(action)).id)

    @operation("POST actions/{action}/decline")
    def decline(self, name: str) -> Run:
        offer = self._offer_of(self._actions.repository.get(name))
        return self._run(self._actions.answer(offer, is_yes=False))

    @operation("GET action-runs")
    def runs(self) -> list[Run]:
        """The latest, oldest first."""
        return list(map(self._run, self._actions.repository.latest()))

    def offer_for(self, incident: int) -> Run | None:
        offers = (each for each in self._actions.offers() if each.incident == incident)
        return next(map(self._run, offers), None)

    def runs_for(self, incident: int) -> list[Run]:
        return list(map(self._run, self._actions.repository.for_incident(incident)))

    def approve_run(self, id_: int) -> Run:
        """It only queues the run, and so may be called within a transaction."""
        return self._run(self._actions.answer(id_, is_yes=True))

    def _offer_of(self, action: "Action") -> int:
        name = action.name
        for offer in self._actions.offers():
            if offer.action == name:
                return offer.id
        raise InputError(f"{name} is not on offer; `orrin actions run {name}` runs it")

    def _awaited(self, id_: int) -> Run:
        self._core.driver.catch_up("actions")
        deadline, repository = time.monotonic() + WAITS_FOR, self._actions.repository
        unfinished = (Stage.APPROVED, Stage.RUNNING)
        while repository.attempt(id_).stage in unfinished and time.monotonic() < deadline:
            time.sleep(0.05)
        return self._run(repository.attempt(id_))

    def _report(self, action: "Action") -> ActionReport:
        verdicts = [each.verdict for each in self._actions.repository.latest(action.name)]
        return ActionReport(
            name=action.name,
            command=action.command,
            target=origins.place(action.origin),
            is_auto=action.is_auto,
            is_approved=action in self._actions.repository.approved(),
            is_offered=any(each.action == action.name for each in self._actions.offers()),
            tried=sum(each not in (Verdict.NONE, Verdict.AWAITED) for each in verdicts),
            helped=sum(each in (Verdict.ENDED, Verdict.HELPED) for each in verdicts),
        )

    def _run(self, attempt: "Attempt") -> Run:
        return Run(
            id=attempt.id,
            action=attempt.action,
            incident=attempt.incident,
            time=self._core.clock.local(attempt.time),
            stage=attempt.stage,
            is_auto=attempt.is_auto,
            status=attempt.status,
            output=attempt.output,
            verdict=attempt.verdict,
        )
