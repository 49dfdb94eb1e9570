"""The OpenAI fine-tuning protocol."""

from typing import Any
from urllib.parse import quote

from orrin.llm.providers import Progress
from orrin.llm.providers.openai_chat import call
from orrin.llm.providers.wire import Wire

KEPT_FOR = 7 * 24 * 3600
"""Seconds after which the provider deletes the traces itself, should Orrin not get to it."""

ENDED = ("succeeded", "failed", "cancelled")


def submit(wire: Wire, model: str, jsonl: str) -> Progress:
    expiry = {"expires_after[anchor]": "created_at", "expires_after[seconds]": KEPT_FOR}
    files, job = {"file": ("orrin-traces.jsonl", jsonl.encode())}, None
    file = call(wire, "POST", "files", data={"purpose": "fine-tune", **expiry}, files=files)["id"]
    try:
        order = {"model": model, "training_file": file, "suffix": "orrin"}
        job = call(wire, "POST", "fine_tuning/jobs", json=order)
    finally:
        if job is None:
            _delete(wire, file)
    return _progress(wire, job)


def look_at(wire: Wire, name: str) -> Progress:
    job = call(wire, "GET", f"fine_tuning/jobs/{quote(name, safe='')}")
    if job["status"] in ENDED and job.get("training_file"):
        _delete(wire, job["training_file"])
    return _progress(wire, job)


def _delete(wire: Wire, file: str) -> None:
    """Its failure is left to the expiry, and must not hide what came of the job."""
    wire.carry(lambda _: call(wire, "DELETE", f"files/{quote(file, safe='')}"))


def _progress(wire: Wire, job: dict[str, Any]) -> Progress:
    error = (job.get("error") or {}).get("message")
    fields = (job["id"], job["status"], job.get("fine_tuned_model") or "", error or "")
    return Progress(*map(wire.redacted, fields))
