"""Self-written code: its workshop, its sandbox, and the two things Orrin writes unasked."""

from collections.abc import Iterable

from orrin.effects import standard
from orrin.functions.skills.arms import Roster, arm_name
from orrin.functions.skills.writing import WriteSkill
from orrin.loop.maintain import Expiring
from orrin.peers import architect
from orrin.perception.files.changes import Change
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.basics import Basics
from orrin.runtime.parts.llm import LlmPart
from orrin.skills import forgetting, leads, manifest, requests
from orrin.skills.filing import proposals
from orrin.skills.filing import scout as moves
from orrin.skills.filing.bounds import Bounds
from orrin.skills.filing.mover import Mover
from orrin.skills.filing.offers import Offers
from orrin.skills.initiative import Initiative
from orrin.skills.library import Library
from orrin.skills.numbers import scout as numbers
from orrin.skills.numbers.meter import Meter
from orrin.skills.sandbox import Sandbox
from orrin.skills.steward import Steward
from orrin.skills.workshop import Workshop
from orrin.skills.writer import Writer
from orrin.text.forgotten import Forgotten
from orrin.values import origins
from orrin.values.functions import Function
from orrin.values.outcomes import Credit
from orrin.values.reports import Notice
from orrin.values.skills import Proposal


class SkillsPart(Part):
    migrations = (
        *manifest.MIGRATIONS,
        *leads.MIGRATIONS,
        *requests.MIGRATIONS,
        *numbers.MIGRATIONS,
        *moves.MIGRATIONS,
        *proposals.MIGRATIONS,
    )

    def __init__(self, basics: Basics, llm: LlmPart) -> None:
        self._core = core = basics.core
        watches, post, wake = basics.folders.watches, core.inbox.post, core.waker("skills")
        bounds = Bounds(watches.roots, core.home.path)
        self.workshop = Workshop(
            store=core.store,
            clock=core.clock,
            manifest=manifest.Manifest(core.store),
            writer=Writer(core.home.path),
            sandbox=Sandbox(core.clock, bubblewrap=core.settings.bubblewrap),
            ledger=core.ledger,
            review=architect.review,
        )
        self.library = library = Library(self.workshop)
        self.requests = requests.Requests(library, core.replies, core.decisions.credit, wake)
        self.proposals = proposals.Proposals(core.store, core.clock)
        self.mover = Mover(self.proposals, bounds)
        self.roster = Roster(self.workshop.manifest, self.requests, self.proposals, core.notices)
        self._leads = leads.Leads(core.store, core.clock, post, wake)
        self._numbers = numbers.NumberScout(self.workshop, self._leads, wake)
        self._moves = moves.MoveScout(library, self._leads, self.proposals.has_made, wake)
        self._meter = Meter(library, basics.series.monitor, post, wake)
        self._offers = Offers(
            library=library,
            proposals=self.proposals,
            bounds=bounds,
            files_in=watches.documents_in,
            placed_by_user=self._moves.targets,
            post=post,
            wake=wake,
        )
        self.workshop.manifest.listeners.append(self._offers.on_skill)
        basics.logs.line_listeners.append(self._meter.on_lines)
        watches.listeners.append(self._on_change)
        if core.settings.own_skills:
            basics.logs.line_listeners.append(self._numbers.on_lines)

    def workers(self) -> Builders:
        return {"skills": self._steward}

    def functions(self) -> Iterable[Function]:
        return [WriteSkill(self._leads)]

    def expiring(self) -> Iterable[Expiring]:
        return self.library, self._numbers, self._moves, self.proposals

    def forget(self, forgotten: Forgotten) -> None:
        for table in (self._leads, self.requests, self._numbers, self._moves, self.proposals):
            table.forget(forgotten)
        forgetting.forget(self.workshop, forgotten)

    def hear_rating(self, notice: Notice, *, useful: bool) -> None:
        """It also judges the skill behind the notice, if there is one."""
        if proposal := self.proposals.told_by(notice.decision):
            self.library.hear_verdict(proposal.skill, f"proposal {proposal.id}", useful=useful)
        for skill, version in self.workshop.manifest.own():
            gauge = version.gauge
            if gauge and any(
                line.startswith(f"{gauge.series} in {origins.label(origins.of_log(gauge.log))} ")
                for line in notice.text.splitlines()
            ):
                self.library.hear_verdict(skill.name, f"notice {notice.id}", useful=useful)

    def hear_answer(self, proposal: Proposal, *, useful: bool) -> None:
        """Approving, declining and undoing judge the rule, and the decision to offer it."""
        self.library.hear_verdict(proposal.skill, f"proposal {proposal.id}", useful=useful)
        if proposal.decision:
            amount = standard.USEFUL if useful else standard.NOT_USEFUL
            reason = f"proposal {proposal.id} was {'approved' if useful else proposal.state}"
            credit = Credit(proposal.decision, amount, reason, arm_name(proposal.skill))
            self._core.decisions.credit(credit)

    def _on_change(self, change: Change) -> None:
        with self._core.faults.boundary("noticing moves"):
            if self._core.settings.own_skills:
                self._moves.on_change(change)
            self._offers.on_change(change)

    def _steward(self) -> Steward:
        initiative = Initiative(
            workshop=self.workshop,
            leads=self._leads,
            meter=self._meter,
            offers=self._offers,
            has_room_for=self._numbers.has_room_for,
            credit=self._core.decisions.credit,
            post=self._core.inbox.post,
        )
        self.mover.resume()
        chores = (
            self.requests.answer_all,
            self._numbers.step,
            self._moves.step,
            self._leads.raise_due,
            initiative.step,
            self._meter.step,
            self._offers.step,
        )
        return Steward(chores, self.workshop.sandbox)
