"""The OpenAI fine-tuning protocol."""

from openai.types.fine_tuning import FineTuningJob

from orrin.llm.providers import Progress
from orrin.llm.providers.openai_chat import client_on
from orrin.llm.providers.wire import Wire

KEPT_FOR = 7 * 24 * 3600
"""Seconds after which the provider deletes the traces itself, should Orrin not get to it."""

ENDED = ("succeeded", "failed", "cancelled")


def submit(wire: Wire, model: str, jsonl: str) -> Progress:
    client, job = client_on(wire), None
    file = client.files.create(
        file=("orrin-traces.jsonl", jsonl.encode()),
        purpose="fine-tune",
        expires_after={"anchor": "created_at", "seconds": KEPT_FOR},
    )
    try:
        job = client.fine_tuning.jobs.create(model=model, training_file=file.id, suffix="orrin")
    finally:
        if job is None:
            _delete(wire, file.id)
    return _progress(wire, job)


def look_at(wire: Wire, name: str) -> Progress:
    job = client_on(wire).fine_tuning.jobs.retrieve(name)
    if job.status in ENDED and job.training_file:
        _delete(wire, job.training_file)
    return _progress(wire, job)


def _delete(wire: Wire, file: str) -> None:
    """Its failure is left to the expiry, and must not hide what came of the job."""
    wire.carry(lambda _: client_on(wire).files.delete(file))


def _progress(wire: Wire, job: FineTuningJob) -> Progress:
    error = job.error.message if job.error else ""
    fields = (job.id, job.status, job.fine_tuned_model or "", error or "")
    return Progress(*map(wire.redacted, fields))
