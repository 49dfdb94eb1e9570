"""`agent.notices` and `rate`"""

from typing import Annotated

from pydantic import Field

from orrin.base.ids import LARGEST_ID
from orrin.core.effects import standard
from orrin.core.operations import Operations, operation
from orrin.values.functions import NOTIFY
from orrin.values.outcomes import Credit
from orrin.values.reports import Notice


class NoticeOperations(Operations):
    @operation("GET notices")
    def notices(
        self, *, held: bool = False, after: Annotated[int, Field(ge=0, le=LARGEST_ID)] = 0
    ) -> list[Notice]:
        """Those that interrupted the user, or else those held back; oldest first."""
        return self._core.notices.all(held=held, after=after)

    @operation("PUT notices/{notice}/rating")
    def rate(self, notice_id: int, *, useful: bool) -> Notice:
        """Say whether a notice was worth an interruption, or a held one would have been."""
        core = self._core
        with core.store.transaction():
            notice = core.notices.rate(notice_id, useful=useful)
            amount = standard.verdict(useful=useful)
            reason = f"you rated notice {notice.id} {'useful' if useful else 'not useful'}"
            core.decisions.credit(Credit(notice.decision, amount, reason, NOTIFY))
            for feature in core.features.values():
                feature.hear_rating(notice, useful=useful)
        self._core.driver.cycle_until(lambda: not core.decisions.has_credit_due())
        return notice
