"""The one way in for code, whoever wrote it: review, check, and only then write."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from hashlib import sha256

from orrin.base.clock import Clock
from orrin.base.errors import SkillError
from orrin.base.store import Store
from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import mask_secrets
from orrin.core.effects.ledger import Ledger
from orrin.skills.examples import has_secret, quoted, texts_of
from orrin.skills.manifest import Manifest
from orrin.skills.sandbox import Sandbox, StoppedError
from orrin.skills.types import Check, Draft, Example, Review, Skill, SkillState, Version
from orrin.skills.writer import Writer, check_name, file_for
from orrin.values.outcomes import Effect, EffectKind

MOST_SKILLS = 2000
ASKED_FOR = 0
"""Stands on the ledger in place of a decision, where it was the user who decided."""

_DIGITS_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


class RefusedError(SkillError):
    """Code was vetoed, or failed its check. `example` is the one that it failed on."""

    def __init__(self, message: str, example: Example | None = None) -> None:
        super().__init__(message)
        self.example = example


def digest(source: bytes) -> str:
    return sha256(source).hexdigest()


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    store: Store
    clock: Clock
    manifest: Manifest
    writer: Writer
    sandbox: Sandbox
    ledger: Ledger
    review: Callable[[Draft], Review]

    def produce_and_check(
        self, draft: Draft, decision: int = ASKED_FOR, *, enable: bool = False
    ) -> Version:
        """Make a draft the version in use. If it is refused, nothing is written or changed."""
        check_name(draft.name)
        review, check = self.examine(draft)
        inputs = draft.width
        with self.store.transaction():
            known = self.manifest.find(draft.name)
            if not known and len(self.manifest) >= MOST_SKILLS:
                raise SkillError(f"Orrin keeps at most {MOST_SKILLS:,} skills; remove one")
            draft = _storable(replace(draft, name=known.name) if known else draft)
            number = self.manifest.next_number(draft.name)
            version = Version(
                **{each.name: getattr(draft, each.name) for each in fields(Draft)},
                number=number,
                time=self.clock.now(),
                inputs=inputs,
                file=file_for(draft.name, number, is_own=draft.is_own),
                hash=digest(draft.source.encode()),
                review=review,
                check=check,
                reward=self.ledger.enter(_effect(draft), decision, self.clock.time()),
            )
            self.put_in_use(version, enable=enable)
        return version

    def examine(self, draft: Draft) -> tuple[Review, Check]:
        """Raises `RefusedError` unless the Architect approves and every example comes out right."""
        review = self.review(draft)
        if not review.approved:
            raise RefusedError(f"the Architect refused {draft.name}: {'; '.join(review.reasons)}")
        for example in draft.examples:
            if problem := self.problem_with(draft.source, example):
                message = f"{draft.name} failed its check on {quoted(example[0])}: {problem}"
                raise RefusedError(message, example)
        return review, Check(len(draft.examples), draft.unseen, self.sandbox.layers)

    def problem_with(self, source: str, example: Example) -> str:
        try:
            result = self.sandbox.run(source, example[0])
        except StoppedError as error:
            return str(error)
        if result.error or result.output == example[1]:
            return mask_secrets(result.error)
        return f"it gave {quoted([result.output])}, not {quoted([example[1]])}"

    def put_in_use(self, version: Version, *, enable: bool = False) -> None:
        """For a version that has just been examined. It starts with a clean record.

        A skill that the user has disabled stays so, unless they `enable` it.
        """
        now = self.clock.time()
        with self.store.transaction():
            before = self.manifest.find(version.name)
            self.writer.write(version.file, version.source)
            skill = Skill(
                name=version.name,
                version=version.number,
                description=version.description,
                author=version.author,
                is_own=version.is_own,
                since=now,
                last_worked=now,
            )
            if before and before.state is SkillState.DISABLED and not enable:
                skill = replace(skill, state=before.state, reason=before.reason)
            self.manifest.save(skill, version)


def _storable(draft: Draft) -> Draft:
    """Examples that hold a secret have served for the check, and are not kept."""
    return replace(
        draft,
        description=printable(shorten(mask_secrets(draft.description), 500)),
        examples=tuple(each for each in draft.examples if not has_secret(texts_of(each))),
        questions=tuple(q for q in draft.questions if not has_secret((*q.inputs, *q.outputs))),
        columns=tuple(printable(mask_secrets(column)) for column in draft.columns),
    )


def _effect(draft: Draft) -> Effect:
    """Each version is entered, but only a skill's first pays. The ledger disregards digits."""
    spelled = digest(draft.source.encode()).translate(_DIGITS_AS_LETTERS)
    content = f"{draft.description} {spelled[:16]}"
    return Effect(EffectKind.TOOL_RUN, content, (draft.origin,), subject=f"skill {draft.name}")
