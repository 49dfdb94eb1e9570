import pytest

from orrin import InputError
from orrin.base.settings import load_settings


@pytest.fixture
def file(tmp_path):
    return tmp_path / "config.toml"


def test_variables_override_the_file_which_overrides_defaults(file, monkeypatch):
    file.write_text("cycle_sleep = 2\nidle_sleep = 60")
    monkeypatch.setenv("ORRIN_IDLE_SLEEP", "90")
    monkeypatch.setenv("ORRIN_IGNITION_GATE", "0")
    found = load_settings(file)
    assert (found.cycle_sleep, found.idle_sleep, found.ignition_gate) == (2, 90, False)
    assert found.workspace_prior


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(file, encoding):
    file.write_bytes('ORRIN_CYCLE_SLEEP = 2\r\n\r\nTime-Zone = "Asia/Tokyo"\r\n'.encode(encoding))
    found = load_settings(file)
    assert (found.cycle_sleep, str(found.zone)) == (2, "Asia/Tokyo")


@pytest.mark.parametrize("value", ["fast", "-1", "0", "nan", "inf"])
def test_a_bad_variable_is_named(file, monkeypatch, value):
    monkeypatch.setenv("ORRIN_CYCLE_SLEEP", value)
    with pytest.raises(InputError, match=r"^bad setting ORRIN_CYCLE_SLEEP: [^\n]+$"):
        load_settings(file)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("idle_slep = 5", "unknown setting idle_slep .* did you mean idle_sleep"),
        ('time_zone = "Mars/Olympus"', "bad setting time_zone in"),
        ("port = ", "cannot read .*config.toml"),
    ],
)
def test_a_bad_file_is_explained(file, text, message):
    file.write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings(file)
