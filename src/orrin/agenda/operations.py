"""`agent.use(Plans)`"""

from datetime import timedelta
from typing import TYPE_CHECKING

from orrin.agenda.types import TO_DO, Entry, Item
from orrin.base.errors import InputError
from orrin.core.operations import FeatureRef, Operations, operation

if TYPE_CHECKING:
    from orrin.agenda.wiring import AgendaFeature

MOST_DAYS = 366


class Plans(Operations):
    _agenda: "FeatureRef[AgendaFeature]" = FeatureRef("agenda")

    @operation("GET agenda")
    def agenda(self, *, days: int = 7) -> list[Entry]:
        """From the start of today. A series has at most `days` entries."""
        if not 1 <= days <= MOST_DAYS:
            raise InputError(f"the agenda covers 1 to {MOST_DAYS} days")
        agenda = self._agenda.agenda
        today = agenda.midnight(self._core.clock.now().date())
        return agenda.between(today, today + timedelta(days=days), days)

    @operation("GET items")
    def items(self) -> list[Item]:
        """Of every list, and then the open tasks in notes."""
        return self._agenda.lists.all()

    @operation("POST items")
    def add(self, text: str, to: str = TO_DO) -> Item:
        return self._agenda.lists.add(to, text)[0]

    @operation("DELETE items/{item}")
    def remove(self, id_: int) -> None:
        self._agenda.lists.remove([id_])
