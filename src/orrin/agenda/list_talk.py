"""Lists in conversation."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from orrin.agenda.list_wording import (
    LONGEST,
    goes_on_after_its_list,
    item_terms,
    list_in,
    names_a_part,
    names_another,
    new_items_in,
    new_list_in,
    plainly_adds,
    respelt,
)
from orrin.agenda.lists import Lists
from orrin.agenda.types import TO_DO, Item
from orrin.base.clock import Clock
from orrin.base.errors import NotFoundError, UnclearError
from orrin.base.text.words import terms
from orrin.goals.language.provisos import has_a_proviso
from orrin.goals.language.requests import plainly
from orrin.goals.timing.days import possible_days
from orrin.goals.timing.locate import locate_within
from orrin.goals.timing.phrases import read
from orrin.memory.memories import Memories
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response, Slot, declared

MOST_SHOWN = 40

_SHOPPING = re.compile(r"(?i)\b(?:buy|out of|low on|no more|shop|store|supermarket)\b")
_A_CHORE = re.compile(r"(?i)(?:i|we) (?:need|have) to (?!know|see|hear|check)(?!.*\blist)")
_WHETHER = re.compile(r"(?i)(?:is|are|do|does|did|have)\b|.*\b(?:whether|if)\b")
_OF_TAKING_OFF = re.compile(r"(?i)\b(?:off|remove|delete|clear|empt|tick|cross|done|drop|erase)")
_TAKING_OFF = re.compile(
    r"(?i)(?:clear|empty|wipe|remove|delete|erase|keep only) (?!.*\b(?:add|put) )"
)
_OFF_A_LIST = re.compile(
    r"(?i)(?:(?:take|remove) .+ (?:off|from)|(?:i|we) (?:don'?t|do not|no longer) need .+ on)"
    r" (?:the|my) (?:[\w-]+ )?list(?: any ?more)?"
)
_OR_ADD = re.compile(r"(?i)\bif not\b.{0,20}\b(?:add|put) (?:it|them)\b")


@dataclass(frozen=True)
class ListTalk:
    lists: Lists
    memories: Memories
    clock: Clock

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(__package__, verbatim=True, function="lists", shown_by="list.show")
        yield intent(
            "list.add",
            "add to a list",
            self._add,
            slots={"items": Slot(new_items_in, ask="What shall I add?")},
            applies=self._has_a_list,
            recognises=_says_to_add,
        )
        yield Intent(
            name="list.start",
            does="start a list",
            examples=(),
            respond=_start,
            recognises=lambda message: new_list_in(message.text) is not None,
            verbatim=True,
            function="show_lists",
            only_reads=True,
        )
        yield intent(
            "list.show",
            "show a list or your to-dos",
            self._show,
            applies=lambda m: not _A_CHORE.match(m.text),
            function="show_lists",
            only_reads=True,
        )
        yield intent("list.tick", "tick something off", self._tick, applies=self._has_an_item)
        yield intent(
            "list.remove",
            "take something off a list",
            self._remove,
            applies=self._has_an_item,
            recognises=lambda m: bool(
                _OFF_A_LIST.fullmatch(plainly(m.text[:LONGEST]))
                and _named(m.text, self.lists.own())
            ),
        )
        yield intent(
            "list.clear",
            "empty a list",
            self._clear,
            applies=lambda m: list_in(m.text) is not None and not item_terms(m.text),
        )

    def _has_a_list(self, message: Message) -> bool:
        if _TAKING_OFF.match(plainly(message.text[:LONGEST])):
            return False
        is_named = any(list_in(each) is not None for each in (message.text, message.topic))
        return is_named or bool(_A_CHORE.match(message.text))

    def _has_an_item(self, message: Message) -> bool:
        is_listed = list_in(message.text) is not None and item_terms(message.text)
        return bool(is_listed or _named(message.text, self.lists.all()))

    def _add(self, message: Message, _moment: Moment) -> Response:
        if goes_on_after_its_list(message.text):
            raise UnclearError("I have added nothing, as more follows. Say one thing at a time.")
        name = self._list_meant(message) or TO_DO
        borders = r" *; *" if name == TO_DO else r" *[,;] *(?:and )?| and "
        texts = filter(None, re.split(borders, message.slots["items"]))
        results = [
            self.lists.add(name, *self._with_due_date(text, name, message)) for text in texts
        ]
        added, known = (
            [item for item, is_new in results if is_new is new] for new in (True, False)
        )
        lines = [f"Added to your {name} list: {_joined(added)}."] * bool(added)
        lines += [f"Already on your {name} list: {_joined(known)}."] * bool(known)
        return Response(" ".join(lines), topic=f"the {name} list")

    def _with_due_date(self, text: str, name: str, message: Message) -> tuple[str, date | None]:
        after = re.search(r"(?i)\blist,? (?:for |due )?(.+?)\W*$", message.text)
        found = locate_within(re.sub(r"(?i) due\b", "", text))
        for task, when in ((found.task, found.when), (text, after[1] if after else "")):
            slots = read(when) if name == TO_DO else None
            if slots and slots.names_a_day and not (slots.every or slots.shift):
                with suppress(UnclearError):
                    day = possible_days(slots, self.clock.now().date())[0]
                    return text if slots.times else task, day
        return text, None

    def _show(self, message: Message, _moment: Moment) -> Response:
        items, name = self.lists.all(), self._list_named(message.text)
        if not name and list_in(message.text) is None and "lists" not in message.text.lower():
            name = "shopping" if _SHOPPING.search(message.text) else TO_DO
            if _OF_TAKING_OFF.search(message.text):
                name = next((each.list for each in _named(message.text, items)), "")
        items = [each for each in items if name in ("", each.list)]
        if not items:
            return Response(f"Your {name} list is empty." if name else "Your lists are empty.")
        lines = []
        if _WHETHER.match(message.text) and item_terms(message.text):
            found = _named(message.text, items)
            if _OF_TAKING_OFF.search(message.text):
                lines += [f"Still there: {_joined(found)}."] * bool(found)
            else:
                lines.append(f"Yes: {_joined(found)}." if found else "No.")
        items.sort(key=lambda each: (each.list, each.due or date.max))
        shown = items[:MOST_SHOWN]
        for heading in dict.fromkeys(each.list for each in shown):
            lines += [f"Your {heading} list:", *(f"- {e}" for e in shown if e.list == heading)]
        if more := len(items) - len(shown):
            lines.append(f"and {more:,} more; see `orrin lists`")
        sources = self.memories.get(list(dict.fromkeys(e.memory for e in shown if e.memory)))
        return Response("\n".join(lines), sources, topic=f"the {name} list" if name else "")

    def _tick(self, message: Message, _moment: Moment) -> str:
        return self._take_off(message, "Ticked off")

    def _remove(self, message: Message, _moment: Moment) -> str:
        return self._take_off(message, "Removed")

    def _take_off(self, message: Message, done: str) -> str:
        name = self._list_named(message.text)
        found = _named(message.text, [e for e in self.lists.all() if name in ("", e.list)])
        _refuse_a_proviso(message.text, found)
        if not found:
            raise NotFoundError(
                f"there is no such item on your {f'{name} list' if name else 'lists'}"
            )
        if not (own := [each for each in found if each.id]):
            return f"That is in {found[0].source}, and I do not change your notes."
        said = set(terms(message.text))
        # A word or two picks out a task, but "butter" is not "peanut butter".
        is_in_doubt = (own[1:] or own[0].list != TO_DO) and not said >= set(terms(own[0].text))
        is_another = names_another(message.text, (each.text for each in found))
        if len({e.list for e in own}) > 1 or is_in_doubt or is_another:
            choices = " or ".join(f"“{e.text}” on the {e.list} list" for e in own[:4])
            raise UnclearError(f"Do you mean {choices}? Say it again with that.")
        self.lists.remove(each.id for each in own if each.id)
        return f"{done}: {_joined(own)}."

    def _clear(self, message: Message, _moment: Moment) -> str:
        _refuse_a_proviso(message.text, ())
        if not (name := self._list_meant(message)):
            raise UnclearError("Which list? Say it again with its name.")
        if names_a_part(message.text):
            raise UnclearError(
                "I have changed nothing, as that may mean only some of it. What you tick off is "
                f"gone already. Name what is to go, or say “empty my {name} list”."
            )
        gone = [each for each in self.lists.own() if each.list == name]
        self.lists.remove(each.id for each in gone if each.id)
        if not gone:
            return f"I keep nothing on your {name} list."
        items = "; ".join(f"{e.text} due {e.due}" if e.due else e.text for e in gone)
        return f"Emptied your {name} list. To undo that, say “add {items} to my {name} list”."

    def _list_meant(self, message: Message) -> str:
        """For "my list": the one that the words suggest, was last spoken of, or is the only one."""
        names = {each.list for each in self.lists.own()}
        hinted = "shopping" if _SHOPPING.search(message.text) else list_in(message.topic)
        return self._list_named(message.text) or hinted or (names.pop() if len(names) == 1 else "")

    def _list_named(self, text: str) -> str:
        name = list_in(text)
        return respelt(name, {each.list for each in self.lists.own()}) if name else ""


def _start(message: Message, _moment: Moment) -> Response:
    name = new_list_in(message.text)
    text = f"A list starts with its first item. Say “add … to my {name or 'packing'} list”."
    return Response(text, topic=f"the {name} list" if name else "")


def _refuse_a_proviso(text: str, named: Sequence[Item]) -> None:
    if has_a_proviso(text, [" ".join(f"{e.text} {e.list}" for e in named)]):
        raise UnclearError(
            "I have changed nothing, as that has an exception. Name only what is to go, as in "
            "“take eggs and rice off the list”."
        )


def _says_to_add(message: Message) -> bool:
    if_missing = _OR_ADD.search(message.text[:LONGEST]) and list_in(message.text)
    return bool(if_missing) or plainly_adds(message.text, message.topic)


def _named(text: str, items: Sequence[Item]) -> list[Item]:
    """Those named in full, but for one whose words are part of another's; or else in part."""
    said, wanted = set(terms(text)), item_terms(text)
    worded = [(item, set(terms(item.text))) for item in items]
    whole = [(item, own) for item, own in worded if own and own <= said]
    if whole:
        return [item for item, own in whole if not any(own < other for _, other in whole)]
    return [item for item, own in worded if wanted and wanted <= own]


def _joined(items: Sequence[Item]) -> str:
    return ", ".join(map(str, items))
