"""Orrin sees three files renamed alike, writes the rule, and offers to do the rest."""

import errno
import os
import re
import shutil
import tempfile
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin import InputError
from orrin.skills.filing.names import pattern_of
from orrin.skills.types import Move, MoveState

SCANS = {
    "Scan 2026-01-14 Acme.txt": "Invoices/2026/acme-01.txt",
    "Scan 2025-11-03 Bolt.txt": "Invoices/2025/bolt-11.txt",
    "Scan 2026-02-27 Corvid.txt": "Invoices/2026/corvid-02.txt",
    "Scan 2024-07-09 Dune.txt": "Invoices/2024/dune-07.txt",
    "Scan 2026-03-30 Ember.txt": "Invoices/2026/ember-03.txt",
}
OLD = list(SCANS)


class Crash(BaseException):
    pass


@pytest.fixture
def other_disk(world):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        assert os.stat(folder).st_dev != world.notes.stat().st_dev
        world.agent.watch(folder)
        yield Path(folder)


@pytest.fixture(params=["hard links", "no hard links"])
def _any_disk(request, monkeypatch):
    def refuse(*given, **options):
        raise PermissionError(errno.EPERM, "Operation not permitted")  # as FAT does

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refuse)


def move(world, old, new, folder=None):
    target = (folder or world.notes) / new
    target.parent.mkdir(parents=True, exist_ok=True)
    (world.notes / old).rename(target)
    world.run(minutes=2)


def tree(world):
    paths = (each for each in world.notes.rglob("*") if each.is_file())
    return {str(each.relative_to(world.notes)): each.read_text() for each in paths}


def show_how(world, times=3):
    for name in (*OLD, "shopping.txt"):
        world.write(name, name)
    world.run(minutes=1)
    for name in OLD[:times]:
        move(world, name, SCANS[name])


def propose(world, moves):
    """As a rule would have, without the wait for one to be written."""
    for name in moves:
        world.write(name, name)
    planned = [Move(str(world.notes / a), str(world.notes / b)) for a, b in moves.items()]
    return world.features.skills.proposals.add("rule", str(world.notes), planned)


def test_three_moves_bring_an_offer_which_can_be_approved_and_undone(world):
    show_how(world)
    before, skills = tree(world), world.agent.skills
    (notice,) = world.agent.notices()
    (skill,) = skills.all()
    (proposal,) = skills.proposals()
    assert "2 more files in notes" in notice.text
    assert world.agent.why(notice.decision).chosen == f"skill:{skill.name}"
    world.run(minutes=70)
    assert (tree(world), len(world.told())) == (before, 1)

    skills.apply(proposal.id)
    world.run(minutes=70)
    assert tree(world) == {new: old for old, new in SCANS.items()} | {
        "shopping.txt": "shopping.txt"
    }
    assert [credit.amount for credit in world.agent.why(notice.decision).credits] == [1]

    world.restart(days=1)
    skills = world.agent.skills
    skills.undo(proposal.id)
    world.run(minutes=70)
    assert tree(world) == before
    assert not (world.notes / "Invoices" / "2024").exists()
    assert (len(skills.all()), len(skills.proposals()), len(world.told())) == (1, 1, 1)
    assert world.agent.status().faults == []


def test_a_file_can_be_left_out_and_one_undone(world):
    skills, (first, second, third) = world.agent.skills, OLD[:3]
    id_ = propose(world, {name: f"Done/{name}" for name in OLD[:3]})
    with pytest.raises(InputError, match="has no file"):
        skills.apply(id_, without=["other.txt"])
    skills.apply(id_, without=[third])
    assert set(tree(world)) == {f"Done/{first}", f"Done/{second}", third}
    assert skills.undo(id_, only=[first]).state == "partly undone"
    assert set(tree(world)) == {first, f"Done/{second}", third}
    assert skills.undo(id_, only=[second]).state == "undone"
    assert not (world.notes / "Done").exists()


def test_an_undo_that_partly_fails_says_so(world):
    id_ = propose(world, {name: f"Done/{name}" for name in OLD[:2]})
    world.agent.skills.apply(id_)
    (world.notes / "Done" / OLD[0]).unlink()
    assert world.agent.skills.undo(id_).state == "partly undone"
    assert world.agent.skills.proposal(id_).missing == (str(world.notes / OLD[0]),)


def test_a_crash_in_undoing_one_file_takes_back_no_other(world):
    id_ = propose(world, {name: f"Done/{name}" for name in OLD[:2]})
    begun = world.agent.skills.apply(id_).moves[0]
    world.features.skills.proposals.record(id_, replace(begun, state=MoveState.RETURNING))
    world.restart()
    world.run(minutes=1)
    assert set(tree(world)) == {OLD[0], f"Done/{OLD[1]}"}


def offered_after(world, filed, others):
    for name in (*filed, *others):
        world.write(name, name)
    world.run(minutes=1)
    for name, target in filed.items():
        move(world, name, target)
    moves = (each for proposal in world.agent.skills.proposals() for each in proposal.moves)
    return {os.path.relpath(each.target, world.notes) for each in moves}


def test_documents_are_offered_by_their_subject_and_not_their_type(world):
    filed = {f"{n}.txt": f"Taxes/{n}.txt" for n in ("Tax return", "Pay slips", "Bank interest")}
    offered = offered_after(world, filed, ["Grandma recipes.txt", "Council tax.txt", "Syntax.txt"])
    assert offered == {"Taxes/Council tax.txt"}


def test_no_folder_is_offered_that_differs_from_another_only_in_case(world):
    names = ("Invoices 101.txt", "Letters 202.txt", "Quotes 303.txt")
    filed = {name: f"{name.split()[0]}/{name}" for name in names}
    assert offered_after(world, filed, ["invoices 404.txt"]) == {"Invoices/invoices 404.txt"}


def test_two_moves_are_no_habit_nor_are_three_unrelated_ones(world):
    show_how(world, times=2)
    assert world.agent.skills.all() == []
    move(world, OLD[2], "holiday plans.txt")
    assert world.agent.skills.proposals() == world.told() == []


@pytest.mark.parametrize(("answer", "told"), [("apply", 2), ("decline", 1)])
def test_your_answer_decides_whether_later_offers_interrupt(world, answer, told):
    show_how(world)
    skills = world.agent.skills
    getattr(skills, answer)(skills.proposals()[0].id)
    world.write("Scan 2027-01-01 Fig.txt", "")
    world.run(minutes=70)
    later = skills.proposals()[0]
    assert [each.target for each in later.moves] == [str(world.notes / "Invoices/2027/fig-01.txt")]
    assert len(world.told()) == told
    skills.decline(later.id)
    assert skills.all()[0].state == {"apply": "active", "decline": "demoted"}[answer]


def test_filing_into_another_watched_folder_is_seen(world):
    archive = world.notes.with_name("archive")
    archive.mkdir()
    world.agent.watch(archive)
    for name in OLD:
        world.write(name, name)
    world.run(minutes=1)
    for name in OLD[:3]:
        move(world, name, name, archive)
    world.agent.skills.apply(world.agent.skills.proposals()[0].id)
    assert sorted(os.listdir(archive)) == sorted(OLD)


@pytest.mark.usefixtures("_any_disk")
def test_filing_onto_another_disk_is_seen_done_and_undone(world, other_disk):
    for name in OLD:
        world.write(name, name)
    (last := world.notes / OLD[-1]).chmod(0o640)
    before = last.stat()
    world.run(minutes=1)
    for name in OLD[:3]:
        shutil.move(world.notes / name, other_disk)
        world.run(minutes=2)
    (proposal,) = world.agent.skills.proposals()
    world.agent.skills.apply(proposal.id)
    assert (sorted(os.listdir(other_disk)), tree(world)) == (sorted(OLD), {})
    world.agent.skills.undo(proposal.id)
    assert tree(world) == {name: name for name in OLD[3:]}
    assert (last.stat().st_mode, last.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_a_copy_that_fails_or_is_overtaken_loses_nothing(world, other_disk, monkeypatch):
    copy = shutil.copyfileobj

    def troubled(old, new):
        copy(old, new)
        if old.name.endswith("full.md"):
            raise OSError(errno.ENOSPC, "No space left on device")
        world.write("edited.md", "a later edit")

    monkeypatch.setattr(shutil, "copyfileobj", troubled)
    proposal = propose(world, {name: other_disk / name for name in ("full.md", "edited.md")})
    full, edited = world.agent.skills.apply(proposal).moves
    assert (full.note, edited.state) == ("No space left on device", "skipped")
    assert tree(world) == {"full.md": "full.md", "edited.md": "a later edit"}
    assert os.listdir(other_disk) == ["edited.md"]


def test_files_that_are_already_renamed_are_left_alone(world):
    for name in ("lease", "tax", "visa", "deed", "old_will"):
        world.write(f"{name}.md", name)
    world.run(minutes=1)
    for name in ("lease", "tax", "visa"):
        move(world, f"{name}.md", f"old_{name}.md")
    (offered,) = world.agent.skills.proposals()[0].moves
    assert offered.target.endswith("/old_deed.md")


def test_downloads_that_finish_are_no_habit(world):
    for name in OLD:
        world.write(f"{name}.download", name)
    world.run(minutes=1)
    for name in OLD[:3]:
        move(world, f"{name}.download", name)
    assert world.agent.skills.all() == []


def test_renaming_a_folder_is_no_habit(world):
    for name in OLD:
        world.write(f"in/{name}", name)
    world.run(minutes=1)
    move(world, "in", "out")
    assert world.agent.skills.all() == []


def test_a_rule_cannot_propose_a_place_out_of_bounds(world, tmp_path):
    (world.notes / "link").symlink_to(tmp_path)
    show_how(world)
    skills = world.agent.skills
    (skill,) = skills.all()
    known = dict(list(SCANS.items())[:4])
    for target in ("../a", str(tmp_path / "a"), "link/a", ".git/a", "id_rsa", "shopping.txt", "\0"):
        source = f"def run(name): return {known!r}.get(name, {target!r})"
        (world.home / skills.get(skill.name).current.file).write_text(source)
        skills.approve(skill.name)
        world.agent.settle()
        (proposal,) = skills.proposals()
        assert [os.path.basename(each.source) for each in proposal.moves] == [OLD[3]]


def test_what_changed_since_the_preview_is_skipped_and_nothing_is_overwritten(world, tmp_path):
    moves = {"a.md": "taken.md", "b.md": "gone.md", "c.md": "sub/c.md", "d.md": "fine.md"}
    proposal = propose(world, moves)
    world.write("taken.md", "mine")
    (world.notes / "b.md").unlink()
    (world.notes / "sub").symlink_to(tmp_path)
    done = world.agent.skills.apply(proposal)
    assert [each.state for each in done.moves] == ["skipped", "skipped", "skipped", "moved"]
    world.write("d.md", "newer")
    assert world.agent.skills.undo(proposal).moves[3].note == "a file of that name exists"
    kept = {"a.md": "a.md", "taken.md": "mine", "c.md": "c.md", "fine.md": "d.md", "d.md": "newer"}
    assert tree(world) == kept


@pytest.mark.usefixtures("_any_disk")
def test_a_file_that_appears_at_the_last_moment_is_not_overwritten(world, monkeypatch):
    proposal, link = propose(world, {"a.md": "b.md"}), os.link
    monkeypatch.setattr(os, "link", lambda *a, **k: (world.write("b.md", "mine"), link(*a, **k)))
    world.agent.skills.apply(proposal)
    assert tree(world) == {"a.md": "a.md", "b.md": "mine"}


def test_only_an_open_offer_can_be_approved(world):
    proposal = propose(world, {"a.md": "b.md"})
    with pytest.raises(InputError, match="not been applied"):
        world.agent.skills.undo(proposal)
    world.agent.skills.decline(proposal)
    with pytest.raises(InputError, match="already declined"):
        world.agent.skills.apply(proposal)


def crashing(call, steps, step):
    def wrapped(*given, **options):
        if next(steps) == step:
            raise Crash
        call(*given, **options)
        if next(steps) == step:
            raise Crash

    return wrapped


@pytest.mark.usefixtures("_any_disk")
@pytest.mark.parametrize("is_far", [False, True])
def test_a_crash_at_any_step_is_made_good_at_the_next_start(world, other_disk, monkeypatch, is_far):
    def places():
        paths = (*world.notes.rglob("*"), *other_disk.rglob("*"))
        return {path: path.read_text() for path in paths if path.is_file()}

    def is_cut_short(verb, step):
        with monkeypatch.context() as patch, suppress(Crash):
            steps = count()
            for name in ("link", "unlink", "replace", "fsync"):
                patch.setattr(os, name, crashing(getattr(os, name), steps, step))
            getattr(world.agent.skills, verb)(proposal)
            return False
        return True

    source, target = world.notes / "a.md", (other_disk if is_far else world.notes) / "new/a.md"
    for step in count():
        proposal, crashes = propose(world, {"a.md": target}), 0
        for verb, end in (("apply", target), ("undo", source)):
            crashes += is_cut_short(verb, step)
            assert "a.md" in places().values()
            world.restart(seconds=1)
            world.agent.settle()
            assert places() == {end: "a.md"}
        assert world.agent.skills.proposal(proposal).state == "undone"
        if not crashes:
            break
    assert step > 6


def test_a_link_left_where_a_cut_move_was_going_does_not_cost_the_file(world):
    proposal = propose(world, {"a.md": "new/a.md"})
    journal = world.features.skills.proposals
    journal.record(proposal, replace(journal.get(proposal).moves[0], state=MoveState.LEAVING))
    (world.notes / "new").symlink_to(world.notes)
    assert world.agent.skills.apply(proposal).moves[0].state == "skipped"
    assert (world.notes / "a.md").read_text() == "a.md"


@given(st.lists(st.text("ab Z19-_.(é²", min_size=1, max_size=12), min_size=1, max_size=4))
def test_a_pattern_fits_the_names_it_came_from(names):
    assert all(re.fullmatch(pattern_of(names), name) for name in names)
