"""Skills as arms of the bandit, and the decision to write one. No arm runs a skill's code."""

import os
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from orrin.base.text.display import count
from orrin.core.effects.notices import Notices
from orrin.core.effects.replies import replying
from orrin.core.selection.registry import Registry
from orrin.skills.filing import offers
from orrin.skills.filing.proposals import Proposals
from orrin.skills.manifest import Manifest
from orrin.skills.opportunities import KIND, Opportunities
from orrin.skills.requests import Requests
from orrin.skills.types import Proposal, Skill, SkillState
from orrin.values import origins
from orrin.values.functions import Effort, Moment, Spec
from orrin.values.outcomes import Done, Effect, EffectKind, Outcome
from orrin.values.percepts import Urge
from orrin.values.regulation import Demand

_REQUEST = re.compile(
    r"(?is)(?:please )?(?:run|use|apply) (?:the )?(?:skill )?([\w-]+)(?: on| to| with|:) (.+)"
)


def arm_name(skill: str) -> str:
    return f"skill:{skill}"


@dataclass(frozen=True)
class SkillFunctions:
    """Keeps the registry in step with the manifest."""

    manifest: Manifest
    requests: Requests
    proposals: Proposals
    notices: Notices

    def keep(self, registry: Registry) -> None:
        def update(name: str, skill: Skill | None) -> None:
            registry.unregister(arm_name(name))
            if skill and skill.state.runs:
                serves = Urge.INTERRUPT if skill.is_own else Urge.ANSWER
                spec = replace(replying(arm_name(name)), serves=serves)
                registry.register(_Arm(spec, skill, self))

        self.manifest.listeners.append(update)
        for skill in self.manifest.all():
            update(skill.name, skill)


@dataclass(frozen=True, eq=False)
class _Arm:
    """It answers a message that asks for its skill, and tells of what its skill proposes."""

    spec: Spec
    skill: Skill
    registered: SkillFunctions

    def applies(self, moment: Moment) -> bool:
        if (focus := moment.focus) is None:
            return False
        if focus.kind == offers.KIND:
            is_mine = focus.percepts[0].gist == self.skill.name
            return is_mine and self.skill.state is SkillState.ACTIVE
        return focus.duty is not None and _asked(moment.message)[0] == self.skill.name.casefold()

    def confidence(self, moment: Moment) -> float:
        """The message names it."""
        return 1.0

    def run(self, moment: Moment) -> Outcome:
        if not moment.message:
            return self._offer(moment)
        *_, width = self.registered.manifest.seal(self.skill)
        inputs = [each.strip() for each in _asked(moment.message)[1].split("|", width - 1)]
        self.registered.requests.add(
            moment.percepts[0].id, moment.decision, self.skill.name, inputs
        )
        return Done("running it in the sandbox")

    def _offer(self, moment: Moment) -> Outcome:
        proposal = self.registered.proposals.find(moment.percepts[0].row)
        if not (proposal and proposal.moves):
            return Done("no longer on offer")
        text = _wording(proposal)
        notice = self.registered.notices.add(text, moment.decision, held=False)
        self.registered.proposals.mark_told(proposal.id, moment.decision)
        evidence = (origins.of_file(proposal.folder),)
        effect = Effect(EffectKind.NOTICE, text, evidence, subject=f"proposal {proposal.id}")
        return Done(f"offered it, as notice {notice}", (effect,))


@lru_cache(maxsize=1)
def _asked(message: str) -> tuple[str, str]:
    """
    >>> _asked("Run initials on Ada Lovelace"), _asked("What ran on Monday?")
    (('initials', 'Ada Lovelace'), ('', ''))
    """
    found = _REQUEST.fullmatch(message)
    return (found[1].casefold(), found[2]) if found else ("", "")


def _wording(proposal: Proposal) -> str:
    first, folder = proposal.moves[0], proposal.folder
    old, new = (os.path.relpath(path, folder) for path in (first.source, first.target))
    return (
        f"I can rename or file {count(len(proposal.moves), 'more file')} in"
        f" {os.path.basename(folder)} the way you did, such as {old} to {new}."
        f" Nothing moves until you approve: see the Skills room, or"
        f" `orrin skills proposals {proposal.id}`."
    )


@dataclass(frozen=True)
class WriteSkill:
    opportunities: Opportunities
    spec = Spec(
        name="write_skill", effort=Effort.HEAVY, serves=Urge.EXAMINE, relieves=Demand.UNDERSTAND
    )

    def applies(self, moment: Moment) -> bool:
        focus = moment.focus
        return focus is not None and focus.kind == KIND and not moment.host.paused

    def run(self, moment: Moment) -> Outcome:
        for percept in moment.percepts:
            self.opportunities.accept(percept.row, moment.decision)
        return Done("writing a skill for it")
