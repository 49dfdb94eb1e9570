"""`agent.say`"""

import re
from typing import TYPE_CHECKING

from orrin.core.operations import FeatureRef, Operations, operation
from orrin.values import percepts
from orrin.values.reports import Reply

if TYPE_CHECKING:
    from orrin.conversation.wiring import ConversationFeature
    from orrin.memory.wiring import MemoryFeature


class ConversationOperations(Operations):
    _conversation: "FeatureRef[ConversationFeature]" = FeatureRef("conversation")
    _memory: "FeatureRef[MemoryFeature]" = FeatureRef("memory")

    @operation("POST say")
    def say(self, text: str) -> Reply:
        """The message is committed before it is answered, and is answered even after a crash."""
        core, text = self._core, self._memory.accepted(text)
        self._conversation.prepare_for(text)
        with core.reply_priority.held():
            message = core.inbox.post(percepts.message(text, core.clock.time()))
            core.driver.cycle_until(lambda: self._is_answered(message))
        reply = core.replies.to(message)
        assert reply is not None
        turn = self._conversation.turns.of(message)
        name = turn.intent if turn else core.decisions.get(reply.decision).chosen  # as for a skill
        sources = self._memory.memories.get(reply.sources)
        return Reply(reply.text, reply.decision, sources, re.split("[.:]", name)[0])

    def _is_answered(self, message: int) -> bool:
        for feature in self._core.features.values():
            feature.finish_reply(message)
        return bool(self._core.replies.to(message)) and not self._memory.erasures.is_pending()
