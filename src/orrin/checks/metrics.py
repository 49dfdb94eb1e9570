"""The series in a Prometheus page. A counter becomes a rate."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import isfinite

from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import mask_secrets

MOST_SERIES = 100
"""Of one address."""

Samples = Mapping[str, tuple[float, bool]]

_OF_ITSELF = re.compile(
    r"(?:go|promhttp|python|jvm)_|.*_(?:info|bucket|created|(?:time|timestamp)_seconds)$"
)
"""A runtime's inner workings, labels without a value, and clocks."""

_OF_A_NODE = re.compile(
    r"""(?x)node_(?:cpu_seconds_total|load5|memory_(?:MemAvailable|SwapFree)_bytes
    |filesystem_avail_bytes|network_(?:receive|transmit)_(?:bytes|errs)_total|vmstat_oom_kill
    |disk_io_time_seconds_total|hwmon_temp_celsius)$"""
)
"""Of node_exporter's thousand series, those that tell how the machine is."""

_NOT_HARDWARE = re.compile(r"lo$|veth|docker|br-|loop|ram|tmpfs|overlay|squashfs")
_SUMMED_OVER = frozenset({"cpu", "mode", "fstype"})


def samples_in(page: str, *, is_whole: bool) -> Samples:
    """Raises ValueError. Where labels make too many series, a metric's are summed."""
    from prometheus_client.parser import text_string_to_metric_families

    lines = page.splitlines()[: None if is_whole else -1]
    is_node = any(line.startswith("node_exporter_build_info") for line in lines)
    wanted = "\n".join(line for line in lines if _is_wanted(line, is_node=is_node))
    by_metric: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    counters = set()
    try:
        families = list(text_string_to_metric_families(wanted))
    except (ValueError, LookupError):
        raise ValueError("they are not in Prometheus's text format") from None
    for family in families:
        for name, labels, value, *_ in family.samples:
            if isfinite(value) and not (is_node and _is_left_out(labels)):
                kept = (
                    f"{k}={v}" for k, v in labels.items() if not (is_node and k in _SUMMED_OVER)
                )
                by_metric[name][",".join(kept)] += value
                is_sum = family.type in ("histogram", "summary") and "quantile" not in labels
                if family.type == "counter" or is_sum or name.endswith("_total"):
                    counters.add(name)
    if not by_metric:
        raise ValueError("there are none")
    return {name: (value, metric in counters) for metric, name, value in _fitted(by_metric)}


def _is_wanted(line: str, *, is_node: bool) -> bool:
    """Parsing is slow, so it is spared the rest."""
    found = re.match(r"(?:# TYPE )?([^\s{#]+)", line)
    if not found:
        return False
    return bool(_OF_A_NODE.match(found[1])) if is_node else not _OF_ITSELF.match(found[1])


def _is_left_out(labels: Mapping[str, str]) -> bool:
    is_virtual = any(_NOT_HARDWARE.match(labels.get(key, "")) for key in ("device", "fstype"))
    return is_virtual or labels.get("mode") in ("idle", "iowait")


def _fitted(by_metric: dict[str, dict[str, float]]) -> Iterator[tuple[str, str, float]]:
    room = MOST_SERIES
    ordered = sorted(by_metric.items(), key=lambda each: (len(each[1]), each[0]))[:MOST_SERIES]
    for done, (metric, values) in enumerate(ordered):
        if len(values) > room - (len(ordered) - done - 1):
            values = {"": sum(values.values())}
        room -= len(values)
        for labels, value in values.items():
            name = f"{metric}{{{labels}}}" if labels else metric
            yield metric, printable(shorten(mask_secrets(name), 150)), value


def values_of(samples: Samples, before: Samples, seconds: float) -> Iterator[tuple[str, float]]:
    """A counter that has gone down was reset, and has counted up from zero since.

    >>> list(values_of({"hits": (30, True), "queue": (4, False)}, {"hits": (500, True)}, 60))
    [('hits a second', 0.5), ('queue', 4)]
    """
    for name, (value, is_counter) in samples.items():
        if not is_counter:
            yield name, value
        elif name in before and seconds > 0:
            gain = value - before[name][0]
            yield f"{name} a second", (gain if gain >= 0 else value) / seconds
