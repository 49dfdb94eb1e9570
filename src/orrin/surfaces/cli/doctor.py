"""`orrin doctor`"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from orrin.agent import Orrin
from orrin.base.errors import InputError, OrrinError
from orrin.base.home import Home
from orrin.base.settings import Settings, load_settings
from orrin.base.text.display import count
from orrin.delivery.operations import Channels
from orrin.llm.operations import Llm
from orrin.memory.operations import MemoryOperations
from orrin.native.operations import Native
from orrin.plugin_host.operations import Plugins
from orrin.runtime.wiring import SCHEMA
from orrin.skills.sandbox import probe
from orrin.status.operations import StatusOperations
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json
from orrin.surfaces.cli.remote import RemoteOrrin
from orrin.upkeep import checks
from orrin.upkeep.types import Check, Verdict

app = typer.Typer(rich_markup_mode=None)

Send = Annotated[
    bool, typer.Option("--send", help="Also send a test to each channel, and to the LLM.")
]


@app.command()
def doctor(send: Send = False, as_json: Json = False) -> None:
    """Check the installation, and say how to mend it. It sends nothing unless asked."""
    found = _examine(Home.default(), send)
    output.show(found, _lines(found), as_json=as_json)
    if failed := sum(check.verdict is Verdict.FAILED for check in found):
        raise OrrinError(f"{count(failed, 'check')} failed")


def _examine(home: Home, send: bool) -> list[Check]:
    found = [checks.disk(home)]
    try:
        settings = load_settings(home.config)
        found.append(Check("settings", Verdict.OK, "all are valid"))
    except InputError as error:
        settings = Settings.model_construct()
        found.append(Check("settings", Verdict.FAILED, str(error), "Correct it, or remove it."))
    found += [checks.store(home, SCHEMA), checks.backups(home, settings)]
    is_usable = home.is_in_use() and all(check.verdict is not Verdict.FAILED for check in found)
    try:
        with ExitStack() as stack:
            agent = stack.enter_context(connected()) if is_usable else _stand_in(stack, settings)
            found += _ask(agent, home, settings, send, is_real=is_usable)
    except OrrinError as error:
        remedy = "`orrin stop`, or end its process, and start it again."
        found.append(Check("daemon", Verdict.FAILED, str(error), remedy))
    return [*found, checks.sandbox(probe(bubblewrap=settings.bubblewrap))]


def _stand_in(stack: ExitStack, settings: Settings) -> Orrin:
    """With the same settings and an empty home, it can still show most of what is wrong."""
    folder = stack.enter_context(TemporaryDirectory(prefix="orrin-doctor-"))
    agent = stack.enter_context(Orrin(folder, settings=settings))
    agent.skip_background_work()
    agent.remember("A memory, so that a search has the model loaded")
    return agent


def _ask(
    agent: Orrin | RemoteOrrin, home: Home, settings: Settings, send: bool, *, is_real: bool
) -> Iterator[Check]:
    agent.use(MemoryOperations).recall("model", 1)  # a model that cannot be loaded shows only then
    status, llm = agent.use(StatusOperations).status(), agent.use(Llm).report()
    if is_real:
        yield checks.daemon(status, is_reached=isinstance(agent, RemoteOrrin))
        yield checks.faults(status)
    yield checks.model(status, settings)
    if is_real or not home.is_in_use():
        yield checks.native(agent.use(Native).status())
    yield from checks.plugins(agent.use(Plugins).load())
    yield from checks.watches(home, status.watches)
    if is_real or not home.is_in_use():
        channels = agent.use(Channels)
        test = channels.test if send else None
        yield from checks.channels(home, channels.report().channels, send=test)
    yield checks.keychain(llm)
    yield _try_provider(agent) if send and llm.provider else checks.provider(llm)


def _try_provider(agent: Orrin | RemoteOrrin) -> Check:
    try:
        return Check("provider", Verdict.OK, agent.use(Llm).test())
    except OrrinError as error:
        return Check("provider", Verdict.FAILED, str(error), "`orrin llm` shows how it is set up.")


def _lines(found: Sequence[Check]) -> Iterator[str]:
    for check in found:
        yield f"{check.verdict:<9}{check.name:<14}{check.finding}"
        if check.remedy:
            yield f"{'':<23}{check.remedy}"
