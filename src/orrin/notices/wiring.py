"""The functions that deal with an event, and the questions that the inner loop asks of it."""

from collections.abc import Callable, Iterable

from orrin.core.context import Core
from orrin.core.effects import standard
from orrin.core.feature import Feature
from orrin.core.loop.inner import Explainer
from orrin.llm.wiring import LlmFeature
from orrin.memory.wiring import MemoryFeature
from orrin.notices import explanations
from orrin.notices.functions import Hold, NoticeListener, Notify, Observe
from orrin.values.functions import NOTIFY, Function
from orrin.values.outcomes import Credit
from orrin.values.percepts import Percept
from orrin.values.reports import Notice


class NoticesFeature(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.mute_of: Callable[[Percept], int | None] = lambda _: None
        self.listeners: list[NoticeListener] = []
        self.addendum: Callable[[int], str] = lambda _: ""
        """Takes an incident's id, and gives any last line for a notice of it."""

    def rate(self, id_: int, *, useful: bool) -> Notice:
        """The loop learns from it in its next cycle."""
        core = self._core
        with core.store.transaction():
            notice = core.notices.rate(id_, useful=useful)
            amount = standard.verdict(useful=useful)
            reason = f"you rated notice {notice.id} {'useful' if useful else 'not useful'}"
            core.decisions.credit(Credit(notice.decision, amount, reason, NOTIFY))
            for feature in core.features.values():
                feature.hear_rating(notice, useful=useful)
        return notice

    def clear_rating(self, id_: int) -> Notice:
        core = self._core
        with core.store.transaction():
            if (notice := core.notices.get(id_)).useful is not None:
                reason = f"you cleared your rating of notice {id_}"
                core.decisions.credit(Credit(notice.decision, 0.0, reason, NOTIFY))
                for feature in core.features.values():
                    feature.withdraw_rating(notice)
            return core.notices.rate(id_, useful=None)

    def functions(self) -> Iterable[Function]:
        core, memories = self._core, self._core.feature(MemoryFeature).memories
        listeners = [*self.listeners, core.feature(LlmFeature).summaries.on_notice]
        notify = Notify(memories, core.notices, listeners, self.mute_of, self.addendum)
        return notify, Hold(memories, core.notices, self.mute_of), Observe(memories)

    def explainers(self) -> Iterable[Explainer]:
        core = self._core
        return (
            explanations.user_mentioned_it,
            explanations.FollowsAChange(core.feature(MemoryFeature).memories),
            explanations.HappenedBefore(core.precedents, core.clock),
            explanations.host_under_strain,
        )
