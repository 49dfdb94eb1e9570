"""Builds the parts of the skills feature, and connects them to the core and the senses."""

from collections.abc import Iterable

from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.effects import standard
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.llm.wiring import LlmFeature
from orrin.senses.files.changes import Change
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.logs.wiring import LogsFeature
from orrin.senses.series.wiring import SeriesFeature
from orrin.skills import architect, forgetting, manifest, opportunities, requests
from orrin.skills.authoring import Authoring
from orrin.skills.filing import detector as moves
from orrin.skills.filing import proposals
from orrin.skills.filing.bounds import Bounds
from orrin.skills.filing.mover import Mover
from orrin.skills.filing.offers import Offers
from orrin.skills.functions import SkillFunctions, WriteSkill, arm_name
from orrin.skills.library import Library
from orrin.skills.numbers import detector as numbers
from orrin.skills.numbers.runner import ExtractorRunner
from orrin.skills.pipeline import Pipeline
from orrin.skills.sandbox import Sandbox
from orrin.skills.types import Proposal, ProposalState
from orrin.skills.unprompted import UnpromptedWriter
from orrin.skills.worker import SkillWorker
from orrin.skills.writer import Writer
from orrin.values import origins
from orrin.values.functions import Function
from orrin.values.outcomes import Credit
from orrin.values.payloads import Departed
from orrin.values.reports import Notice


class SkillsFeature(Feature):
    migrations = (
        *manifest.MIGRATIONS,
        *opportunities.MIGRATIONS,
        *requests.MIGRATIONS,
        *numbers.MIGRATIONS,
        *moves.MIGRATIONS,
        *proposals.MIGRATIONS,
    )

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        logs, watches = core.feature(LogsFeature), core.feature(FilesFeature).watches
        post, wake = core.inbox.post, core.waker("skills")
        bounds = Bounds(watches.roots, core.home.path)
        self.pipeline = Pipeline(
            store=core.store,
            clock=core.clock,
            manifest=manifest.Manifest(core.store),
            writer=Writer(core.home.path),
            sandbox=Sandbox(core.clock, bubblewrap=core.settings.bubblewrap),
            ledger=core.ledger,
            review=architect.review,
        )
        self.library = library = Library(self.pipeline)
        self.authoring = Authoring(self.pipeline, core.feature(LlmFeature).ask_llm)
        self.requests = requests.Requests(library, core.replies, core.decisions.credit, wake)
        self.proposals = proposals.Proposals(core.store, core.clock)
        self.mover = Mover(self.proposals, bounds)
        self.registered = SkillFunctions(
            self.pipeline.manifest, self.requests, self.proposals, core.notices
        )
        self._opportunities = opportunities.Opportunities(core.store, core.clock, post, wake)
        self._numbers = numbers.NumberDetector(self.pipeline, self._opportunities, wake)
        self._moves = moves.MoveDetector(
            library, self._opportunities, self.proposals.has_made, wake
        )
        self._runner = ExtractorRunner(library, core.feature(SeriesFeature).monitor, post, wake)
        self._offers = Offers(
            library=library,
            proposals=self.proposals,
            bounds=bounds,
            files_in=watches.documents_in,
            placed_by_user=self._moves.targets,
            post=post,
            wake=wake,
        )
        self.pipeline.manifest.listeners.append(self._offers.on_skill)
        logs.line_listeners.append(self._runner.on_lines)
        watches.listeners.append(self._on_change)
        if core.settings.own_skills:
            logs.line_listeners.append(self._numbers.on_lines)

    def open(self) -> None:
        self.registered.keep(self._core.registry)

    def close(self) -> None:
        self.pipeline.sandbox.close()

    def finish_reply(self, message: int) -> None:
        if self.requests.has(message):
            self._core.driver.catch_up("skills")

    def workers(self) -> Builders:
        return {"skills": self._worker}

    def functions(self) -> Iterable[Function]:
        return [WriteSkill(self._opportunities)]

    def expiring(self) -> Iterable[Expiring]:
        return self.library, self._numbers, self._moves, self.proposals

    def forget(self, forgotten: Forgotten) -> None:
        for table in (
            self._opportunities,
            self.requests,
            self._numbers,
            self._moves,
            self.proposals,
        ):
            table.forget(forgotten)
        forgetting.forget(self.pipeline, forgotten)

    def hear_rating(self, notice: Notice, *, useful: bool) -> None:
        """It also judges the skill behind the notice, if there is one."""
        self._judge_by(notice, useful=useful)

    def withdraw_rating(self, notice: Notice) -> None:
        self._judge_by(notice, useful=None)

    def _judge_by(self, notice: Notice, *, useful: bool | None) -> None:
        if proposal := self.proposals.told_by(notice.decision):
            self.library.hear_verdict(proposal.skill, f"proposal {proposal.id}", useful=useful)
        decision = self._core.decisions.find(notice.decision)
        named = {s for each in decision.percepts for s in each.series} if decision else set()
        for skill, version in self.pipeline.manifest.own():
            gauge = version.gauge
            if gauge and Departed(origins.of_log(gauge.log), gauge.series) in named:
                self.library.hear_verdict(skill.name, f"notice {notice.id}", useful=useful)

    def hear_answer(self, proposal: Proposal, *, useful: bool) -> None:
        """Approving, declining and undoing judge the rule, and the decision to offer it."""
        self.library.hear_verdict(proposal.skill, f"proposal {proposal.id}", useful=useful)
        if proposal.decision:
            amount = standard.USEFUL if useful else standard.NOT_USEFUL
            refusal = "declined" if proposal.state is ProposalState.DECLINED else "undone"
            ending = "approved" if useful else refusal
            reason = f"proposal {proposal.id} was {ending}"
            credit = Credit(proposal.decision, amount, reason, arm_name(proposal.skill))
            self._core.decisions.credit(credit)

    def _on_change(self, change: Change) -> None:
        with self._core.faults.boundary("noticing moves"):
            if self._core.settings.own_skills:
                self._moves.on_change(change)
            self._offers.on_change(change)

    def _worker(self) -> SkillWorker:
        unprompted = UnpromptedWriter(
            pipeline=self.pipeline,
            opportunities=self._opportunities,
            runner=self._runner,
            offers=self._offers,
            has_room_for=self._numbers.has_room_for,
            credit=self._core.decisions.credit,
            post=self._core.inbox.post,
        )
        self.mover.resume()
        tasks = (
            self.requests.answer_all,
            self._numbers.step,
            self._moves.step,
            self._opportunities.post_due,
            unprompted.step,
            self._runner.step,
            self._offers.step,
        )
        return SkillWorker(tasks, self.pipeline.sandbox)
