"""`orrin plugins`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from orrin.plugin_host.operations import Plugins
from orrin.plugin_host.types import PluginReport
from orrin.surfaces.cli import output
from orrin.surfaces.cli.connecting import connected
from orrin.surfaces.cli.output import Json

app = typer.Typer(rich_markup_mode=None)


@app.command()
def plugins(
    reload: Annotated[
        bool, typer.Option("--reload", help="Start each afresh, the new and the disabled too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the installed plug-ins, and how each stands."""
    with connected() as agent:
        found = agent.use(Plugins).reload() if reload else agent.use(Plugins).load()
    lines = [line for each in found for line in _plugin(each)]
    output.show(found, lines or ["No plug-ins are installed."], as_json=as_json)


def _plugin(plugin: PluginReport) -> Iterator[str]:
    yield f"{plugin.name} ({plugin.package}): {plugin.state}"
    if plugin.reason:
        yield f"  {plugin.reason}"
    offers = {
        "sensors": plugin.sensors,
        "functions": plugin.functions,
        "peers": plugin.peers,
        "channels": plugin.channels,
    }
    yield from (f"  {title}: {', '.join(names)}" for title, names in offers.items() if names)
