import pytest


@pytest.mark.parametrize("command", ["watch", "replay", "simulate", "backup", "restore"])
def test_a_slash_missing_after_the_tilde_is_pointed_out(shell, command):
    shell.json("watch")  # so that there is a home to back up
    assert "did you mean ~/my-notes?" in shell.error(command, "~my-notes")


def test_a_name_may_begin_with_a_tilde(shell):
    (shell.folder / "~drafts").mkdir()
    (watch,) = shell.json("watch", "~drafts")
    assert watch["path"] == str(shell.folder / "~drafts")
