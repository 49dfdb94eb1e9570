"""Prometheus metrics. No label holds a path, a source's name or any other text of the user's."""

from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.metadata import version

import psutil
from prometheus_client import CollectorRegistry, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector
from starlette.responses import Response

from orrin.agent import Orrin
from orrin.plugin_host.types import PluginState
from orrin.values.reports import Status


def scrape(agent: Orrin, accept: str) -> Response:
    registry = CollectorRegistry()
    registry.register(_Figures(agent))
    encode, content_type = choose_encoder(accept)
    return Response(encode(registry), media_type=content_type)


class _Figures(Collector):
    """They are read at each scrape, so between scrapes they cost nothing."""

    def __init__(self, agent: Orrin) -> None:
        self._agent = agent

    def collect(self) -> Iterator[Metric]:
        status = self._agent.status()
        yield InfoMetricFamily("orrin_build", "The version.", {"version": version("orrin")})
        yield from _of_the_loop(status)
        yield from _of_the_store(status)
        yield from self._of_connections()
        yield from _of_the_process()

    def _of_connections(self) -> Iterator[Metric]:
        connections = self._agent.connections
        feeds = connections.sources.all()
        lines, values = connections.sources.totals()
        yield _gauge("sources", "Programs that feed it.", len(feeds))
        yield _counter("fed_lines", "Lines that programs have fed it.", lines)
        yield _counter("fed_values", "Numbers that programs have fed it.", values)
        states = Counter(plugin.state for plugin in connections.plugins.all())
        yield _by("plugins", "Installed plug-ins.", "state", {s: states[s] for s in PluginState})
        waiting = sum(channel.waiting for channel in self._agent.channels.report().channels)
        yield _gauge("undelivered_notices", "Notices that wait for a channel.", waiting)


def _of_the_loop(status: Status) -> Iterator[Metric]:
    yield _gauge("cycling", "1 while the loop makes progress.", status.running)
    yield _gauge("paused", "1 while a safety floor pauses heavy work.", bool(status.paused))
    yield _counter("cycles", "Cycles of the loop.", status.cycles)
    yield _counter("ignitions", "Cycles that were deliberate.", status.ignitions)
    yield _counter("llm_calls", "Calls to an LLM.", status.llm_calls)
    yield _counter("closed_seconds", "Time spent closed or suspended.", status.closed_seconds)
    yield _by("signal_level", "Control signals, from 0 to 1.", "signal", status.signals)
    yield _by("demand_level", "Demands, from 0 to 1.", "demand", status.demands)
    queues = {"percepts": status.waiting, "reading": status.unread, "embedding": status.unembedded}
    yield _by("backlog", "Work that waits.", "queue", queues)
    faults = sum(fault.count for fault in status.faults)
    yield _gauge("faults", "Faults in the places that had one in the last 30 days.", faults)


def _of_the_store(status: Status) -> Iterator[Metric]:
    yield _gauge("memories", "Memories.", status.memories)
    notices = {"told": status.notices, "held": status.held}
    yield _by("notices", "Notices that are kept.", "outcome", notices)
    watches = status.watches
    yield _gauge("watched_files", "Files under watch.", sum(watch.files for watch in watches))
    troubles = sum(len(watch.trouble) for watch in watches)
    yield _gauge("unreadable_paths", "Watched paths that cannot be read.", troubles)


def _of_the_process() -> Iterator[Metric]:
    """Under the usual names. The library's own collector of these needs Linux."""
    process = psutil.Process()
    times, resident = process.cpu_times(), process.memory_info().rss
    yield CounterMetricFamily("process_cpu_seconds", "CPU time.", times.user + times.system)
    yield GaugeMetricFamily("process_resident_memory_bytes", "Resident memory.", resident)
    yield GaugeMetricFamily("process_start_time_seconds", "Unix time.", process.create_time())


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"orrin_{name}", meaning, value)


def _counter(name: str, meaning: str, value: float) -> Metric:
    return CounterMetricFamily(f"orrin_{name}", meaning, value)


def _by(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"orrin_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family
