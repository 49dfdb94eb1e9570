"""Writes the skills that the loop has decided are worth writing."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from orrin.base.errors import SkillError
from orrin.base.text.display import shorten
from orrin.base.worker import UNTIL_WOKEN
from orrin.core.effects import standard
from orrin.skills.filing.offers import Offers
from orrin.skills.filing.rules import write_rule
from orrin.skills.leads import Lead, Leads
from orrin.skills.numbers import extractors
from orrin.skills.numbers.meter import Meter
from orrin.skills.pipeline import Pipeline
from orrin.skills.types import Gauge, Version
from orrin.values import origins
from orrin.values.outcomes import Credit
from orrin.values.percepts import Percept, Post, Urge


@dataclass(frozen=True, kw_only=True)
class Initiative:
    pipeline: Pipeline
    leads: Leads
    meter: Meter
    offers: Offers
    has_room_for: Callable[[Gauge], bool]
    credit: Callable[[Credit], None]
    post: Post

    def step(self) -> float:
        """Follow one lead. Its outcome pays the decision to take it up."""
        if not (lead := self.leads.next_taken()):
            return UNTIL_WOKEN
        self.leads.drop(lead.id)  # first, so that one which ends in a fault is not tried for ever
        if lead.draft.gauge and not self.has_room_for(lead.draft.gauge):
            return 0.0
        try:
            version = self._write(lead)
        except SkillError as error:
            self._conclude(lead, f"I could not write a skill: {error}", standard.FAILURE)
        else:
            text = f"I wrote the skill {version.name}. {version.description}"
            self._conclude(lead, text, version.reward)
        return 0.0

    def _write(self, lead: Lead) -> Version:
        blank, manifest = lead.draft, self.pipeline.manifest
        improves = blank.filing and any(
            skill.name == blank.name and each.filing and each.filing.sort == blank.filing.sort
            for skill, each in manifest.own()
        )
        blank = blank if improves else replace(blank, name=manifest.free_name(blank.name))
        if gauge := blank.gauge:
            draft = extractors.written(blank, gauge)
            version = self.pipeline.produce_and_check(draft, lead.decision)
            self.meter.set_aside(version.name, [line for (line,), read in blank.examples if read])
            return version
        assert blank.filing is not None
        files = self.offers.files_in(blank.filing.folder)
        return write_rule(self.pipeline, blank, blank.filing, files, lead.decision)

    def _conclude(self, lead: Lead, text: str, reward: float) -> None:
        reason = "no skill came of it" if reward < 0 else "its skill passed the check"
        with self.pipeline.store.transaction():
            self.credit(Credit(lead.decision, reward, reason))
            self.post(
                Percept(
                    kind="skill.written",
                    text=shorten(text, 400),
                    origin=origins.ORRIN,
                    theme=f"skill.written:{lead.id}",
                    time=self.pipeline.clock.time(),
                    intensity=0.2,
                    urge=Urge.EASE_OFF,
                )
            )
