"""Makes the moves that the user has approved, and takes them back. Each is journalled first."""

import os
import threading
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from orrin.base.errors import InputError
from orrin.base.text.display import shorten
from orrin.skills.filing.bounds import Bounds
from orrin.skills.filing.proposals import Proposals
from orrin.skills.filing.relocation import relocate, was_made
from orrin.skills.types import Move, MoveState, Proposal, ProposalState

_LEFT_OUT = "you left it out"
_APPLIED = (
    ProposalState.DONE,
    ProposalState.UNDOING,
    ProposalState.PARTLY_UNDONE,
    ProposalState.UNDONE,
)


class Mover:
    def __init__(self, proposals: Proposals, bounds: Bounds) -> None:
        self._proposals = proposals
        self._bounds = bounds
        self._lock = threading.RLock()

    def apply(self, id_: int, without: Collection[str] = ()) -> Proposal:
        """A move that is no longer safe is skipped, with the reason."""
        with self._lock:
            proposal = self._found(id_, ProposalState.APPLYING, ProposalState.OFFERED)
            for move in _chosen(proposal, without):
                self._proposals.record(id_, replace(move, state=MoveState.SKIPPED, note=_LEFT_OUT))
            self._proposals.mark(id_, ProposalState.APPLYING)
            for move in self._proposals.get(id_).moves:
                if move.state in (MoveState.PLANNED, MoveState.LEAVING):
                    self._leave(id_, move)
            self._proposals.mark(id_, ProposalState.DONE)
            return self._proposals.get(id_)

    def undo(self, id_: int, only: Collection[str] = ()) -> Proposal:
        """A file that cannot go back stays where it is, and undoing again tries it again."""
        with self._lock:
            if self._proposals.get(id_).state is ProposalState.APPLYING:
                self.apply(id_)
            proposal = self._found(id_, *_APPLIED)
            if not only:  # after a crash, this has every file go back
                self._proposals.mark(id_, ProposalState.UNDOING)
            for move in reversed(_chosen(proposal, only) or proposal.moves):
                if move.state in (MoveState.MOVED, MoveState.RETURNING):
                    self._return(id_, move)
            return self._finish_undoing(id_)

    def decline(self, id_: int) -> Proposal:
        with self._lock:
            self._found(id_, ProposalState.DECLINED, ProposalState.OFFERED)
            self._proposals.mark(id_, ProposalState.DECLINED)
            return self._proposals.get(id_)

    def resume(self) -> None:
        """Finish what a crash cut short."""
        with self._lock:
            for proposal in self._proposals.interrupted():
                if proposal.state is ProposalState.APPLYING:
                    self.apply(proposal.id)
                elif proposal.state is ProposalState.UNDOING:
                    self.undo(proposal.id)
                else:
                    begun = [m.source for m in proposal.moves if m.state is MoveState.RETURNING]
                    self.undo(proposal.id, begun)

    def _found(self, id_: int, *allowed: ProposalState) -> Proposal:
        proposal = self._proposals.get(id_)
        if proposal.state not in allowed:
            is_early = proposal.state is ProposalState.OFFERED
            why = "has not been applied" if is_early else f"is already {proposal.state}"
            raise InputError(f"proposal {id_} {why}")
        return proposal

    def _finish_undoing(self, id_: int) -> Proposal:
        moves = self._proposals.get(id_).moves
        returned = [move for move in moves if move.state is MoveState.RETURNED]
        for move in reversed(returned):
            _remove_folders(move)
        state = ProposalState.UNDONE
        if any(move.state is MoveState.MOVED for move in moves):
            state = ProposalState.PARTLY_UNDONE if returned else ProposalState.DONE
        self._proposals.mark(id_, state)
        return self._proposals.get(id_)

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
        state = MoveState.MOVED if note else MoveState.RETURNED
        self._proposals.record(id_, replace(move, state=state, note=note))


def _chosen(proposal: Proposal, files: Collection[str]) -> list[Move]:
    """Each is named as it was before its move, in full or from the proposal's folder."""
    moves = {move.source: move for move in proposal.moves}
    for file in files:
        if os.path.join(proposal.folder, file) not in moves:
            raise InputError(f"proposal {proposal.id} has no file “{shorten(file, 120)}”")
    return [moves[path] for path in dict.fromkeys(os.path.join(proposal.folder, f) for f in files)]


def _remove_folders(move: Move) -> None:
    """Those that were made for it, if nothing else has come to be in them."""
    with suppress(OSError):
        for folder in Path(move.target).parents[: move.made]:
            folder.rmdir()
