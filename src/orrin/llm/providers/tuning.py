"""The OpenAI fine-tuning protocol."""

from openai.types.fine_tuning import FineTuningJob

from orrin.llm.providers import Progress
from orrin.llm.providers.openai_chat import client_on
from orrin.llm.providers.wire import Wire


def submit(wire: Wire, model: str, jsonl: str) -> Progress:
    client = client_on(wire)
    file = client.files.create(file=("orrin-traces.jsonl", jsonl.encode()), purpose="fine-tune")
    job = client.fine_tuning.jobs.create(model=model, training_file=file.id, suffix="orrin")
    return _progress(wire, job)


def look_at(wire: Wire, name: str) -> Progress:
    return _progress(wire, client_on(wire).fine_tuning.jobs.retrieve(name))


def _progress(wire: Wire, job: FineTuningJob) -> Progress:
    error = job.error.message if job.error else ""
    fields = (job.id, job.status, job.fine_tuned_model or "", error or "")
    return Progress(*map(wire.redacted, fields))
