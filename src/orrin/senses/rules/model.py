"""The causal model as the rest of Orrin meets it: stored, and put into words."""

import json
from collections.abc import Callable, Iterable, Iterator

from orrin.base import codec
from orrin.base.clock import DAY
from orrin.base.store import Migration, Store
from orrin.base.text.display import duration, shorten
from orrin.base.text.forgotten import Forgotten
from orrin.senses.rules.mining import MOST_SORTS, Development, RuleMiner, Sort, Turn
from orrin.senses.rules.rule import WINDOW, Rule
from orrin.values import origins
from orrin.values.outcomes import Effect, EffectKind
from orrin.values.payloads import Topic
from orrin.values.percepts import IMPORTANT, REPORTABLE, Happening, Percept, Post, Urge

MIGRATIONS = (
    Migration(
        "world.rules",
        "CREATE TABLE sorts (key TEXT PRIMARY KEY, time REAL NOT NULL, sort TEXT NOT NULL)",
    ),
)

KEPT_FOR = 90 * DAY
AS_FORETOLD = "as foretold"
"""An entity of the percept which says that a known error has come after its warning."""

_LOUDEST_WARNING = 0.7


class CausalModel:
    """Several workers use it. They take turns through the store's transactions."""

    def __init__(self, store: Store, post: Post, confirm: Callable[[Effect], bool]) -> None:
        """`confirm` is given each prediction that came true. Its subject is the warning's theme."""
        self._store = store
        self._post = post
        self._confirm = confirm
        self._cached: RuleMiner | None = None

    def witness(self, happenings: Iterable[Happening]) -> None:
        with self._store.transaction():
            self.announce(self.learn(happenings))

    def learn(self, happenings: Iterable[Happening]) -> list[Development]:
        """It stores nothing, so a replay can leave its clock alone until there is news."""
        miner, self._cached = self._miner(), None  # a fault leaves it to be loaded again
        news = [
            development
            for happening in happenings
            for development in miner.witness(happening)
            if not happening.is_past
        ]
        self._cached = miner
        return news

    def announce(self, developments: Iterable[Development]) -> None:
        with self._store.transaction():
            for development in developments:
                self._announce(development)
            self._save(self._miner())

    def perceive(self, percepts: Iterable[Percept]) -> None:
        """What the user or Orrin says is no event in the world."""
        if happenings := [
            Happening(p.theme, f"“{shorten(p.text, 160)}”", p.origin, p.time, p.intensity)
            for p in percepts
            if origins.is_evidence(p.origin) and p.origin != origins.USER
        ]:
            self.witness(happenings)

    def interrupt(self) -> None:
        with self._store.transaction():
            self._miner().abandon_trials()

    def explain(self, percept: Percept) -> Iterator[tuple[str, str, float]]:
        """Each claim, with the origin of the cause and how well the rule has predicted."""
        with self._store.transaction():
            keys = dict.fromkeys((percept.theme, percept.subject))
            found = [each for key in keys for each in self._miner().causes_of(key, percept.time)]
        for rule, cause, lead in found:
            claim = f"{duration(lead)} earlier came {cause.label}, which this has {_record(rule)}"
            yield claim, cause.origin, rule.reliability

    def regularities(self) -> list[str]:
        with self._store.transaction():
            return [_regularity(*each) for each in self._miner().holding()]

    def standing(self, name: str) -> tuple[int, str, str] | None:
        """A rule's trials, its wording and its cause's origin; None if it does not hold."""
        with self._store.transaction():
            for rule, cause, effect in self._miner().holding():
                if _name(cause, effect) == name:
                    return rule.trials, _regularity(rule, cause, effect), cause.origin
        return None

    def forget(self, forgotten: Forgotten) -> None:
        """A sort whose key gives it away goes, and will be new if it ever comes again."""
        keys = self._store.rows("SELECT key FROM sorts")
        self._store.write_many(
            "DELETE FROM sorts WHERE key = ?",
            [(key,) for (key,) in keys if forgotten.scrub_path(key) != key],
        )
        self._store.rewrite("sorts", "sort", forgotten.scrub_json)
        self._cached = None

    def expire(self, now: float) -> None:
        with self._store.transaction():
            sorts = self._miner().sorts
            for key in [k for k, sort in sorts.items() if sort.latest.time < now - KEPT_FOR]:
                del sorts[key]
            self._store.write(
                "DELETE FROM sorts WHERE key NOT IN (SELECT value FROM json_each(?))",
                json.dumps(list(sorts)),
            )

    def _miner(self) -> RuleMiner:
        if self._cached is None:
            rows = self._store.rows("SELECT sort FROM sorts ORDER BY time")[-MOST_SORTS:]
            self._cached = RuleMiner(codec.load(Sort, saved) for (saved,) in rows)
        return self._cached

    def _save(self, miner: RuleMiner) -> None:
        if not miner.changed:
            return
        changed, miner.changed = sorted(miner.changed), set()
        kept = [miner.sorts[key] for key in changed if key in miner.sorts]
        self._store.write_many(
            "INSERT OR REPLACE INTO sorts VALUES (?, ?, ?)",
            [(sort.latest.key, sort.latest.time, codec.dump(sort)) for sort in kept],
            lazy=True,
        )

    def _announce(self, development: Development) -> None:
        turn, rule = development.turn, development.rule
        cause, effect = development.cause, development.effect
        kind = "rule.foretold" if turn is Turn.CONFIRMED else f"rule.{turn.name.lower()}"
        theme, text = f"{kind}:{_name(cause, effect)}", _regularity(rule, cause, effect)
        if turn is Turn.CONFIRMED:
            evidence = (cause.origin, effect.origin)
            prediction = Effect(EffectKind.PREDICTION, text, evidence, effect.intensity, theme)
            if self._confirm(prediction) and _is_a_known_error(effect):
                self._post(_as_foretold(effect, development.time))
            return
        is_warning = turn is Turn.FORETOLD and rule.is_worth_a_warning()
        loudest = _LOUDEST_WARNING if rule.is_worth_interrupting() else REPORTABLE
        texts = {
            Turn.FOUND: f"Noticed a regularity: {text}",
            Turn.DROPPED: f"No longer holds: {text}",
            Turn.FORETOLD: f"Early warning: {cause.label} has just come. {effect.label} has "
            f"{_record(rule, 'it ')}, after about {duration(rule.lead)}",
        }
        self._post(
            Percept(
                kind=kind,
                text=texts[turn],
                gist=effect.label.partition("”")[0],
                origin=origins.ORRIN,
                theme=theme,
                surprise=0.5 * (turn is Turn.FOUND),
                time=development.time,
                intensity=min(effect.intensity, loudest) if is_warning else 0.25,
                urge=None if is_warning else Urge.EASE_OFF,
                entities=(cause.key,),
                payload=Topic(text, _name(cause, effect)) if turn is Turn.FOUND else None,
            )
        )


def _is_a_known_error(effect: Happening) -> bool:
    """Such a line brings no notice of its own. Any other effect was a percept, and has."""
    return effect.is_a_line and effect.intensity >= IMPORTANT


def _as_foretold(effect: Happening, time: float) -> Percept:
    return Percept(
        kind="log.error",
        text=f"As warned: {effect.label}",
        gist=effect.label.partition("”")[0],
        origin=effect.origin,
        theme=effect.key,
        time=time,
        intensity=effect.intensity,
        entities=(AS_FORETOLD, origins.place(effect.origin)),
    )


def _name(cause: Happening, effect: Happening) -> str:
    return f"{cause.key}>{effect.key}"


def _regularity(rule: Rule, cause: Happening, effect: Happening) -> str:
    return f"{effect.label} has {_record(rule, f'{cause.label} ')}"


def _record(rule: Rule, cause: str = "") -> str:
    return f"followed {cause}within {duration(WINDOW)} {rule.hits} times out of {rule.trials}"
