"""The few words of a sentence that a question asks for, found without the reader."""

import re
from datetime import date
from itertools import dropwhile, groupby

from orrin.memory.answering.answer_types import TIMES, Shape
from orrin.memory.answering.days import days_in
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.questions import Question, Role
from orrin.memory.answering.tokens import tokens_of

_MOST_WORDS = 9
_ANY_DAY = date(2000, 1, 1)
_DENIES = re.compile(r"(?i)\b(?:not|no longer|never|used to|but|instead)\b|n['\u2019]t\b")
_SAYS_WHERE = frozenset({"in", "on", "at", "under", "behind", "by", "every", "the", "a", "an"})
_WITHOUT_PATTERN = (Shape.ANY, Shape.PERSON, Shape.NAME, Shape.ADDRESS)


def short_answer(question: Question, sentence: str) -> str:
    """The one run of words between the question's that is of the sort asked for, if any."""
    if question.is_yes_or_no or question.wants_all or _DENIES.search(sentence):
        return ""
    sentence = _undated(question, sentence)
    lexicon = english()
    named = [cue.key for cue in question.cues if cue.role is not Role.KIND]
    asked = {key for cue in named for key in (*cue.split(), *lexicon.alike(cue))}
    asked |= {cue.key for cue in question.cues if not re.search(rf"(?i){cue.word} \d", sentence)}

    def is_asked(word: str) -> bool:
        has_digit = any(map(str.isdigit, word)) and not word.rstrip(".,").isdigit()
        return not has_digit and any(t.is_content and t.key in asked for t in tokens_of(word))

    runs = (list(run) for known, run in groupby(sentence.split(), is_asked) if not known)
    found = [run for run in map(_trimmed, runs) if run]
    if question.shape not in _WITHOUT_PATTERN:
        found = [run for run in found if question.shape.is_in(f"is {run}")]
    elif question.shape is Shape.PERSON:
        found = [run for run in found if not Shape.PLACE.is_in(run)]
    return found[0] if len(found) == 1 and len(found[0].split()) <= _MOST_WORDS else ""


def _undated(question: Question, sentence: str) -> str:
    """Without its date, unless that may be what is asked for."""
    own = days_in(sentence, question.days.first if question.days else _ANY_DAY)
    if own is None or question.shape in TIMES:
        return sentence
    is_aside = own.is_relative and question.shape not in (Shape.ANY, Shape.LENGTH)
    return sentence.replace(own.phrase, "") if question.days or is_aside else sentence


def _trimmed(run: list[str]) -> str:
    """Without the words at its ends that only tie it to the sentence."""

    def is_empty(word: str) -> bool:
        lexicon, tokens = english(), tokens_of(word)
        is_light = word.islower() and all(token.key in lexicon.light for token in tokens)
        is_filler = not any(token.is_content for token in tokens) and word.lower() != "may"
        return is_light or is_filler or word in ("called", "named", "actually", "Actually,")

    speaker = next((at for at, word in enumerate(run) if word.lower() in ("i", "we")), None)
    if speaker is not None and run[speaker + 2 :] and Shape.AMOUNT.is_in(run[speaker + 2]):
        run = run[speaker + 2 :]  # "I charge $100"
    run = list(dropwhile(is_empty, run[::-1]))[::-1]
    run = list(dropwhile(lambda word: is_empty(word) and word.lower() not in _SAYS_WHERE, run))
    if run[1:] and run[0].islower() and english().is_past(run[0]):
        del run[0]
    return " ".join(run).strip(".,;:!| ")
