"""The service managers are stand-ins, which record their calls."""

import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from orrin import OrrinError
from orrin.base.home import Home
from orrin.upkeep.service.launchd import Launchd
from orrin.upkeep.service.systemd import Systemd

STAND_IN = """#!/bin/sh
echo "$*" >> "$HOME/calls"
[ -e "$HOME/no-bus" ] && { echo "Failed to connect to bus" >&2; exit 1; }
case "$*" in
  *restart*|bootstrap*) touch "$HOME/running" ;;
  *disable*|bootout*) rm "$HOME/running" ;;
  *show*) [ -e "$HOME/running" ] && printf 'ActiveState=active\\nSubState=running\\n'; exit 0 ;;
  print*) [ -e "$HOME/running" ] && printf '\\tstate = running\\n' ;;
esac
"""


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    (folder := tmp_path / "user").mkdir()
    for name in ("systemctl", "launchctl"):
        (folder / name).write_text(STAND_IN)
        (folder / name).chmod(0o755)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-the-unit")
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return folder


def test_install_status_and_uninstall(shell, user):
    assert "does not get OPENAI_API_KEY" in shell.run("service", "install").stdout
    state = shell.json("service", "status")
    unit = Path(state["file"]).read_text()
    assert state["running"]
    assert "not-for-the-unit" not in unit
    assert {"StandardOutput=null", "RestartPreventExitStatus=65"} <= set(unit.splitlines())
    assert "--user enable orrin.service" in (user / "calls").read_text()
    assert not shell.json("service", "uninstall")["installed"]
    assert not (user / "running").exists()
    assert shell.home.is_dir()


@pytest.mark.parametrize("name", ["my 100%h ${HOME} $x", 'O\'Brien "a\\b" é'])
def test_systemd_accepts_the_unit_and_reads_awkward_paths_as_meant(tmp_path, monkeypatch, name):
    (folder := tmp_path / name).mkdir()
    (python := folder / "python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    unit = Systemd().install(Home(folder)).file

    def verify(level):
        quiet = {"XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": level}
        command = [shutil.which("systemd-analyze"), "--user", "verify", "--man=no", unit]
        return subprocess.run(command, env=quiet, capture_output=True, text=True, check=True)

    assert "orrin.service" not in verify("info").stderr
    assert f"Environment: ORRIN_DATA_HOME={folder}\n" in verify("debug").stdout


def test_the_launchd_agent(tmp_path, user):
    home = Home(tmp_path / "a & <b> 100% $x")
    for _ in range(2):
        state = Launchd().install(home)
    job = plistlib.loads(Path(state.file).read_bytes())
    assert state.running
    assert job["ProgramArguments"] == [sys.executable, "-P", "-m", "orrin", "run", "--no-browser"]
    assert job["EnvironmentVariables"]["ORRIN_DATA_HOME"] == str(home.path)
    assert "OPENAI_API_KEY" not in job["EnvironmentVariables"]
    assert "StandardOutPath" not in job
    assert (user / "calls").read_text().count("bootout") == 1
    assert not Launchd().uninstall().installed
    assert not (user / "running").exists()


def test_with_no_manager_to_reach_it_says_so_and_can_be_removed(tmp_path, user):
    (user / "no-bus").touch()
    with pytest.raises(OrrinError, match=r"wrote .* Failed to connect to bus"):
        Systemd().install(Home(tmp_path))
    assert not Systemd().uninstall().installed


def test_a_unit_of_the_users_own_is_left_alone(tmp_path):
    (file := Systemd().file).parent.mkdir(parents=True)
    file.write_text("mine")
    with pytest.raises(OrrinError, match="not written by Orrin"):
        Systemd().install(Home(tmp_path))
    assert file.read_text() == "mine"
