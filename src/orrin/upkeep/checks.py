"""The doctor's checks. None changes anything, and only `channels` can be asked to send."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import watchfiles

from orrin.base.errors import DamagedError, InputError, OrrinError
from orrin.base.home import Home
from orrin.base.settings import Settings
from orrin.base.store import Migration
from orrin.base.store.snapshot import snapshot
from orrin.base.text.display import count
from orrin.delivery import channels as sending
from orrin.delivery.addresses import Addresses
from orrin.delivery.types import Channel
from orrin.llm import keys
from orrin.llm.types import LlmReport
from orrin.native.types import NativeStatus
from orrin.plugin_host.types import PluginReport, PluginState
from orrin.senses.files.survey import survey
from orrin.skills.types import SandboxReport
from orrin.upkeep import archive, files, opening
from orrin.upkeep import service as services
from orrin.upkeep.backup_folder import BackupFolder
from orrin.upkeep.types import Check, Verdict
from orrin.values.reports import Status, Watch

OK, WARNING, FAILED = Verdict.OK, Verdict.WARNING, Verdict.FAILED
WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")

_LOW_ON_SPACE = 200e6


def disk(home: Home) -> Check:
    nearest = next(path for path in (home.path, *home.path.parents) if os.path.exists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        remedy = "Set ORRIN_DATA_HOME to a folder of your own."
        return Check("home", FAILED, f"cannot write in {nearest}", remedy)
    free = shutil.disk_usage(nearest).free
    finding = f"{home.path}, with {free / 1e6:,.0f} MB free"
    if free < _LOW_ON_SPACE:
        return Check("home", WARNING if free > 1e6 else FAILED, finding, "Free some space.")
    if any(home.set_aside.glob("*")):
        remedy = f"Once all is well, delete {home.set_aside}: `orrin forget` does not reach it."
        return Check("home", WARNING, f"{finding}; it holds files that were set aside", remedy)
    return Check("home", OK, finding)


def store(home: Home, schema: Sequence[Migration]) -> Check:
    if home.restore_plan.exists():
        return Check("store", FAILED, "a restore was cut short", "`orrin status` finishes it.")
    try:
        if damage := home.damage():
            raise DamagedError(damage)
        if not home.is_in_use():
            return Check("store", OK, "nothing is stored yet")
        with snapshot(home.database) as database:
            database.check_format(schema)
            database.check()
    except DamagedError as error:
        stop = "After `orrin stop`, " * home.is_claimed()
        return Check("store", FAILED, str(error), f"{stop}{opening.remedy(home)}.")
    except (OrrinError, OSError) as error:
        return Check("store", FAILED, str(error), "Mend that, or `orrin restore` a backup.")
    return Check("store", OK, f"{files.database_size(home) / 1e6:,.1f} MB, and every page is sound")


def backups(home: Home, settings: Settings) -> Check:
    if not (paths := BackupFolder(home).paths()):
        if settings.backups:
            return Check("backups", OK, "none yet; the first comes once Orrin is ten minutes old")
        return Check("backups", WARNING, "switched off", "Run `orrin backup` now and then.")
    try:
        archive.verify(paths[0])
    except OrrinError as error:
        return Check("backups", WARNING, str(error), "Delete it, and run `orrin backup`.")
    newest = f"{archive.describe(paths[0]).time:%Y-%m-%d %H:%M}"
    return Check(
        "backups", OK, f"{len(paths)} automatic; the newest, of {newest}, reads back whole"
    )


def daemon(status: Status, *, is_reached: bool) -> Check:
    if is_reached and not status.running:
        remedy = "See to any other failure here; then `orrin stop`, and start it again."
        return Check("daemon", FAILED, "it answers, but its loop is not cycling", remedy)
    if is_reached:
        return Check("daemon", OK, "running")
    try:
        service = services.manager().state()
    except OrrinError:
        return Check("daemon", OK, "not running; `orrin run` starts it")
    if service.installed and not service.running:
        finding = f"the service is {service.detail}"
        return Check("daemon", WARNING, finding, "`orrin service install` starts it again.")
    return Check("daemon", OK, "not running; `orrin run` or `orrin service install` starts it")


def faults(status: Status) -> Check:
    if not status.faults:
        return Check("faults", OK, "none in the last 30 days")
    last = status.faults[-1]
    finding = f"{count(len(status.faults), 'place')}, lately {last.where}: {last.error}"
    return Check("faults", WARNING, finding, "`orrin status` lists them.")


def model(status: Status, settings: Settings) -> Check:
    if not (settings.embeddings and status.recall.startswith("keywords only")):
        return Check("model", OK, status.recall)
    remedy = "Leave `orrin run` going while online, or set `embedding_model` to a model's folder."
    return Check("model", WARNING, status.recall, remedy)


def native(status: NativeStatus) -> Check:
    """It is an extra, so being without it is no fault."""
    if status.runs and (last := status.runs[-1]).outcome == "failed":
        remedy = "`orrin native train` tries again. If PyTorch does not load, reinstall it."
        return Check("native", WARNING, f"the last training failed: {last.reason}", remedy)
    return Check("native", OK, status.summary)


def plugins(found: Sequence[PluginReport]) -> Iterator[Check]:
    if not found:
        yield Check("plug-ins", OK, "none is installed")
    for plugin in found:
        finding = f"{plugin.name} is {plugin.state}" + f": {plugin.reason}" * bool(plugin.reason)
        if plugin.state is PluginState.DISABLED:
            remedy = f"Mend or uninstall {plugin.package}; then `orrin plugins --reload`."
            yield Check("plug-ins", WARNING, finding, remedy)
        else:
            yield Check("plug-ins", OK, finding)


def sandbox(report: SandboxReport) -> Check:
    if not report.works:
        return Check(
            "sandbox", FAILED, report.problem, "Reinstall Orrin; until then no skill runs."
        )
    finding = " inside ".join(report.layers) + f"; {report.problem}" * bool(report.problem)
    if report.problem and sys.platform == "linux":
        remedy = "For a second wall around skills, install bubblewrap and allow user namespaces."
        return Check("sandbox", WARNING, finding, remedy)
    return Check("sandbox", OK, finding)


def keychain(llm: LlmReport) -> Check:
    """It only looks for one, so that nobody is asked to unlock it."""
    if keys.has_keychain():
        return Check("keychain", OK, "there is one")
    if llm.provider is None:
        return Check("keychain", OK, "there is none, and only an LLM's key would need it")
    remedy = "Set the key's variable where Orrin starts, or install GNOME Keyring or KWallet."
    return Check("keychain", WARNING, "there is none to keep a key in", remedy)


def provider(llm: LlmReport) -> Check:
    if llm.provider is None:
        return Check("provider", OK, "none is chosen, and none is needed")
    if llm.problem:
        return Check("provider", FAILED, llm.problem, "Mend that, or `orrin llm off`.")
    for pause in llm.pauses:
        finding = f"paused until {pause.until:%H:%M}: {pause.reason}"
        return Check("provider", WARNING, finding, "`orrin llm test` tries it now.")
    if llm.last_failure:
        finding = f"the last call failed: {llm.last_failure}"
        return Check("provider", WARNING, finding, "`orrin llm test` tries it now.")
    return Check("provider", OK, f"{llm.model} at {llm.address}; --send tries it")


def watches(home: Home, watched: Sequence[Watch]) -> Iterator[Check]:
    for trouble in (trouble for watch in watched for trouble in watch.trouble):
        remedy = "Make it readable, or `orrin watch --remove` it."
        yield Check("watches", WARNING, f"cannot read {trouble}", remedy)
    needed = sum(len(survey(watch.path, [str(home.path)]).folders) or 1 for watch in watched)
    limit = int(WATCH_LIMIT.read_text()) if WATCH_LIMIT.exists() else None
    finding = f"{count(needed, 'folder')} to watch" + (f", of {limit:,} allowed" if limit else "")
    if (limit is None or needed < limit) and _can_subscribe():
        yield Check("watch limits", OK, finding)
    else:
        more = max(4 * needed, 2 * (limit or 0))
        sysctl = (
            f"sudo sysctl fs.inotify.max_user_watches={more} fs.inotify.max_user_instances=1024"
        )
        remedy = f"`{sysctl}`" if limit else "Watch fewer folders."
        yield Check("watch limits", WARNING, f"{finding}; too few are left, so it polls", remedy)


def channels(
    home: Home, listed: Sequence[Channel], *, send: Callable[[str], object] | None
) -> Iterator[Check]:
    """`send` tests the channel of that name."""
    if not listed:
        yield Check("channels", OK, "the terminal and the page only; `orrin channels add` adds one")
    for channel in listed:
        name, is_desktop = channel.name, channel.name == sending.DESKTOP
        try:
            _check_setup(home, name)
            if send:
                send(name)
            problem = "" if send else channel.trouble
        except OrrinError as error:
            problem = str(error)
        if problem:
            mend = (
                "Install notify-send, or" if is_desktop else "Check its URL, and add it again after"
            )
            remedy = f"{mend} `orrin channels remove {name}`."
            yield Check("channels", WARNING if is_desktop else FAILED, f"{name}: {problem}", remedy)
        else:
            yield Check("channels", OK, f"{name}: {'sent a test' if send else '--send tries it'}")


def _check_setup(home: Home, name: str) -> None:
    if name == sending.DESKTOP:
        if not sending.desktop_command(""):
            raise InputError("there is no desktop")
    elif not (address := Addresses(home.channels).get(name)):
        raise InputError("its URL is missing, as after a restore on another machine")
    elif address.is_unpaired:
        raise InputError("it is not paired yet")
    elif not address.is_two_way:
        sending.address_of(address.url)


def _can_subscribe() -> bool:
    """Other programs draw on the same allowance."""
    try:
        with (
            TemporaryDirectory() as folder,
            closing(watchfiles.watch(folder, rust_timeout=1, yield_on_timeout=True)) as events,
        ):
            next(events)
    except (OSError, RuntimeError):
        return False
    return True
