"""`agent.remember`, `recall`, `forget` and `rate_reply`"""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from orrin.base.errors import InputError, NotFoundError
from orrin.base.text.display import printable
from orrin.core.effects.standard import verdict
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Credit
from orrin.values.reports import Progress

if TYPE_CHECKING:
    from orrin.core.context import Core
    from orrin.core.effects.replies import StoredReply
    from orrin.memory.wiring import MemoryFeature

MOST_RECALLED = 1000


def rate(core: "Core", reply: "StoredReply", *, useful: bool) -> None:
    """Pay the decision that sent the reply, and the one that drafted it."""
    reason = f"you rated the reply {'useful' if useful else 'not useful'}"
    drafted = core.decisions.find(reply.drafted_in) if reply.drafted_in else None
    for each in filter(None, (core.decisions.get(reply.decision), drafted)):
        core.decisions.credit(Credit(each.id, verdict(useful=useful), reason, each.chosen))


class MemoryOperations(Operations):
    _memory: "FeatureRef[MemoryFeature]" = FeatureRef("memory")

    def remember(
        self,
        text: str,
        *,
        speaker: str | None = None,
        time: datetime | None = None,
        thread: str | None = None,
    ) -> int:
        """Store a memory, and return its id. `thread` groups consecutive turns."""
        from orrin.memory.answering.facts import theme_of  # both are slow to import
        from orrin.memory.memories import Draft

        text, speaker = self._memory.accepted(text), speaker and printable(speaker)
        return self._memory.memories.add(
            Draft(
                text=text,
                origin=origins.USER,
                kind=MemoryKind.TOLD,
                time=self._core.clock.timestamp(time) if time else self._core.clock.time(),
                speaker=speaker,
                thread=None if thread is None else f"told:{printable(str(thread))}",
                theme=theme_of(text, speaker),
            )
        )

    @operation("POST recall")
    def recall(self, query: str, k: int = 10) -> list[Memory]:
        """At most `k` memories, best first. Looking changes nothing."""
        self._memory.prepare_recall()
        return self._memory.memories.search(printable(query), min(max(k, 0), MOST_RECALLED))

    @operation("POST matching")
    def matching(self, words: str) -> list[Memory]:
        """What `forget` would take these words to mean. Each has as its text only what would go."""
        return self._memory.erasures.matching(printable(words))

    @operation("POST forget", what=str | list[int])
    def forget(self, what: str | int | Iterable[int], *, words: str = "") -> list[Memory]:
        """Erase from the database file and every record, and return what went.

        Give words that one memory holds at most: its sentences that hold them go. Or give ids:
        those memories go whole, or with `words`, only such sentences.
        """
        erasures = self._memory.erasures
        if isinstance(what, str):
            words, found = what, self.matching(what)
            if len(found) > 1:
                raise InputError(f"{len(found)} memories hold those words; give more, or give ids")
        else:
            ids = [what] if isinstance(what, int) else list(dict.fromkeys(what))
            held = self.matching(words) if words else self._memory.memories.get(ids)
            found = [each for each in held if each.id in ids]
            for missing in sorted(set(ids) - {each.id for each in found}):
                raise NotFoundError(
                    f"there is no memory {missing}{' with those words' * bool(words)}"
                )
        if found:
            erasures.request(found, printable(words))
        elif words:
            erasures.request_words(printable(words), everywhere=True)
        self._core.driver.cycle_until(lambda: not erasures.is_pending())
        if words and not (found or erasures.words_were_found):
            raise NotFoundError(
                "no memory holds those words, and no record; `orrin recall` shows ids"
            )
        return found

    @operation("PUT replies/rating")
    def rate_reply(self, decision: int | None = None, *, useful: bool) -> int:
        """Judge the way in which a reply was made; by default, the last. Returns its decision."""
        core = self._core
        reply = (
            next(iter(core.replies.latest(1)), None)
            if decision is None
            else core.replies.of(decision)
        )
        if reply is None:
            raise NotFoundError("there is no such reply" if decision else "there is no reply yet")
        rate(core, reply, useful=useful)
        core.driver.cycle_until(lambda: not core.decisions.has_credit_due())
        return reply.decision

    def progress(self) -> Progress:
        """The part of `status` that is cheap enough to ask for often."""
        return self._memory.progress()
