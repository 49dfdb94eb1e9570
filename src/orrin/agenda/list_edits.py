"""Changes to the lists that can be offered before they are made, and undone after."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from orrin.agenda.list_wording import LONGEST, item_terms, list_in
from orrin.agenda.lists import Lists, list_called
from orrin.agenda.spans import day_in
from orrin.agenda.types import TO_DO, Item
from orrin.base import codec
from orrin.base.clock import Clock
from orrin.base.errors import UnclearError
from orrin.base.text.words import terms
from orrin.goals.language.requests import plainly
from orrin.goals.language.tasks import deeds_in, is_done_by
from orrin.goals.timing.phrases import as_time, read
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Offer, Response

_MOST_UNDONE = 200
_RUN_OUT = re.compile(
    r"""(?ix) (?:i|we)(?:'?m|'?re|'?ve|\ am|\ are|\ have)?\ (?:(?:all|nearly|almost)\ )?
    (?:(?:r[au]n\ |running\ )?(?:out\ of|low\ on)|need\ more)
    \ (?!the\b|town|work|office|time|here)(?P<item>\w+(?:\ \w+){0,2})"""
)
_NOT_NEEDED = re.compile(r"(?i)(?:i|we) (?:don'?t|do not|no longer) need (?P<item>.+)")
_GOT = re.compile(r"(?i)(?:got|bought|picked up|purchased) ")
_CHANGE = re.compile(
    r"""(?ix) (?:(?P<move>move)|(?P<rename>rename)|change|replace|swap)\ (?P<old>.+?)
    \ (?:to|with|for|onto)\ (?P<new>.+?)(?:\ on\ (?:the|my)\ (?:[\w-]+\ )?list)?"""
)


@dataclass(frozen=True, slots=True)
class Edit:
    removes: tuple[Item, ...] = ()
    adds: tuple[Item, ...] = ()

    def offer(self, question: str = "") -> Offer | None:
        is_modest = 0 < len(self.removes) + len(self.adds) <= _MOST_UNDONE
        return Offer("list.edit", codec.dump(self), question) if is_modest else None


@dataclass(frozen=True)
class ListEdits:
    lists: Lists
    clock: Clock

    def __iter__(self) -> Iterator[Intent]:
        yield Intent(
            name="list.edit",
            does="change a list as I had offered to",
            examples=(),
            respond=lambda message, _: self._make(codec.load(Edit, message.text)),
            suggests=self._suggested_by,
            verbatim=True,
            function="lists",
        )
        yield Intent(
            name="list.change",
            does="reword or move an item, or rename a list",
            examples=(),
            respond=self._change,
            recognises=lambda message: bool(self._change_in(message.text)),
            verbatim=True,
            function="lists",
        )

    def _change(self, message: Message, _moment: Moment) -> Response:
        return self._make(self._change_in(message.text) or Edit())

    def _make(self, edit: Edit) -> Response:
        self.lists.remove(each.id for each in edit.removes if each.id)
        results = [self.lists.add(each.list, each.text, each.due) for each in edit.adds]
        lines = [
            *_by_list("Off", edit.removes),
            *_by_list("On", [item for item, _ in results]),
        ]
        undo = Edit(tuple(item for item, is_new in results if is_new), edit.removes).offer()
        last, *_ = (*edit.adds, *edit.removes)
        return Response(" ".join(lines), topic=f"the {last.list} list", undo=undo)

    def _change_in(self, text: str) -> Edit | None:
        """Only of a list, or of one item, that is there under those very words."""
        if not (found := _CHANGE.fullmatch(plainly(text[:LONGEST]))):
            return None
        own, old, new = self.lists.own(), found["old"], found["new"]
        if (name := list_in(old)) and found["rename"] and not item_terms(old):
            items = [each for each in own if each.list == name]
            changed = [replace(e, list=list_in(new) or list_called(new)) for e in items]
        else:
            items = [each for each in own if _is_called(each, old)]
            moves = bool(found["move"])
            changed = [self._changed(items[0], new, moves=moves)] if len(items) == 1 else []
        return Edit(tuple(items), tuple(changed)) if changed and changed != items else None

    def _changed(self, item: Item, new: str, *, moves: bool) -> Item:
        if name := list_in(new):
            return replace(item, list=name)
        if read(new):
            with suppress(UnclearError):
                due = day_in(new, self.clock.now().date())
                return replace(item, due=due) if due and item.list == TO_DO else item
        return item if moves or as_time(new) else replace(item, text=new)

    def _suggested_by(self, statement: Message) -> Offer | None:
        text = plainly(statement.text[:LONGEST])
        deeds, spared, found = deeds_in(text), _NOT_NEEDED.fullmatch(text), _RUN_OUT.fullmatch(text)
        own = self.lists.own() if deeds or spared or found else []
        told = set(terms(deeds))
        unwanted = set(terms(spared["item"])) if spared else told if _GOT.match(deeds) else set()
        if done := tuple(each for each in own if _is_over(each, told, unwanted)):
            names = " and ".join(f"“{each.text}”" for each in done)
            return Edit(removes=done).offer(f"Shall I take {names} off your {done[0].list} list?")
        to_buy = [set(terms(each.text)) for each in own if each.list == "shopping"]
        if not (found and to_buy) or set(terms(found["item"])) in to_buy:
            return None
        item = Item(id=None, list="shopping", text=found["item"])
        return Edit(adds=(item,)).offer(f"Shall I add “{item.text}” to your shopping list?")


def _is_called(item: Item, name: str) -> bool:
    """A task may go by its words less its verb."""
    own = terms(item.text)
    return bool(own) and terms(name) in (own, own[item.list == TO_DO :] or own)


def _is_over(item: Item, deeds: set[str], unwanted: set[str]) -> bool:
    if item.list == TO_DO:
        return is_done_by(item.text, deeds)
    return set() < set(terms(item.text)) <= unwanted


def _by_list(place: str, items: Sequence[Item]) -> Iterator[str]:
    for name in dict.fromkeys(each.list for each in items):
        yield f"{place} your {name} list: {', '.join(str(e) for e in items if e.list == name)}."
