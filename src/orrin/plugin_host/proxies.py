"""A plug-in's functions, peers and intents, in the shapes that the loop knows."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from orrin.base.text.display import printable
from orrin.core.peers.auditors import remark
from orrin.plugin_host._messages import Ran
from orrin.plugin_host.plugin import Plugin, tidy
from orrin.values.functions import Moment, Spec
from orrin.values.intents import Intent, Message, Slot
from orrin.values.outcomes import Done, Effect, EffectKind, Failed, Outcome
from orrin.values.peers import View
from orrin.values.percepts import REPORTABLE, Percept, Post
from orrin.values.regulation import Signal
from orrin.values.workspace import Candidate

_REMEMBERED = 1000


class FunctionProxy:
    """It gets one turn at an event, and cannot keep from the user what they might be told."""

    def __init__(self, post: Post, plugin: Plugin, spec: Spec) -> None:
        self._post = post
        self._had_turn: deque[int] = deque(maxlen=_REMEMBERED)
        self.bind(plugin, spec)

    def bind(self, plugin: Plugin, spec: Spec) -> None:
        """It stays in the registry when plug-ins are loaded again."""
        self._plugin, self._name = plugin, spec.name
        self.spec = replace(spec, name=f"{plugin.name}.{spec.name}")

    def applies(self, moment: Moment) -> bool:
        if not moment.percepts or any(_key(p) in self._had_turn for p in moment.percepts):
            return False
        return bool(self._plugin.call(bool, "applies", self._name, moment))

    def run(self, moment: Moment) -> Outcome:
        plugin = self._plugin
        self._had_turn.extend(map(_key, moment.percepts))
        ran = plugin.call(Ran, "run", self._name, moment)
        if ran is None or ran.failed:
            return Failed(tidy(ran.summary) if ran else "`orrin status` has the fault")
        unsettled = [each for each in moment.percepts if each.intensity >= REPORTABLE]
        effects: tuple[Effect, ...] = ()
        if ran.event:
            found = plugin.percept(ran.event)
            superseded = [p for p in unsettled if _matter(p) == _matter(found)]
            unsettled = [p for p in unsettled if p not in superseded]
            if superseded:  # a rating finds its way back to this function by the theme
                found = replace(found, theme=superseded[0].theme)
            self._had_turn.append(_key(found))
            self._post(found)
            effects = (_finding(found),)
        for percept in unsettled:
            self._post(replace(percept, urge=None, surprise=0.0))
        return Done(tidy(ran.summary), effects)


def _matter(percept: Percept) -> tuple[str, str]:
    return percept.origin, percept.subject


def _finding(found: Percept) -> Effect:
    return Effect(EffectKind.FINDING, found.quote, (found.origin,), found.intensity, found.theme)


def _key(percept: Percept) -> int:
    return hash((percept.theme, percept.time))


def remarks(plugin: Plugin, view: View) -> Iterator[Candidate]:
    for name in plugin.manifest.peers:
        for text in map(tidy, plugin.call(list[str], "observe", name, view) or ()):
            said = f"{plugin.name}: {text}"
            yield remark(f"{plugin.name}.{name}", text, said, Signal.UNCERTAINTY, 0.05)


def intents_of(plugin: Plugin) -> Iterator[Intent]:
    def read(name: str, slot: str, text: str) -> str | None:
        return plugin.call(str, "slot", name, (slot, text)) or None

    def respond(name: str, message: Message, _moment: Moment) -> str:
        slots = {slot: message.slots[slot] for slot in plugin.manifest.intents[name].asks}
        text = plugin.call(str, "respond", name, (message.text, slots))
        return tidy(text) if text else f"{plugin.name} gave no reply. `orrin status` has any fault."

    for name, each in plugin.manifest.intents.items() if plugin.is_active else ():
        yield Intent(
            name=f"plugin.{plugin.name}.{name}",
            does=printable(each.does[:200]),
            examples=tuple(map(printable, each.examples)),
            slots={s: Slot(partial(read, name, s), printable(ask)) for s, ask in each.asks.items()},
            respond=partial(respond, name),
        )
