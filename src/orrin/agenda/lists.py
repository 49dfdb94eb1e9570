"""The user's lists. The to-dos include the open tasks in notes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from orrin.agenda.marks import Marks
from orrin.agenda.tasks import tasks_in
from orrin.agenda.types import TO_DO, Item
from orrin.base.errors import InputError, NotFoundError
from orrin.base.ids import is_id
from orrin.base.store import Migration, Store
from orrin.base.text.display import printable
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.secrets import mask_secrets
from orrin.base.text.words import words

MIGRATIONS = (
    Migration(
        "agenda.lists",
        """CREATE TABLE list_items (
            id INTEGER PRIMARY KEY AUTOINCREMENT, list TEXT NOT NULL, text TEXT NOT NULL, day TEXT
        )""",
    ),
)

MOST_ITEMS = 5000
LONGEST_ITEM, LONGEST_NAME = 500, 40

_SAME_LIST = {
    "shopping": re.compile("shop(?:ping)?|grocer(?:y|ies)(?: shopping)?"),
    TO_DO: re.compile("(?:things )?to[- ]?do'?s?|tasks?|chores?|errands?|"),
}


def list_called(name: str) -> str:
    """
    >>> list_called("Grocery list"), list_called("todo"), list_called("Packing")
    ('shopping', 'to-do', 'packing')
    """
    name = re.sub(r" ?\blist$", "", " ".join(printable(name).casefold().split()))
    return next((usual for usual, same in _SAME_LIST.items() if same.fullmatch(name)), name)


@dataclass(frozen=True)
class Lists:
    store: Store
    marks: Marks

    def own(self) -> list[Item]:
        """Those in the store, oldest first."""
        return [
            Item(id=id_, list=name, text=text, due=day and date.fromisoformat(day))
            for id_, name, text, day in self.store.rows("SELECT * FROM list_items ORDER BY id")
        ]

    def all(self) -> list[Item]:
        noted = (task for memory in self.marks.marked("task", 0) for task in tasks_in(memory))
        return [*self.own(), *noted]

    def add(self, name: str, text: str, due: date | None = None) -> tuple[Item, bool]:
        """Also whether it is new to the list."""
        name, text = (
            mask_secrets(list_called(name)),
            " ".join(mask_secrets(printable(text)).split()),
        )
        if not text or len(text) > LONGEST_ITEM or len(name) > LONGEST_NAME:
            raise InputError(
                f"an item has 1 to {LONGEST_ITEM} characters, and a name {LONGEST_NAME}"
            )
        with self.store.transaction():
            items = self.own()
            for each in items:
                if (each.list, each.due, words(each.text) or each.text) == (
                    name,
                    due,
                    words(text) or text,
                ):
                    return each, False
            if len(items) >= MOST_ITEMS:
                raise InputError(f"your lists already hold {MOST_ITEMS:,} items")
            insert = "INSERT INTO list_items VALUES (NULL, ?, ?, ?) RETURNING id"
            id_ = self.store.write(insert, name, text, due and str(due))
        return Item(id=id_, list=name, text=text, due=due), True

    def remove(self, ids: Iterable[int]) -> None:
        with self.store.transaction():
            for id_ in ids:
                delete = "DELETE FROM list_items WHERE id = ? RETURNING id"
                if not (is_id(id_) and self.store.write(delete, id_)):
                    raise NotFoundError(f"there is no item {id_}")

    def forget(self, forgotten: Forgotten) -> None:
        for column in ("list", "text"):
            self.store.rewrite("list_items", column, forgotten.unquote)
