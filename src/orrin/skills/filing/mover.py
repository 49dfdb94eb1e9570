"""Makes the moves that the user has approved, and takes them back.

A move is journalled, then made as a new link and the removal of the old. The system refuses a link
over an existing file, and a crash at any point leaves the file under one name or both.
"""

import os
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from orrin.errors import InputError
from orrin.skills.filing.bounds import Bounds
from orrin.skills.filing.proposals import Proposals
from orrin.values.skills import Move, MoveState, Proposal, ProposalState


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
        if move.state is MoveState.PLANNED or not _was_made(move.source, move.target):
            note = self._bounds.objection(move.source, move.target)
            if not note:
                missing = sum(not os.path.lexists(each) for each in Path(move.target).parents)
                move = replace(move, state=MoveState.LEAVING, made=max(missing, move.made))
                note = _move(self._proposals.record(id_, move).source, move.target)
        if note:
            _remove_folders(move)
        state = MoveState.SKIPPED if note else MoveState.MOVED
        self._proposals.record(id_, replace(move, state=state, note=note))

    def _return(self, id_: int, move: Move) -> None:
        note = ""
        if move.state is MoveState.MOVED or not _was_made(move.target, move.source):
            note = self._bounds.objection(move.target, move.source)
            if not note:
                self._proposals.record(id_, replace(move, state=MoveState.RETURNING))
                note = _move(move.target, move.source)
        if not note:
            _remove_folders(move)
        state = MoveState.MOVED if note else MoveState.RETURNED
        self._proposals.record(id_, replace(move, state=state, note=note))


def _move(source: str, target: str) -> str:
    """Returns why it failed, if it did."""
    try:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.link(source, target, follow_symlinks=False)
    except OSError as error:
        return error.strerror or str(error)
    try:
        _sync_folder_of(target)
        if not _are_one_file(source, target):
            return "it was replaced as it was being moved, and both are kept"
        os.unlink(source)
    except OSError as error:
        with suppress(OSError):
            if _are_one_file(source, target):
                os.unlink(target)
        return error.strerror or str(error)
    with suppress(OSError):
        _sync_folder_of(source)
    return ""


def _was_made(source: str, target: str) -> bool:
    """For a move that the journal says was begun. One found half-way is finished."""
    with suppress(OSError):
        if _are_one_file(source, target) and all(map(_is_listed, (source, target))):
            os.unlink(source)
    return os.path.isfile(target) and not os.path.lexists(source)


def _are_one_file(one: str, other: str) -> bool:
    return os.path.samestat(os.lstat(one), os.lstat(other))


def _is_listed(path: str) -> bool:
    """Where letter case is ignored, two paths may be a single name, which must not be removed."""
    return os.path.basename(path) in os.listdir(os.path.dirname(path))


def _sync_folder_of(path: str) -> None:
    folder = os.open(os.path.dirname(path), os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _remove_folders(move: Move) -> None:
    """Those that were made for it, if nothing else has come to be in them."""
    with suppress(OSError):
        for folder in Path(move.target).parents[: move.made]:
            folder.rmdir()
