import pytest

from orrin.senses.files import watches


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.setattr(watches, "BATCH", 3)
    monkeypatch.setattr(watches, "_PAGE", 4)
    (folder := tmp_path / "archive").mkdir()
    for number in range(10):
        (folder / f"{number}.md").write_text(f"Walrus {number} is asleep.")
    (folder / "z.log").write_text("ERROR an old failure\n")
    return folder


def files_in(world, folder):
    return [watch.files for watch in world.agent.status().watches if watch.path == str(folder)]


def test_the_store_is_free_between_the_batches(world, archive, monkeypatch):
    seen = []

    def yield_to_replies():
        assert world.core.store.holder is None
        seen.extend(files_in(world, archive))

    monkeypatch.setattr(world.features.files.watches, "_yield_to_replies", yield_to_replies)
    world.agent.watch(archive)
    assert seen == [3, 6, 9]
    world.agent.unwatch(archive)
    assert seen[-3:] == [8, 5, 2]
    assert not files_in(world, archive)


@pytest.mark.parametrize("cut_short", ["watch", "unwatch"])
def test_what_was_there_is_not_new_after_a_crash_half_way(world, archive, monkeypatch, cut_short):
    def crash():
        if files_in(world, archive) in ([6], [5]):
            raise KeyboardInterrupt

    if cut_short == "unwatch":
        world.agent.watch(archive)
    monkeypatch.setattr(world.features.files.watches, "_yield_to_replies", crash)
    with pytest.raises(KeyboardInterrupt):
        getattr(world.agent, cut_short)(archive)
    world.restart(seconds=1)
    world.agent.settle()
    assert files_in(world, archive) == [11]
    assert len(world.agent.matching("walrus")) == 10
    assert not world.told()
    assert not [thought for thought in world.thoughts() if "created" in thought]
    (archive / "new.md").write_text("An otter.")
    world.agent.settle()
    assert any("new.md was created" in thought for thought in world.thoughts())


def test_what_it_is_doing_has_no_count_of_its_own_making(world, archive):
    world.agent.watch(archive)
    assert "In hand: reading your documents." in world.agent.say("What are you doing?").text
