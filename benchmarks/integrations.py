"""What `orrin observe`, plug-ins and an MCP session cost."""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

import psutil
from mcp import Client, StdioServerParameters

from benchmarks.daemon import ORRIN, Daemon, seconds_until

EXAMPLE = Path(__file__).parents[1] / "examples" / "orrin-spool"
LINES = (
    "INFO GET /orders/{0} served in {1} ms",
    "INFO cache hit for key {0}",
    "WARNING slow query on shard {1} took {0} ms",
    "queue_depth={1}",
)


def cpu_of(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def observe(home: Path, lines: int, daemon: Daemon | None) -> None:
    random, file = Random(0), home.with_suffix(".txt")
    with file.open("w") as text:
        for _ in range(lines):
            form = random.choice(LINES)
            print(form.format(random.randrange(10**6), random.randrange(99)), file=text)
    before, began = cpu_of(daemon.process) if daemon else 0.0, time.perf_counter()
    with file.open("rb") as source:
        command = [ORRIN, "observe", "--source=shop"]
        environment = os.environ | {"ORRIN_DATA_HOME": str(home)}
        process = psutil.Popen(command, stdin=source, env=environment)
        peak = 0  # sampled, since the system's own figure starts from this process's size
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    _, status, usage = ended
    assert status == 0
    cpu = usage.ru_utime + usage.ru_stime + (cpu_of(daemon.process) - before if daemon else 0.0)
    where = f"a daemon of {daemon.resident_mib():.0f} MiB" if daemon else "no daemon"
    print(
        f"{lines:,} lines, {where}: {time.perf_counter() - began:.1f} s, {cpu:.1f} s of CPU,"
        f" the command peaked at {peak / 2**20:.0f} MiB"
    )


def plugin(folder: Path) -> None:
    info = folder / "site" / "orrin_spool-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: orrin-spool\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[orrin.plugins]\nspool = orrin_spool:register\n")
    os.environ["PYTHONPATH"] = os.pathsep.join([str(info.parent), str(EXAMPLE)])
    os.environ["SPOOL_FOLDER"] = str(folder)
    with Daemon(folder / "plugin") as daemon:
        seconds_until(lambda: daemon.call("sources"))
        (child,) = daemon.process.children()
        size = child.memory_info().rss / 2**20
        print(f"the example plug-in: {size:.0f} MiB, {cpu_of(child):.2f} s of CPU to load")
    del os.environ["PYTHONPATH"]


async def session(home: Path, label: str) -> None:
    environment = os.environ | {"ORRIN_DATA_HOME": str(home)}
    async with Client(StdioServerParameters(command=ORRIN, args=["mcp"], env=environment)) as mcp:
        (server,) = [each for each in psutil.Process().children() if "mcp" in each.cmdline()]
        for tool, field in (("remember", "text"), ("recall", "query")):
            times = []
            for number in range(20):
                began = time.perf_counter()
                result = await mcp.call_tool(tool, {field: f"Shelf {number} holds the jam"})
                assert not result.is_error
                times.append(time.perf_counter() - began)
            size = server.memory_info().rss / 2**20
            print(f"{tool}, {label}: median {median(times) * 1000:.0f} ms, then {size:.0f} MiB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        asyncio.run(session(folder / "mcp", "no daemon"))
        with Daemon(folder / "mcp"):
            asyncio.run(session(folder / "mcp", "a daemon"))
        os.environ["ORRIN_EMBEDDINGS"] = "0"
        for lines in (50_000, 500_000):
            observe(folder / f"alone-{lines}", lines, None)
            with Daemon(folder / f"daemon-{lines}") as daemon:
                observe(daemon.home, lines, daemon)
        plugin(folder)


if __name__ == "__main__":
    main()
