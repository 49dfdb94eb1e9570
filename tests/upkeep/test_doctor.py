import json

import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from orrin import Orrin, OrrinError
from orrin.base.home import Home
from orrin.delivery.types import Channel
from orrin.upkeep import checks


@pytest.fixture(autouse=True)
def _no_keychain_or_service(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_CONFIG_HOME", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


def test_with_a_daemon_it_checks_everything_and_sends_only_when_asked(shell, inbox):
    shell.start().http.post("/api/channels", json={"url": inbox.url}).raise_for_status()
    found = {check["name"]: check for check in shell.json("doctor")}
    named = {"store", "model", "sandbox", "keychain", "watch limits", "channels", "provider"}
    assert named <= found.keys()
    assert (found["daemon"]["finding"], found["store"]["verdict"]) == ("running", "ok")
    assert all(check["remedy"] for check in found.values() if check["verdict"] != "ok")
    assert not any("orrin doctor" in text for text in inbox.texts)
    shell.json("doctor", "--send")
    assert sum("orrin doctor" in text for text in inbox.texts) == 1


def test_with_a_damaged_store_it_still_checks_the_rest_and_changes_nothing(shell):
    Orrin(shell.home).close()
    (shell.home / "orrin.db").write_bytes(spoilt := b"no database" * 1000)
    (shell.home / "config.toml").write_text('llm_provider = "openai"')
    done = shell.run("doctor", "--json")
    failed = {c["name"]: c for c in json.loads(done.stdout) if c["verdict"] == "failed"}
    assert (done.returncode, done.stderr) == (1, "orrin: 2 checks failed\n")
    assert "orrin restore" in failed["store"]["remedy"]
    assert "OPENAI_API_KEY" in failed["provider"]["finding"]
    assert (shell.home / "orrin.db").read_bytes() == spoilt


def test_a_broken_plug_in_is_named_with_its_remedy(shell):
    (info := shell.folder / "site" / "gone.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: gone\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[orrin.plugins]\ngone = gone_plugin:register\n")
    shell.environment["PYTHONPATH"] = str(info.parent)
    Orrin(shell.home).close()
    (check,) = (each for each in shell.json("doctor") if each["name"] == "plug-ins")
    assert (check["verdict"], "gone_plugin" in check["finding"]) == ("warning", True)
    assert "uninstall gone 1.0" in check["remedy"]


def test_loading_the_model_leaves_no_telemetry(shell, make_world, tmp_path):
    world = make_world(embeddings=True)
    world.agent.remember("A memory, so that the model is fetched")
    world.agent.settle()
    cache = tmp_path / ".cache"
    shell.environment |= {"ORRIN_EMBEDDINGS": "1", "HF_HUB_CACHE": HF_HUB_CACHE}
    shell.environment |= {"XDG_CACHE_HOME": str(cache), "ORT_DISABLE_TELEMETRY": ""}
    (check,) = (each for each in shell.json("doctor") if each["name"] == "model")
    assert check["finding"].startswith("keywords and embeddings")
    assert not any(cache.rglob(".onnxruntime"))


def test_a_training_that_failed(world):
    assert checks.native(world.agent.native.status()).verdict == "ok"
    with pytest.raises(OrrinError):
        world.agent.native.train(minutes=1)
    check = checks.native(world.agent.native.status())
    assert (check.verdict, "under 200 bytes" in check.finding) == ("warning", True)


def test_too_many_folders_for_the_limit(world, monkeypatch, tmp_path):
    for number in range(20):
        world.write(f"{number}/a.md", "text")
    monkeypatch.setattr(checks, "WATCH_LIMIT", limit := tmp_path / "limit")
    for allowed, verdict in (("1000", "ok"), ("10", "warning")):
        limit.write_text(allowed)
        (check,) = checks.watches(Home(world.home), world.agent.status().watches)
        assert (check.verdict, "22 folders" in check.finding) == (verdict, True)
    assert "max_user_watches=88" in check.remedy


def test_a_channel_whose_url_stayed_on_another_machine(home):
    (check,) = checks.channels(home, [Channel("ntfy", 0, "")], send=None)
    assert (check.verdict, "orrin channels remove ntfy" in check.remedy) == ("failed", True)


def test_a_backup_that_no_longer_reads_back(world, home):
    world.run(minutes=11)
    assert checks.backups(home, world.agent.settings).verdict == "ok"
    (path,) = home.path.glob("backups/*.zip")
    path.write_bytes(path.read_bytes()[:100] + b"spoilt" + path.read_bytes()[106:])
    assert checks.backups(home, world.agent.settings).verdict == "warning"
