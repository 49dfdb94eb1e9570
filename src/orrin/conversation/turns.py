"""How each recent message was taken, and the wordings that the user has taught."""

from dataclasses import dataclass, field, replace

from orrin.base import codec
from orrin.base.clock import DAY, MINUTE
from orrin.base.store import Migration, Store
from orrin.base.text.forgotten import Forgotten
from orrin.conversation.pronouns import Referents
from orrin.values.intents import Offer

MIGRATIONS = (
    Migration(
        "conversation.turns",
        """CREATE TABLE turns (message INTEGER PRIMARY KEY, time REAL NOT NULL, turn TEXT NOT NULL);
        CREATE TABLE taught_wordings (
            id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL UNIQUE, intent TEXT NOT NULL
        )""",
    ),
)

STANDS_FOR = 10 * MINUTE
"""For so long, a message may carry on from the one before."""

MOST_TAUGHT = 200
LONGEST_TAUGHT = 300

_LOOKS_BACK = 20
_OF_NOTHING = ("courtesy", "help", "self", "unsure", "unsupported")


@dataclass(frozen=True, slots=True)
class Turn:
    intent: str = ""
    referents: Referents = field(default_factory=Referents)
    text: str = ""
    """The message, if nothing came of it and the next may complete it."""
    offers: tuple[str, ...] = ()
    """The intents that the user was asked to pick from."""
    lacks: str = ""
    """The slot that the user was asked for."""
    decision: int = 0
    offer: Offer | None = None
    undo: Offer | None = None
    asked: tuple[str, ...] = ()
    """What a follow-up would go on from."""


class Turns:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, message: int, time: float, turn: Turn) -> None:
        insert = "INSERT OR REPLACE INTO turns VALUES (?, ?, ?)"
        self._store.write(insert, message, time, codec.dump(turn))

    def of(self, message: int) -> Turn | None:
        saved = self._store.value("SELECT turn FROM turns WHERE message = ?", message)
        return codec.load(Turn, saved) if saved else None

    def intent_of(self, decision: int) -> str:
        """Empty if the message is no longer kept."""
        select = "SELECT turn ->> 'intent' FROM turns WHERE turn ->> 'decision' = ?"
        return self._store.value(select, decision) or ""

    def before(self, time: float) -> Turn:
        """The last, or an empty one if that is too long ago."""
        for at, saved in self._store.rows(
            "SELECT time, turn FROM turns ORDER BY message DESC LIMIT 1"
        ):
            if 0 <= time - at <= STANDS_FOR:
                return codec.load(Turn, saved)
        return Turn()

    def last_family(self) -> str:
        """Of the latest message that was about something, however long ago."""
        recent = self._store.rows(
            "SELECT turn ->> 'intent' FROM turns ORDER BY message DESC LIMIT ?", _LOOKS_BACK
        )
        families = ((intent or "").partition(".")[0] for (intent,) in recent)
        return next((each for each in families if each not in _OF_NOTHING), "")

    def offer(self, message: int, intents: tuple[str, ...]) -> None:
        if turn := self.of(message):
            saved = codec.dump(replace(turn, offers=intents))
            self._store.write("UPDATE turns SET turn = ? WHERE message = ?", saved, message)

    def teach(self, text: str, intent: str) -> None:
        if len(text) <= LONGEST_TAUGHT:
            self._store.write("REPLACE INTO taught_wordings VALUES (NULL, ?, ?)", text, intent)
            latest = "SELECT id FROM taught_wordings ORDER BY id DESC LIMIT ?"
            self._store.write(
                f"DELETE FROM taught_wordings WHERE id NOT IN ({latest})", MOST_TAUGHT
            )

    def taught(self) -> dict[str, str]:
        return dict(self._store.rows("SELECT text, intent FROM taught_wordings ORDER BY id"))

    def blank(self) -> None:
        """Leave none of the user's words in any turn."""
        self._store.rewrite("turns", "turn", lambda s: codec.dump(Turn(codec.load(Turn, s).intent)))

    def forget(self, forgotten: Forgotten) -> None:
        self.blank()
        gone = [(text,) for text in self.taught() if forgotten.scrub(text) != text]
        self._store.write_many("DELETE FROM taught_wordings WHERE text = ?", gone)

    def expire(self, now: float) -> None:
        self._store.write("DELETE FROM turns WHERE time < ?", now - DAY)
