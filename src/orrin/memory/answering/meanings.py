"""How near in meaning words and sentences are, by the encoder: a cosine, at most 1."""

from collections.abc import Sequence

from orrin.memory.answering.tones import tone_of
from orrin.memory.encoder import Encoder, Vector

_MOST_WORDS = 24
_LONGEST_WORD = 30


class Meanings:
    """It serves one question."""

    def __init__(self, encoder: Encoder, question: str) -> None:
        self._encoder = encoder
        self._question = question
        self._vectors: dict[str, Vector] = {}

    def of_word(self, word: str, others: Sequence[str]) -> float:
        """To the nearest of the others."""
        words = [each[:_LONGEST_WORD] for each in (word, *others[:_MOST_WORDS])]
        vectors = self._encoder.encode_together(words)
        return float((vectors[1:] @ vectors[0]).max())

    def of_sentence(self, sentence: str) -> float:
        """To the question."""
        return float(self._vector(sentence) @ self._vector(self._question))

    def tone_of(self, words: str) -> float:
        return tone_of(words, self._encoder)

    def _vector(self, text: str) -> Vector:
        if text not in self._vectors:
            self._vectors[text] = self._encoder.encode(text)
        return self._vectors[text]
