def edit(world, name, *texts):
    for text in texts:
        world.write(name, text)
        world.run(seconds=5)
    return [each.lines[1:] for each in world.features.files.versions.diffs()]


def test_a_change_to_settings_is_kept_as_a_masked_diff_across_a_restart(world):
    edit(world, "app.ini", "port = 80\npassword = hunter1\n")
    world.restart(minutes=1)
    diffs = edit(world, "app.ini", "port = 81\npassword = hunter2\n")
    assert diffs == [("-port = 80", "+port = 81", " password = [secret]")]
    assert b"hunter" not in world.stored_bytes()


def test_prose_has_no_versions_and_unwatching_drops_them(world):
    assert edit(world, "diary.md", "one", "two") == []
    assert edit(world, "a.conf", "one", "two")
    world.agent.unwatch(world.notes)
    assert world.features.files.versions.diffs() == []


def test_what_was_forgotten_does_not_return_with_the_next_version(world):
    edit(world, "a.conf", "# The quokka hides here.\n\nport 80\n")
    world.agent.forget("quokka")
    edit(world, "a.conf", "# The quokka hides here.\n\nport 81\n")
    assert b"quokka" not in world.stored_bytes()
