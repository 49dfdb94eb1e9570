"""A fine-tuning job is submitted, followed, switched to, and can be rolled back."""

import threading
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from orrin.base import codec
from orrin.base.clock import MINUTE, Clock
from orrin.base.errors import InputError, NotFoundError, OrrinError
from orrin.base.store import Migration, Store
from orrin.base.worker import UNTIL_WOKEN, Wake, Worker
from orrin.llm.endpoints import Endpoint
from orrin.llm.gate import Gate
from orrin.llm.results import LlmError, Problem, Prompt
from orrin.llm.types import FineTuningJob, JobState, Traces
from orrin.values import origins
from orrin.values.percepts import Duty, Percept, Post

MIGRATIONS = (
    Migration("llm.jobs", "CREATE TABLE llm_jobs (id INTEGER PRIMARY KEY, job TEXT NOT NULL)"),
)

LOOK_EVERY = 5 * MINUTE
_MOST_KEPT = 50
_ENDED = (
    "OpenAI ended self-serve fine-tuning on 2026-12-15. Choose a compatible provider that offers"
    " it, or train on the file from `orrin llm shape export`"
)


@dataclass(kw_only=True)
class FineTuning(Worker):
    store: Store
    clock: Clock
    gate: Gate
    post: Post
    wake: Wake
    _submitting: threading.Lock = field(default_factory=threading.Lock)

    def jobs(self) -> list[FineTuningJob]:
        """Newest first."""
        rows = self.store.rows("SELECT id, job FROM llm_jobs ORDER BY id DESC")
        return [replace(codec.load(FineTuningJob, job), id=id_) for id_, job in rows]

    def preview(self, traces: Prompt, model: str) -> Traces:
        endpoint, address = self.gate.choice.endpoint(), ""
        if isinstance(endpoint, Endpoint) and endpoint.takes_jobs:
            address, model = endpoint.address, model or endpoint.model
        digest = sha256(f"{address}\n{model}\n{traces.text}".encode(errors="replace")).hexdigest()
        return Traces(traces.text, traces.text.count("\n"), address, model, digest)

    def submit(self, traces: Prompt, model: str, digest: str) -> FineTuningJob:
        shown = self.preview(traces, model)
        if shown.objection:
            raise InputError(shown.objection)
        if shown.digest != digest:
            raise InputError("the traces or their destination have changed; look at them again")
        with self._submitting:
            if any(job.state is JobState.TRAINING for job in self.jobs()):
                raise InputError("a job is still training; wait, or `orrin llm shape abandon` it")
            job = self._save(FineTuningJob(address=shown.address, base_model=shown.model))
            result = self.gate.submit_job(shown.address, shown.model, traces)
            if isinstance(result, LlmError):
                job = self._save(replace(job, state=JobState.FAILED, note=_explained(result)))
                raise OrrinError(f"the job was not taken: {job.note}")
            job = self._save(replace(job, state=JobState.TRAINING, name=result.name))
        self.wake()
        return job

    def abandon(self) -> FineTuningJob:
        with self.store.transaction():
            job = self._latest(JobState.TRAINING, "no job is training")
            note = "you abandoned it; it runs on until you cancel it with the provider"
            return self._save(replace(job, state=JobState.FAILED, note=note))

    def roll_back(self) -> FineTuningJob:
        job = self._latest(JobState.SWITCHED, "no tuned model has been switched to")
        endpoint = self.gate.choice.endpoint()
        is_in_use = isinstance(endpoint, Endpoint) and endpoint.model == job.model
        if not is_in_use:
            raise InputError(f"{job.model} is no longer in use; `orrin llm use` chooses a model")
        self.gate.choice.set_model(job.replaced)
        return self._save(replace(job, state=JobState.ROLLED_BACK, note=f"back on {job.replaced}"))

    def step(self) -> float:
        pause = UNTIL_WOKEN
        for job in self.jobs():
            if job.state is JobState.TRAINING:
                pause = min(pause, self._follow(job))
            elif job.state is JobState.SUBMITTING and self._submitting.acquire(blocking=False):
                note = "Orrin stopped while submitting it, so ask the provider whether it began"
                try:
                    self._end(job, JobState.FAILED, note)
                finally:
                    self._submitting.release()
        return pause

    def _follow(self, job: FineTuningJob) -> float:
        """Nothing is asked of a provider that is no longer the chosen one."""
        if job.model:
            self._switch(job)
            return UNTIL_WOKEN
        progress = self.gate.look_at_job(job.address, job.name)
        if isinstance(progress, LlmError):
            if progress.status in (404, 410):
                self._end(job, JobState.FAILED, _explained(progress))
            else:
                self._update(job, note=progress.reason)
            return max(LOOK_EVERY, min(progress.retry_after, 100 * LOOK_EVERY))
        if progress.status == "succeeded" and progress.model:
            self._update(job, model=progress.model)
            return 0.0  # one call a step, or the step could pass for stuck
        if progress.status in ("succeeded", "failed", "cancelled"):
            self._end(job, JobState.FAILED, progress.error or f"it {progress.status} with no model")
        else:
            self._update(job, note=progress.status)
        return LOOK_EVERY

    def _switch(self, job: FineTuningJob) -> None:
        """Only to a model that answers, at the address where it was trained."""
        endpoint = self.gate.choice.endpoint()
        try:
            if isinstance(endpoint, LlmError) or endpoint.address != job.address:
                raise InputError("another provider has been chosen since")
            if isinstance(trial := self.gate.test(job.model), LlmError):
                raise InputError(trial.reason)
            with self.store.transaction():
                if self.gate.choice.endpoint() != endpoint:
                    raise InputError("another model has been chosen since")
                if self._update(job, replaced=job.replaced or endpoint.model):
                    self.gate.choice.set_model(job.model)
        except InputError as error:
            self._end(job, JobState.TRAINED, f"{job.model} is not in use: {error}")
        else:
            note = f"now using {job.model}; `orrin llm shape rollback` goes back"
            self._end(job, JobState.SWITCHED, note)

    def _end(self, job: FineTuningJob, state: JobState, note: str) -> None:
        verb = "failed" if state is JobState.FAILED else "finished"
        with self.store.transaction():
            if self._update(job, state=state, note=note):
                self.post(
                    Percept(
                        kind="llm.shaping",
                        text=f"Fine-tuning job {job.id} has {verb}: {note}",
                        origin=origins.ORRIN,
                        theme="llm.shaping",
                        time=self.clock.time(),
                        intensity=1.0,
                        duty=Duty.PROMISE,
                    )
                )

    def _update(self, job: FineTuningJob, **changes: Any) -> bool:
        """False if the job has moved on since it was read."""
        with self.store.transaction():
            current = next(each for each in self.jobs() if each.id == job.id)
            if current.state is job.state and replace(current, **changes) != current:
                self._save(replace(current, **changes))
            return current.state is job.state

    def _latest(self, state: JobState, otherwise: str) -> FineTuningJob:
        if job := next((job for job in self.jobs() if job.state is state), None):
            return job
        raise NotFoundError(otherwise)

    def _save(self, job: FineTuningJob) -> FineTuningJob:
        with self.store.transaction():
            insert = "INSERT OR REPLACE INTO llm_jobs VALUES (?, ?) RETURNING id"
            id_ = self.store.write(insert, job.id or None, codec.dump(job))
            self.store.write("DELETE FROM llm_jobs WHERE id <= ?", id_ - _MOST_KEPT)
        return replace(job, id=id_)


def _explained(error: LlmError) -> str:
    is_refusal = error.problem is Problem.REJECTED or error.status in (403, 501)
    return f"{error.reason}. {_ENDED}" if is_refusal else error.reason
