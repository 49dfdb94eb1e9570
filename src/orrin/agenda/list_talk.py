"""Lists in conversation."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from orrin.agenda.list_edits import Edit
from orrin.agenda.list_wording import (
    LONGEST,
    goes_on_after_its_list,
    item_terms,
    list_in,
    names_a_part,
    names_another,
    new_items_in,
    new_list_in,
    place_in,
    plainly_adds,
    respelt,
    split_items,
)
from orrin.agenda.lists import Lists
from orrin.agenda.types import TO_DO, Item
from orrin.base.clock import Clock
from orrin.base.errors import NotFoundError, UnclearError
from orrin.base.text.display import count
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

_UNCLEAR = "list.unclear"
_SHOPPING = re.compile(r"(?i)\b(?:buy|out of|low on|no more|shop|store|supermarket)\b")
_A_CHORE = re.compile(r"(?i)(?:i|we) (?:need|have) to (?!know|see|hear|check)(?!.*\blist)")
_WHETHER = re.compile(r"(?i)(?:is|are|do|does|did|have)\b|.*\b(?:whether|if)\b")
_OF_TAKING_OFF = re.compile(r"(?i)\b(?:off|remove|delete|clear|empt|tick|cross|done|drop|erase)")
_TAKING_OFF = re.compile(
    r"(?i)(?:clear|empty|wipe|remove|delete|erase|scratch|strike|drop|replace|keep only) "
    r"(?!.*\b(?:add|put) )"
)
_OFF_A_LIST = re.compile(
    r"(?i)(?:(?:take|remove|scratch|strike|drop) .+ (?:off|from)"
    r"|(?:i|we) (?:don'?t|do not|no longer) need .+ on)"
    r" (?:the|my) (?:[\w-]+ )?list(?: any ?more)?"
)
_TICKING = re.compile(r"(?i)\b(?:cross|tick|check)\b.* off\b|\bmark\b.*\b(?:done|complete|finish)")
_OF_A_TASK = re.compile(r"(?i)\b(?:do|doing|done|work|finish|jobs?)\b")
_ADDS_BARELY = re.compile(r"(?i)add (?!.* (?:to|on|in|into|onto) ).+")
_CLEAR_IT = re.compile(r"(?i)(?:clear|empty|wipe) (?:it|that)")
_HOW_MANY = re.compile(r"(?i)how many |count ")
_SEVERAL = re.compile(",| and ")
_OR_ADD = re.compile(r"(?i)\bif not\b.{0,20}\b(?:add|put) (?:it|them)\b")


@dataclass(frozen=True)
class ListTalk:
    lists: Lists
    memories: Memories
    clock: Clock

    def __iter__(self) -> Iterator[Intent]:
        intent = declared(
            __package__, verbatim=True, function="lists", shown_by="list.show", otherwise=_UNCLEAR
        )
        yield Intent(
            name=_UNCLEAR,
            does="change a list",
            examples=(),
            respond=self._ask,
            verbatim=True,
            function="show_lists",
            only_reads=True,
        )
        yield intent(
            "list.add",
            "add to a list",
            self._add,
            slots={"items": Slot(new_items_in, ask="What shall I add?")},
            applies=self._has_a_list,
            recognises=_says_to_add,
            follows_up=True,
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
            otherwise="",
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
            applies=_is_of_a_whole_list,
        )

    def _has_a_list(self, message: Message) -> bool:
        if _TAKING_OFF.match(plainly(message.text[:LONGEST])):
            return False
        is_named = any(list_in(each) is not None for each in (message.text, message.topic))
        return is_named or bool(_A_CHORE.match(message.text))

    def _has_an_item(self, message: Message) -> bool:
        text = message.text[:LONGEST]
        is_listed = (list_in(text) is not None or _TICKING.search(text)) and item_terms(text)
        return bool(is_listed or _named(text, self.lists.all()) or self._by_place(message))

    def _ask(self, message: Message, _moment: Moment) -> Response:
        """It is about a list, but names none, or nothing that is on one."""
        text = plainly(message.text[:LONGEST])
        if items := new_items_in(text) if _ADDS_BARELY.fullmatch(text) else None:
            name = self._list_meant(message) or "shopping"
            texts = split_items(items, are_tasks=name == TO_DO)
            question = f"Shall I add “{items}” to your {name} list?"
            edit = Edit(adds=tuple(Item(id=None, list=name, text=each) for each in texts))
            return Response(question, offer=edit.offer(question))
        return Response(
            "I have changed nothing. Name the item and its list, as in “add milk to the shopping "
            "list” or “take milk off the list”."
        )

    def _add(self, message: Message, _moment: Moment) -> Response:
        if goes_on_after_its_list(message.text):
            raise UnclearError("I have added nothing, as more follows. Say one thing at a time.")
        name = self._list_meant(message) or TO_DO
        texts = split_items(message.slots["items"], are_tasks=name == TO_DO)
        results = [
            self.lists.add(name, *self._with_due_date(text, name, message)) for text in texts
        ]
        added, known = (
            [item for item, is_new in results if is_new is new] for new in (True, False)
        )
        lines = [f"Added to your {name} list: {_joined(added)}."] * bool(added)
        lines += [f"Already on your {name} list: {_joined(known)}."] * bool(known)
        undo = Edit(removes=tuple(added)).offer()
        return Response(" ".join(lines), topic=f"the {name} list", undo=undo)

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
            spoken_of = "" if _OF_A_TASK.search(message.text) else list_in(message.topic)
            name = "shopping" if _SHOPPING.search(message.text) else spoken_of or TO_DO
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
        if _HOW_MANY.match(message.text):
            lines.append(f"{count(len(items), 'item')}.")
        shown = _in_order(items)[:MOST_SHOWN]
        for heading in dict.fromkeys(each.list for each in shown):
            lines += [f"Your {heading} list:", *(f"- {e}" for e in shown if e.list == heading)]
        if more := len(items) - len(shown):
            lines.append(f"and {more:,} more; see `orrin lists`")
        sources = self.memories.get(list(dict.fromkeys(e.memory for e in shown if e.memory)))
        return Response("\n".join(lines), sources, topic=f"the {name} list" if name else "")

    def _tick(self, message: Message, _moment: Moment) -> Response:
        return self._take_off(message, "Ticked off")

    def _remove(self, message: Message, _moment: Moment) -> Response:
        return self._take_off(message, "Removed")

    def _by_place(self, message: Message) -> Item | None:
        """As in "the second one", straight after a list was shown."""
        is_shown = message.slots.get("follows") == "list.show"
        if not is_shown or (place := place_in(message.text)) is None:
            return None
        name = list_in(message.topic)
        shown = _in_order([each for each in self.lists.all() if each.list == name])[:MOST_SHOWN]
        return shown[place] if -len(shown) <= place < len(shown) else None

    def _take_off(self, message: Message, done: str) -> Response:
        name, text, placed = self._list_named(message.text), message.text, self._by_place(message)
        items = [each for each in self.lists.all() if name in ("", each.list)]
        found, text = ([placed], placed.text) if placed else (_named(text, items), text)
        _refuse_a_proviso(text, found)
        if not found:
            raise NotFoundError(
                f"there is no such item on your {f'{name} list' if name else 'lists'}"
            )
        if not (own := [each for each in found if each.id]):
            return Response(f"That is in {found[0].source}, and I do not change your notes.")
        said = set(terms(text))
        # A word or two picks out a task, but "butter" is not "peanut butter".
        is_one_task = not own[1:] and own[0].list == TO_DO and not _SEVERAL.search(own[0].text)
        is_in_doubt = not (is_one_task or said >= set(terms(own[0].text)))
        is_another = names_another(text, (each.text for each in found))
        if len({e.list for e in own}) > 1 or is_in_doubt or is_another:
            choices = " or ".join(f"“{e.text}” on the {e.list} list" for e in own[:4])
            raise UnclearError(f"Do you mean {choices}? Say it again with that.")
        self.lists.remove(each.id for each in own if each.id)
        undo = Edit(adds=tuple(own)).offer()
        return Response(f"{done}: {_joined(own)}.", topic=f"the {own[0].list} list", undo=undo)

    def _clear(self, message: Message, _moment: Moment) -> str | Response:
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
        undo = Edit(adds=tuple(gone)).offer()
        text = f"Emptied your {name} list: {_joined(gone)}.{' “Undo” puts it back.' * bool(undo)}"
        return Response(text, topic=f"the {name} list", undo=undo)

    def _list_meant(self, message: Message) -> str:
        """For "my list": the one that the words suggest, was last spoken of, or is the only one."""
        names = {each.list for each in self.lists.own()}
        hinted = "shopping" if _SHOPPING.search(message.text) else list_in(message.topic)
        return self._list_named(message.text) or hinted or (names.pop() if len(names) == 1 else "")

    def _list_named(self, text: str) -> str:
        name = list_in(text)
        return respelt(name, {each.list for each in self.lists.own()}) if name else ""


def _is_of_a_whole_list(message: Message) -> bool:
    is_named = list_in(message.text) is not None
    is_meant = is_named or (list_in(message.topic) and _CLEAR_IT.fullmatch(plainly(message.text)))
    return bool(is_meant) and not item_terms(message.text)


def _in_order(items: Sequence[Item]) -> list[Item]:
    return sorted(items, key=lambda each: (each.list, each.due or date.max))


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
    return bool(if_missing) or plainly_adds(plainly(message.text[:LONGEST]), message.topic)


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
