"""Has a skill written at the user's request: by the synthesiser, by an LLM, or by the user."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from orrin.skills import architect, drafting, learning
from orrin.skills.examples import MOST_OTHERS, accepted, accepted_inputs, repeated
from orrin.skills.pipeline import Pipeline
from orrin.skills.types import Author, Draft, GivenExamples, Inputs, Question, Rows
from orrin.values import origins


@dataclass(frozen=True)
class Authoring:
    pipeline: Pipeline
    ask_llm: drafting.Ask

    def learn(self, name: str, given: GivenExamples, others: Rows, columns: Sequence[str]) -> None:
        blank = _draft(name, "", Author.SYNTHESISER, given, columns)
        learning.learn(self.pipeline, blank, _fitting(blank, others), repeats=repeated(given))

    def questions(self, name: str, given: GivenExamples, others: Rows) -> list[Question]:
        blank = _draft(name, "", Author.SYNTHESISER, given, ())
        return list(learning.questions(blank, _fitting(blank, others), repeats=repeated(given)))

    def add(self, name: str, source: str, given: GivenExamples, columns: Sequence[str]) -> None:
        self.pipeline.produce_and_check(_draft(name, source, Author.USER, given, columns))

    def draft(self, name: str, task: str, given: GivenExamples, columns: Sequence[str]) -> None:
        blank = replace(_draft(name, "", Author.LLM, given, columns), description=task)
        drafting.draft_with_llm(self.pipeline, blank, self.ask_llm, architect.MODULES)


def _draft(
    name: str, source: str, author: Author, examples: GivenExamples, columns: Sequence[str]
) -> Draft:
    return Draft(
        name=name,
        source=source,
        author=author,
        origin=origins.USER,
        examples=accepted(examples),
        columns=accepted_inputs(columns) if columns else (),
    )


def _fitting(blank: Draft, others: Rows) -> list[Inputs]:
    return [row for row in map(accepted_inputs, others[:MOST_OTHERS]) if len(row) == blank.width]
