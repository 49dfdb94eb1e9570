"""Writes the skills that the loop has decided are worth writing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orrin.base.errors import SkillError
from orrin.base.text.display import shorten
from orrin.base.worker import UNTIL_WOKEN
from orrin.core.effects import standard
from orrin.skills.filing.offers import Offers
from orrin.skills.filing.rules import write_rule
from orrin.skills.numbers import extractors
from orrin.skills.numbers.runner import ExtractorRunner
from orrin.skills.opportunities import Opportunities, Opportunity
from orrin.skills.pipeline import Pipeline
from orrin.skills.types import LogMetric, Version
from orrin.values import origins
from orrin.values.outcomes import Credit
from orrin.values.percepts import Percept, Post, Urge


@dataclass(frozen=True, kw_only=True)
class UnpromptedWriter:
    pipeline: Pipeline
    opportunities: Opportunities
    runner: ExtractorRunner
    offers: Offers
    has_room_for: Callable[[LogMetric], bool]
    credit: Callable[[Credit], None]
    post: Post

    def step(self) -> float:
        """Follow one opportunity. Its outcome pays the decision to accept it."""
        if not (opportunity := self.opportunities.next_accepted()):
            return UNTIL_WOKEN
        self.opportunities.drop(
            opportunity.id
        )  # first, so that one which ends in a fault is not tried for ever
        if opportunity.draft.gauge and not self.has_room_for(opportunity.draft.gauge):
            return 0.0
        try:
            version = self._write(opportunity)
        except SkillError as error:
            self._conclude(opportunity, f"I could not write a skill: {error}", standard.FAILURE)
        else:
            text = f"I wrote the skill {version.name}. {version.description}"
            self._conclude(opportunity, text, version.reward)
        return 0.0

    def _write(self, opportunity: Opportunity) -> Version:
        blank, manifest = opportunity.draft, self.pipeline.manifest
        improves = blank.filing and any(
            skill.name == blank.name and each.filing and each.filing.sort == blank.filing.sort
            for skill, each in manifest.own()
        )
        blank = blank if improves else replace(blank, name=manifest.free_name(blank.name))
        if metric := blank.gauge:
            draft = extractors.written(blank, metric)
            version = self.pipeline.produce_and_check(draft, opportunity.decision)
            self.runner.enqueue(version.name, [line for (line,), read in blank.examples if read])
            return version
        assert blank.filing is not None
        files = self.offers.files_in(blank.filing.folder)
        return write_rule(self.pipeline, blank, blank.filing, files, opportunity.decision)

    def _conclude(self, opportunity: Opportunity, text: str, reward: float) -> None:
        reason = "no skill came of it" if reward < 0 else "its skill passed the check"
        with self.pipeline.store.transaction():
            self.credit(Credit(opportunity.decision, reward, reason))
            self.post(
                Percept(
                    kind="skill.written",
                    text=shorten(text, 400),
                    origin=origins.ORRIN,
                    theme=f"skill.written:{opportunity.id}",
                    time=self.pipeline.clock.time(),
                    intensity=0.2,
                    urge=Urge.EASE_OFF,
                )
            )
