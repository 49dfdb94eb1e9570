"""`agent.notices` and `rate`"""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from orrin.base.ids import LARGEST_ID
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.values.reports import Notice

if TYPE_CHECKING:
    from orrin.notices.wiring import NoticesFeature


class NoticeOperations(Operations):
    _notices: "FeatureRef[NoticesFeature]" = FeatureRef("notices")

    @operation("GET notices")
    def notices(
        self, *, held: bool = False, after: Annotated[int, Field(ge=0, le=LARGEST_ID)] = 0
    ) -> list[Notice]:
        """Those that interrupted the user, or else those held back; oldest first."""
        return self._core.notices.all(held=held, after=after)

    @operation("PUT notices/{notice}/rating")
    def rate(self, notice_id: int, *, useful: bool) -> Notice:
        """Say whether a notice was worth an interruption, or a held one would have been."""
        notice = self._notices.rate(notice_id, useful=useful)
        self._core.driver.cycle_until(lambda: not self._core.decisions.has_credit_due())
        return notice

    @operation("DELETE notices/{notice}/rating")
    def clear_rating(self, notice_id: int) -> Notice:
        """Take a rating back. Whether to tell is then decided as if it had not been given."""
        notice = self._notices.clear_rating(notice_id)
        self._core.driver.cycle_until(lambda: not self._core.decisions.has_credit_due())
        return notice
