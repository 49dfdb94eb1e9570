"""Makes the moves that the user has approved, and takes them back. Each is journalled first."""

import os
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from orrin.base.errors import InputError
from orrin.skills.filing.bounds import Bounds
from orrin.skills.filing.proposals import Proposals
from orrin.skills.filing.relocation import relocate, was_made
from orrin.skills.types import Move, MoveState, Proposal, ProposalState


class Mover:
    def __init__(self, proposals: Proposals, bounds: Bounds) -> None:
        self._proposals = proposals
        self._bounds = bounds
        self._lock = threading.RLock()

    def apply(self, id_: int) -> Proposal:
        """A move that is no longer safe is skipped, with the reason."""
        with self._lock:
            proposal = self._begin(id_, ProposalState.APPLYING, ProposalState.OFFERED)
            for move in proposal.moves:
                if move.state in (MoveState.PLANNED, MoveState.LEAVING):
                    self._leave(id_, move)
            self._proposals.mark(id_, ProposalState.DONE)
            return self._proposals.get(id_)

    def undo(self, id_: int) -> Proposal:
        """A file that cannot go back stays where it is, and undoing again tries it again."""
        with self._lock:
            if self._proposals.get(id_).state is ProposalState.APPLYING:
                self.apply(id_)
            after = ProposalState.DONE, ProposalState.UNDONE
            for move in reversed(self._begin(id_, ProposalState.UNDOING, *after).moves):
                if move.state in (MoveState.MOVED, MoveState.RETURNING):
                    self._return(id_, move)
            self._proposals.mark(id_, ProposalState.UNDONE)
            return self._proposals.get(id_)

    def decline(self, id_: int) -> Proposal:
        with self._lock:
            self._begin(id_, ProposalState.DECLINED, ProposalState.OFFERED)
            return self._proposals.get(id_)

    def resume(self) -> None:
        """Finish what a crash cut short."""
        with self._lock:
            for proposal in self._proposals.interrupted():
                (self.apply if proposal.state is ProposalState.APPLYING else self.undo)(proposal.id)

    def _begin(self, id_: int, state: ProposalState, *after: ProposalState) -> Proposal:
        proposal = self._proposals.get(id_)
        if proposal.state not in (state, *after):
            is_early = proposal.state is ProposalState.OFFERED
            why = "has not been applied" if is_early else f"is already {proposal.state}"
            raise InputError(f"proposal {id_} {why}")
        self._proposals.mark(id_, state)
        return proposal

    def _leave(self, id_: int, move: Move) -> None:
        note = ""
        if move.state is MoveState.PLANNED or not was_made(move.source, move.target):
            note = self._bounds.objection(move.source, move.target)
            if not note:
                missing = sum(not os.path.lexists(each) for each in Path(move.target).parents)
                move = replace(move, state=MoveState.LEAVING, made=max(missing, move.made))
                note = relocate(self._proposals.record(id_, move).source, move.target)
        if note:
            _remove_folders(move)
        state = MoveState.SKIPPED if note else MoveState.MOVED
        self._proposals.record(id_, replace(move, state=state, note=note))

    def _return(self, id_: int, move: Move) -> None:
        note = ""
        if move.state is MoveState.MOVED or not was_made(move.target, move.source):
            note = self._bounds.objection(move.target, move.source)
            if not note:
                self._proposals.record(id_, replace(move, state=MoveState.RETURNING))
                note = relocate(move.target, move.source)
        if not note:
            _remove_folders(move)
        state = MoveState.MOVED if note else MoveState.RETURNED
        self._proposals.record(id_, replace(move, state=state, note=note))


def _remove_folders(move: Move) -> None:
    """Those that were made for it, if nothing else has come to be in them."""
    with suppress(OSError):
        for folder in Path(move.target).parents[: move.made]:
            folder.rmdir()
