"""One run: the real loop, under a virtual clock, in a throw-away home and a simulated world."""

from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.base.settings import Settings
from orrin.base.settings.fields import CoreSettings
from orrin.simulation.audit import Audit
from orrin.simulation.machine import SimulatedMachine
from orrin.simulation.reader import Reader
from orrin.simulation.record import Record
from orrin.simulation.resident import Resident
from orrin.simulation.scenario import MOST_DAYS, Scenario
from orrin.simulation.services import SimulatedService
from orrin.simulation.sources import SimulatedLog, SimulatedTable
from orrin.simulation.stage import Stage
from orrin.simulation.talker import Talker
from orrin.simulation.troubles import Troubles, plant_outages, plant_storms


def simulate(
    scenario: Scenario,
    *,
    days: int,
    seed: int,
    settings: Settings,
    on_day: Callable[[Resident], None] = lambda _: None,
) -> Record:
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"a simulation lasts from 1 to {MOST_DAYS:,} days")
    # Only the loop's own settings carry over, so that no provider or journal is reached.
    settings = Settings.model_construct(
        **settings.model_dump(include=set(CoreSettings.model_fields))
    )
    began = process_time()
    with TemporaryDirectory(prefix="orrin-simulation-") as folder:
        stage = Stage(scenario, Path(folder).resolve(), seed)
        machine = _build_world(stage)
        with closing(Resident(stage, settings, machine)) as resident:
            for service in machine.services:
                service.declare_remedies(resident)
            reader, talker = Reader(stage, resident), Talker(stage, resident, days)
            audit = Audit(stage, resident, machine)
            for day in range(1, days + 1):
                if day > 1:
                    stage.clock.advance(timedelta(seconds=DAY - stage.agenda.awake_each_day))
                stage.agenda.play(day * stage.agenda.awake_each_day, resident.pass_time)
                resident.ensure_running()
                reader.read_notices()
                reader.review_held()
                audit.close_day()
                on_day(resident)
            audit.close_run(talker.told)
    return _finished(stage, process_time() - began)


def _build_world(stage: Stage) -> SimulatedMachine:
    logs = {log.name: SimulatedLog(stage, log) for log in stage.scenario.logs}
    for table in stage.scenario.tables:
        SimulatedTable(stage, table)
    subjects = [Troubles(stage, each, logs[each.log]) for each in stage.scenario.subjects]
    services = [SimulatedService(stage, each, n) for n, each in enumerate(stage.scenario.services)]
    plant_outages(stage, [*(e.strike for e in subjects), *(e.strike for e in services)])
    if logs:
        plant_storms(stage, next(iter(logs.values())))
    return SimulatedMachine(stage, services)


def _finished(stage: Stage, cpu_seconds: float) -> Record:
    """What had not run its course or come due by the end is left out."""
    record, now = stage.record, stage.clock.time()
    record.incidents = [each for each in record.incidents if each.ended <= now]
    for reminder in record.reminders:
        reminder.due = [due for due in reminder.due if due <= now]
    record.cpu_seconds = cpu_seconds
    return record
